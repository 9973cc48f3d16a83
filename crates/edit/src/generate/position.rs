//! Names a line among several files.

use repobench_patch::internal::FileChange;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position<'a> {
    pub path: &'a str,
    /// From 0.
    pub line: usize,
}

/// Where each edit starts in the old text.
pub fn edit_positions<'a>(changes: &[FileChange<'a>]) -> Vec<Position<'a>> {
    let mut positions = Vec::new();
    for change in changes {
        for edit in &change.edits {
            positions.push(Position {
                path: change.path,
                line: edit.old.start,
            });
        }
    }
    positions
}

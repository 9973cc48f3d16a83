//! The difference between two sets of files.

use std::collections::BTreeMap;

use repobench_patch::internal::FileChange;

/// The changes that turn `files` into `changed`.
pub fn changes_between<'a>(
    files: &'a BTreeMap<String, String>,
    changed: &'a BTreeMap<String, String>,
) -> Vec<FileChange<'a>> {
    let mut changes = Vec::new();
    for (path, after) in changed {
        if let Some(before) = files.get(path)
            && before != after
        {
            changes.push(FileChange::new(path, before, after));
        }
    }
    changes
}

pub fn count_edits(changes: &[FileChange]) -> usize {
    changes.iter().map(|change| change.edits.len()).sum()
}

/// The most unchanged lines that any one block quotes.
pub fn largest_echo(changes: &[FileChange]) -> usize {
    let mut largest = 0;
    for change in changes {
        for span in &change.spans {
            largest = largest.max(change.echoed(span));
        }
    }
    largest
}

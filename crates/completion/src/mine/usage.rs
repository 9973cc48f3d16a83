//! How a file's lines use other files.

/// A definition, by the index of its file and its index there.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Target {
    pub file: usize,
    pub definition: usize,
}

#[derive(Clone, Copy)]
pub struct Use {
    pub line: usize,
    pub target: Target,
}

#[derive(Default)]
pub struct Usage {
    /// Imported by name, whether used or not.
    pub imported: Vec<Target>,
    pub uses: Vec<Use>,
    /// Names that may be uses. After one of them, no line is known to be the first use.
    pub possible_uses: Vec<Use>,
    /// Lines with a name that may or may not come from another file. None is hidden.
    pub doubtful_lines: Vec<usize>,
}

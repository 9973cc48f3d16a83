//! What looking for a block can come to.

use std::ops::Range;

use crate::rung::Rung;

/// Enough to show that a block is ambiguous, and where.
pub const RIVALS_SHOWN: usize = 8;

/// Lines of the document and what they become.
pub struct Match {
    pub lines: Range<usize>,
    pub new: Vec<String>,
    pub rung: Rung,
}

pub enum Miss {
    NotFound,
    /// The first lines of some of the rival places.
    Ambiguous(Vec<usize>),
    /// The block's `through` text does not follow its search text.
    EndNotFound,
}

//! The rungs of the ladder that a search text is tried on.

use serde::{Deserialize, Serialize};
use strum::Display;

/// How a block matched its file, strictest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Rung {
    /// Whole lines, byte for byte.
    Exact,
    /// Ignoring space at the ends of lines, and blank lines round the block.
    TrailingSpace,
    /// After a uniform change of indentation, or tabs for spaces.
    Indentation,
    /// After undoing typographic quotes, escapes, entities or a line-number gutter.
    Characters,
    /// As part of a line, on token boundaries.
    Fragment,
}

//! Why a reply is not applied.

use serde::{Deserialize, Serialize};
use strum::{Display, VariantArray};

/// The code of a refusal.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    Display,
    VariantArray,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Reason {
    /// The reply holds no edit, or none that changes anything.
    NoEdits,
    /// The reply breaks its format, or a limit.
    Malformed,
    /// The reply stops before its end.
    Truncated,
    /// A search text is not in its file.
    NotFound,
    /// An edit fits several places.
    Ambiguous,
    /// Two edits change one line differently.
    Overlap,
    /// A comment such as "rest unchanged" stands for real code.
    Placeholder,
    /// A path leaves the project or enters `.git`.
    OutsideRoot,
    /// A file to change does not exist.
    NoSuchFile,
    /// A file on disk cannot be read as text, or cannot be written safely.
    Unwritable,
}

/// A reply that cannot be applied. The message is worded to be handed back to the model.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("{reason}: {message}")]
#[non_exhaustive]
pub struct Refusal {
    /// The kind of fault.
    pub reason: Reason,
    /// What is wrong, where, and how to mend it.
    pub message: String,
    #[doc(hidden)]
    pub edits: Vec<RefusedEdit>,
}

/// One of the edits that a refusal names.
#[doc(hidden)]
#[derive(Debug, Clone, PartialEq)]
pub struct RefusedEdit {
    /// From 1.
    pub number: usize,
    pub path: String,
    pub reason: Reason,
    pub message: String,
}

impl Reason {
    /// A refusal for this reason.
    pub fn because(self, message: impl Into<String>) -> Refusal {
        Refusal {
            reason: self,
            message: message.into(),
            edits: Vec::new(),
        }
    }
}

//! Why a reply fails, in the codes that verdicts store.

use repobench_common::Reason;
use repobench_patch as patch;

/// A reply that cannot be applied. The message is worded to be handed back to the model.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("{reason}: {message}")]
#[non_exhaustive]
pub struct Refusal {
    /// The kind of fault.
    pub reason: Reason,
    /// What is wrong, where, and how to mend it.
    pub message: String,
}

impl Refusal {
    pub(crate) fn new(reason: Reason, message: impl Into<String>) -> Self {
        Self {
            reason,
            message: message.into(),
        }
    }

    pub(crate) fn of_no_change() -> Self {
        Self::new(Reason::NoEdits, "The reply's edits change nothing.")
    }
}

#[doc(hidden)]
impl From<patch::Refusal> for Refusal {
    fn from(refusal: patch::Refusal) -> Self {
        let reason = match refusal.reason {
            patch::Reason::NoEdits => Reason::NoEdits,
            patch::Reason::Truncated => Reason::Truncated,
            patch::Reason::NotFound => Reason::NotFound,
            patch::Reason::Ambiguous => Reason::Ambiguous,
            patch::Reason::Overlap => Reason::Overlap,
            patch::Reason::Placeholder => Reason::Placeholder,
            patch::Reason::OutsideRoot => Reason::OutsideRoot,
            patch::Reason::NoSuchFile => Reason::NoSuchFile,
            patch::Reason::Unwritable => Reason::Unwritable,
            // The engine's list is open to other crates. A test fails if it gains a reason.
            _ => Reason::Malformed,
        };
        Self::new(reason, refusal.message)
    }
}

#[cfg(test)]
mod tests {
    use strum::VariantArray;

    use super::*;

    #[test]
    fn each_reason_of_the_engine_keeps_its_name_in_a_verdict() {
        for reason in patch::Reason::VARIANTS {
            let refusal = Refusal::from(reason.because(""));
            assert_eq!(refusal.reason.to_string(), reason.to_string());
        }
    }

    #[test]
    fn models_keep_as_much_of_a_reply_as_the_engine_reads() {
        assert_eq!(
            repobench_common::MAX_REPLY_BYTES,
            patch::internal::MAX_REPLY_BYTES
        );
    }
}

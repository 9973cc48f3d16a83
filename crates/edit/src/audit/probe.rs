//! A reply whose verdict is known in advance.

use repobench_common::Reason;

/// The reasons for which a right answer may fail.
pub(super) const MUST_PASS: &[Reason] = &[];
/// For a wrong answer whose flaw can be named in any way.
pub(super) const ANY_FLAW: &[Reason] = &[
    Reason::Collateral,
    Reason::WrongChange,
    Reason::BrokenSyntax,
    Reason::Incomplete,
];

pub struct Probe {
    pub kind: &'static str,
    pub reply: String,
    /// The reasons that it may fail for; none if it must pass.
    pub fails_as: &'static [Reason],
    /// The file that it leaves different from the expected one, and that file's text.
    pub file: Option<(String, String)>,
    /// It makes edits of its own, which the echo limits do not allow for.
    pub(super) lifts_limits: bool,
}

impl Probe {
    /// A reply that is held to the task's own limits.
    pub(super) fn of_reply(kind: &'static str, reply: String, fails_as: &'static [Reason]) -> Self {
        Self {
            kind,
            reply,
            fails_as,
            file: None,
            lifts_limits: false,
        }
    }

    pub(super) fn must_pass(&self) -> bool {
        self.fails_as.is_empty()
    }
}

//! Why a task fails, in any benchmark.

use serde::{Deserialize, Serialize};
use strum::Display;

/// The code of a refusal or of a failed task.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, Display,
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
    /// The reply quotes more unchanged lines than the task allows.
    TooMuchEcho,
    /// A file changed that had to stay.
    WrongFile,
    /// A file no longer parses.
    BrokenSyntax,
    /// Code changed that had to stay.
    Collateral,
    /// Some of the edits are missing.
    Incomplete,
    /// An edit is at the right place but has the wrong content.
    WrongChange,
    /// The model, or its provider's filter, declined to answer.
    Refused,
    /// The prompt does not fit the model's context.
    ContextOverflow,
    /// The model was still calling tools at its last turn.
    OutOfTurns,
    /// The agent was still at work at its time limit.
    OutOfTime,
}

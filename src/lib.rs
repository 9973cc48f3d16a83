//! Benchmarks for language models that work in a repository.
//!
//! This facade generates and grades edit tasks, applies a model's reply to files, mines RepoBench
//! rows, and computes the completion metrics. Running models, reports and the leaderboard belong
//! to the `repobench` command.
//!
//! ```
//! use repobench::{Difficulty, Selection};
//!
//! let mut selection = Selection::default();
//! selection.difficulties = vec![Difficulty::Easy];
//! for task in repobench::generate(7, &selection)? {
//!     assert!(repobench::grade(&task, &task.solution).passed);
//!     assert!(!repobench::grade(&task, "I would rather not.").passed);
//! }
//! # Ok::<(), repobench::Error>(())
//! ```

#![deny(missing_docs)]

mod applying;
mod cli;
mod facade;
mod pack;
mod warnings;

pub use facade::{Error, apply, generate, generate_reach, grade, grade_reach, metrics, mine};
pub use repobench_common::{Message, Reason};
pub use repobench_completion::metrics::{CodeBleu, Metrics, Similarity};
pub use repobench_completion::mine::MineOptions;
pub use repobench_completion::{Row, Setting, Snippet};
pub use repobench_edit::reach::{REACH_EDITION, ReachFamily, ReachSelection, ReachTask};
pub use repobench_edit::{
    Difficulty, EDITION, EchoLimits, Family, Refusal, Selection, Task, Verdict,
};
pub use repobench_patch::{Applied, Format, Patched, Rung};
pub use repobench_syntax::Language;

/// For the Inspect task. It is no part of the library's interface.
#[doc(hidden)]
pub use repobench_model::{confirm_overflow, is_known_refusal};

/// The body of the `repobench` binary. It is no part of the library's interface.
#[doc(hidden)]
pub fn command_line() -> std::process::ExitCode {
    cli::main()
}

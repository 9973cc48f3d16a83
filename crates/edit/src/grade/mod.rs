//! Grading: a pure function of a task and a reply, which knows no family.

mod failure;
mod files;
mod findings;
mod judge;
mod progress;
mod refusal;
mod reply;
mod verdict;
mod work;

pub use files::{Comparer, compare_trees};
pub use findings::{Contrast, Finding, findings_in_files, findings_in_reply};
pub use judge::{grade, grade_with};
pub use refusal::Refusal;
pub use reply::{ChangedFiles, files_after, read_reply};
pub use verdict::Verdict;
pub use work::{WorkEnd, grade_files, grade_folder};

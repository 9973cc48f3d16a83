//! Grading: a pure function of a task and a reply, which knows no family.

mod judge;
mod progress;
mod refusal;

pub use judge::{Comparer, Verdict, grade, grade_with};
pub use refusal::Refusal;

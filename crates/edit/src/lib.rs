//! The edit benchmark: seeded tasks, their prompts, grading, and the audit of the grader.

pub mod audit;
mod generate;
mod grade;
mod program;
mod task;
#[cfg(test)]
mod tests;

pub use generate::{Generated, Repository, file_listing};
pub use grade::{Refusal, Verdict, grade};
pub use task::{Difficulty, EDITION, EchoLimits, Family, MAX_SCALE, Selection, Slot, Task};

//! The edit benchmark: seeded tasks, their prompts, grading, and the audit of the grader.
//!
//! - `task` holds the records that the rest share, and imports none of it.
//! - `program` is a language-neutral model of a program, with a printer for each language.
//! - `grade` turns a reply into files, and files into a verdict. It knows only `task`.
//! - `generate` makes tasks. All that is particular to a family is in that family's file.
//! - `audit` tests the grader on generated tasks. No other module imports it.
//! - `reach` is the second benchmark: its own tasks, families, ladder and audit, on the first four.
//! - `interact` puts a task of either benchmark to a model in turns, through tools or as an agent.

pub mod audit;
mod generate;
mod grade;
pub mod interact;
mod program;
pub mod reach;
mod task;
#[cfg(test)]
mod tests;

pub use generate::{Generated, Repository, file_listing};
pub use grade::{Contrast, Finding, Refusal, Verdict, WorkEnd, grade};
pub use task::{Difficulty, EDITION, EchoLimits, Family, MAX_SCALE, Selection, Slot, Task};

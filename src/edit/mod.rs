//! The edit benchmark: seeded tasks, their prompts, and grading.

pub mod audit;
mod body;
pub mod dice;
mod draft;
mod families;
mod generate;
mod grade;
mod level;
mod look_alikes;
mod planted;
mod printers;
mod program;
mod progress;
mod prompt;
mod selection;
mod sketch;
mod stale;
mod support;
mod task;
#[cfg(test)]
mod tests;
mod twins;
mod vocabulary;

pub use families::Family;
pub use generate::Generated;
pub use grade::{Ending, Verdict, grade};
pub use level::Difficulty;
pub use planted::Repository;
pub use selection::{MAX_SCALE, Selection, Slot};
pub use task::{EDITION, EchoLimits, Message, Task};

fn fenced(language: crate::syntax::Language, code: &str) -> String {
    let fence = crate::patch::fence_for(code);
    format!("{fence}{language}\n{code}{}{fence}", if code.ends_with('\n') { "" } else { "\n" })
}

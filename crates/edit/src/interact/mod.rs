//! A task as it is met in turns, through tools, or by an agent. Nothing that a model is told here
//! depends on the expected files.

mod assignment;
mod desk;
mod reading;
mod solving;
#[cfg(test)]
mod tests;
mod toolbox;

pub use assignment::Assignment;
pub use desk::Desk;
pub use solving::calls_for;
pub use toolbox::tools_of;

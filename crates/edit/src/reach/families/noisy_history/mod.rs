//! `noisy-history`: an agent's transcript, and then a few edits to text that is never shown.
//!
//! The edits fall on a few *watched* rules. Each step shifts or changes one, and a swap is always
//! of two, so that a slip stays among them and the reply depends on every step.

mod agent;
mod tools;
mod transcript;

pub use transcript::draw;

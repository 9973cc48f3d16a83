//! `agent/` models: a command that edits a task's files in a fresh folder.

mod environment;
mod folder;
mod leftovers;
mod reports;
mod runner;
mod watch;

pub use runner::Agent;

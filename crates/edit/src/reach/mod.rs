//! The reach benchmark: how long a chain of trivial, dependent steps a model can follow.

mod audit;
mod draw;
mod families;
mod family;
mod ladder;
mod prompt;
mod rule_file;
mod script;
mod selection;
mod slips;
mod task;
#[cfg(test)]
mod tests;

pub use audit::{AUDITED_STEPS, Audit, AuditedRung};
pub use family::ReachFamily;
pub use ladder::{DEFAULT_TASKS, Ladder};
pub use selection::{MAX_STEPS, ReachSelection, ReachSlot};
pub use slips::Slip;
pub use task::{REACH_EDITION, ReachTask};

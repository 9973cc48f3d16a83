//! The audit: right answers in many spellings must pass, wrong ones fail, and shortcuts not pay.

mod examine;
mod mistakes;
mod probe;
mod report;
mod restyles;
mod right_answers;
mod slips;
mod specimen;

pub use probe::Probe;
pub use report::{Audit, Counts};

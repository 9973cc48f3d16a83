//! The task record, and the names by which tasks are chosen.

mod changes;
mod difficulty;
mod edition;
mod family;
mod goal;
mod record;
mod selection;
mod slot;

pub use changes::{changes_between, count_edits, largest_echo};
pub use difficulty::Difficulty;
pub use edition::{EDITION, LANGUAGES};
pub use family::Family;
pub use goal::{EchoLimits, Goal, check_expected};
pub use record::{TASK_FORMAT_VERSION, Task};
pub use selection::{MAX_SCALE, Selection, distinct_or};
pub use slot::Slot;

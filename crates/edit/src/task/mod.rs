//! The task record, and the names by which tasks are chosen.

mod family;
mod level;
mod record;
mod selection;

pub use family::Family;
pub use level::Difficulty;
pub use record::{EDITION, EchoLimits, TASK_FORMAT_VERSION, Task, changes};
pub use selection::{MAX_SCALE, Selection, Slot};

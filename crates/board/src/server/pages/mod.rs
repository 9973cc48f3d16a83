//! The site. Maud escapes every value, and there are no scripts.

mod board;
mod conclusion;
mod dataset;
mod entry;
mod frame;
mod home;
mod round;
mod run;
mod submit;
mod task;
mod wording;

pub use board::board;
pub use dataset::dataset;
pub use entry::entry;
pub use frame::{failure, method};
pub use home::home;
pub use round::round;
pub use run::run;
pub use submit::submit;
pub use task::task;

//! The one view of a task, in the report and on the site, for every benchmark and mode.

mod answer;
mod asked;
mod contrast;
mod standing;
mod texts;
mod transcript;

pub use answer::answer;
pub use asked::{asked, note, prompt};
pub use standing::{Standing, Tag, Tone};

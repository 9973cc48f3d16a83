//! Makes tasks: from a seed alone, or by planting a change in a user's repository.

mod body;
mod draft;
mod draw;
mod families;
mod listing;
pub mod look_alikes;
mod planted;
mod prompt;
pub mod shortcuts;
mod sketch;
pub mod stale;
mod support;
mod twins;

pub use draw::{Generated, Material, anchors_fit};
pub use listing::{fenced, file_listing};
pub use planted::Repository;

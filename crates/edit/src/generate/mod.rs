//! Makes tasks: from a seed alone, or by planting a change in a user's repository.
//!
//! A seed keeps its bytes, so the order and number of draws from `Dice` are part of the edition.
//! That holds for a draw whose result goes unused, too.

mod assemble;
mod cut;
mod drafted;
mod draw;
mod families;
mod fit;
mod listing;
mod look_alikes;
mod material;
mod planted;
mod position;
mod prompt;
mod recipe;
mod repository;
mod shortcuts;
mod stale;

pub use assemble::Generated;
pub use families::catalog::recipe_of;
pub use listing::file_listing;
pub use look_alikes::{are_copies, look_alikes};
pub use prompt::{echo_rule, request_in};
pub use repository::Repository;
pub use shortcuts::{Guess, try_shortcuts};
pub use stale::StaleSlice;

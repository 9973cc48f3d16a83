//! The community leaderboard: its site, its JSON API and its database.

mod api;
mod context;
mod failure;
mod pages;
mod receive;
mod records;
mod routes;
mod store;
mod verify;

pub use records::DatasetRow;
pub use routes::serve;
pub use store::{Store, TokenName};

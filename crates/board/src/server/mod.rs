//! The community leaderboard: its site, its JSON API and its database.

mod api;
mod context;
mod dataset;
mod failure;
mod intake;
mod listing;
mod pages;
mod receive;
mod records;
mod rounds;
mod routes;
mod store;
mod verify;

pub use context::Signposts;
pub use dataset::{Contents, DatasetRow, RegisteredData};
pub use routes::serve;
pub use store::{Opening, Store, StoredRun, TokenName};
pub use verify::check_name;

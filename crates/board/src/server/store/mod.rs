//! The leaderboard's database, on SQLite or PostgreSQL.

mod database;
mod datasets;
mod entries;
mod runs;
mod tokens;

pub use database::{PAGE, Store};
pub use entries::{Board, BoardEntry, Order};
pub use runs::StoredRun;
pub use tokens::TokenName;

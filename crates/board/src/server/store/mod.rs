//! The leaderboard's database, on SQLite or PostgreSQL.

mod attempts;
mod boards;
mod database;
mod datasets;
mod entries;
mod hiding;
mod opening;
mod rounds;
mod runs;
mod stored_run;
mod tokens;
mod upgrade;

pub use attempts::{Attempt, HandedIn};
pub use boards::{BoardEntry, BoardSize, Order};
pub use database::{PAGE, Store};
pub use entries::Entry;
pub use opening::Opening;
pub use rounds::Round;
pub use runs::Reception;
pub use stored_run::StoredRun;
pub use tokens::TokenName;

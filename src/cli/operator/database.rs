//! `--database`, and the names that go into it.

use anyhow::Result;
use repobench_board::server::{Opening, Store};
use repobench_model::block_on;

use crate::cli::output::tell;

const MOST_NAME_BYTES: usize = 64;

#[derive(clap::Args)]
pub struct Database {
    /// An SQLite file, or a postgres:// URL that several servers can share
    #[arg(
        long,
        value_name = "URL",
        env = "REPOBENCH_DATABASE",
        hide_env_values = true
    )]
    #[arg(default_value = "repobench.db", global = true)]
    database: String,
}

impl Database {
    /// With the note to tell if it is new.
    pub fn open_quietly(&self, opening: Opening) -> Result<(Store, Option<String>)> {
        block_on(Store::open(&self.database, opening))
    }

    pub fn open_or_create(&self) -> Result<Store> {
        let (store, note) = self.open_quietly(Opening::OrCreate)?;
        note.iter().for_each(|note| tell(note));
        Ok(store)
    }

    pub fn open(&self) -> Result<Store> {
        Ok(self.open_quietly(Opening::Existing)?.0)
    }
}

/// Of a data set or a round, which stands in addresses.
pub fn plain_name(name: &str) -> Result<String> {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || ".-_".contains(c);
    anyhow::ensure!(
        name.len() <= MOST_NAME_BYTES
            && name.chars().all(is_plain)
            && name.chars().any(|c| c != '.'),
        "a name may hold only letters, digits, dots, dashes and underscores, {MOST_NAME_BYTES} at most"
    );
    Ok(name.to_owned())
}

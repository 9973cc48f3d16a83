//! `repobench token`.

use anyhow::Result;
use repobench_board::server::{TokenName, check_name};
use repobench_model::block_on;
use repobench_report::Table;

use super::database::Database;
use crate::cli::output::{print, print_json, tell};

#[derive(clap::Subcommand)]
pub enum TokenAction {
    /// Print a new token. Only its hash is stored
    Create {
        /// The site shows it as the sender of runs
        name: String,
    },
    /// Refuse a token from now on. Its runs stay
    Revoke { name: String },
    /// List the tokens' names
    List {
        /// Print the result as JSON
        #[arg(long)]
        json: bool,
    },
}

impl TokenAction {
    pub fn execute(self, database: &Database) -> Result<()> {
        match self {
            Self::Create { name } => {
                check_name("a token's", &name).map_err(anyhow::Error::msg)?;
                print(&(block_on(database.open_or_create()?.create_token(&name))? + "\n"))
            }
            Self::Revoke { name } => {
                block_on(database.open()?.revoke_token(&name))?;
                tell(&format!("revoked the token {name}"));
                Ok(())
            }
            Self::List { json: true } => print_json(&block_on(database.open()?.tokens())?),
            Self::List { json: false } => {
                let rows = block_on(database.open()?.tokens())?
                    .into_iter()
                    .map(token_row);
                print(&Table::new("Tokens", ["name", "state"], rows).terminal())
            }
        }
    }
}

fn token_row(token: TokenName) -> Vec<String> {
    let state = if token.revoked { "revoked" } else { "active" };
    vec![token.name, state.to_owned()]
}

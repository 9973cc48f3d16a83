//! The commands of a leaderboard's operator.

use anyhow::{Result, ensure};
use repobench_board::server;
use repobench_board::server::{DatasetRow, Store, TokenName};
use repobench_completion::DataOptions;
use repobench_model::block_on;
use repobench_report::Table;

use super::output::{Status, print, print_json, tell};

#[derive(clap::Args)]
pub struct Database {
    /// An SQLite file, or a postgres:// URL that several servers can share
    #[arg(
        long,
        value_name = "URL",
        env = "REPOBENCH_DATABASE",
        hide_env_values = true,
        default_value = "repobench.db",
        global = true
    )]
    database: String,
}

#[derive(clap::Subcommand)]
#[command(defer = true)]
pub enum Admin {
    /// Run a community leaderboard
    #[command(after_help = "Example:\n  repobench serve --database postgres://USER@HOST/NAME")]
    Serve {
        /// The address to listen on
        #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:8780")]
        listen: String,
        #[command(flatten)]
        database: Database,
    },
    /// Manage the tokens that may submit runs
    #[command(after_help = "Example:\n  repobench token create NAME")]
    Token {
        #[command(subcommand)]
        action: TokenAction,
        #[command(flatten)]
        database: Database,
    },
    /// Take a run off the leaderboard
    #[command(after_help = "Example:\n  repobench hide ID")]
    Hide {
        /// The run's id, as its page's address has it
        id: String,
        /// Put it back
        #[arg(long)]
        undo: bool,
        #[command(flatten)]
        database: Database,
    },
    /// Register a data set, so that completion and retrieval runs on it are ranked
    #[command(after_help = "Example:\n  repobench register NAME --data rows.parquet")]
    Register {
        /// Its name on the boards: letters, digits, dots, dashes and underscores
        name: String,
        #[command(flatten)]
        database: Database,
        #[command(flatten)]
        data: DataOptions,
    },
}

#[derive(clap::Subcommand)]
pub enum TokenAction {
    /// Print a new token. Only its hash is stored
    Create { name: String },
    /// Refuse a token from now on. Its runs stay
    Revoke { name: String },
    /// List the tokens' names
    List {
        /// Print the result as JSON
        #[arg(long)]
        json: bool,
    },
}

impl Database {
    fn open(&self) -> Result<Store> {
        block_on(Store::open(&self.database))
    }
}

impl Admin {
    pub fn execute(self) -> Result<Status> {
        match self {
            Self::Serve { listen, database } => block_on(server::serve(&listen, database.open()?))?,
            Self::Token { action, database } => action.execute(&database.open()?)?,
            Self::Hide { id, undo, database } => block_on(database.open()?.set_hidden(&id, !undo))?,
            Self::Register {
                name,
                database,
                data,
            } => register(&name, &database, &data)?,
        }
        Ok(Status::Done)
    }
}

fn register(name: &str, database: &Database, data: &DataOptions) -> Result<()> {
    ensure!(
        is_dataset_name(name),
        "a data set's name may hold only letters, digits, dots, dashes and underscores"
    );
    let mut rows = Vec::new();
    for row in data.rows()? {
        let (id, row) = row?;
        rows.push(DatasetRow::of(id, row));
    }
    ensure!(!rows.is_empty(), "no rows fit the filters");
    block_on(database.open()?.add_dataset(name, &rows))?;
    tell(&format!("registered {name}: {} rows", rows.len()));
    Ok(())
}

fn is_dataset_name(name: &str) -> bool {
    !name.is_empty()
        && name
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || ".-_".contains(c))
}

impl TokenAction {
    fn execute(self, store: &Store) -> Result<()> {
        match self {
            Self::Create { name } => print(&(block_on(store.create_token(&name))? + "\n")),
            Self::Revoke { name } => block_on(store.revoke_token(&name)),
            Self::List { json } => list_tokens(store, json),
        }
    }
}

fn list_tokens(store: &Store, json: bool) -> Result<()> {
    let tokens = block_on(store.tokens())?;
    if json {
        return print_json(&tokens);
    }
    let rows = tokens.into_iter().map(token_row);
    print(&Table::new("Tokens", ["name", "state"], rows).terminal())
}

fn token_row(token: TokenName) -> Vec<String> {
    let state = if token.revoked { "revoked" } else { "active" };
    vec![token.name, state.to_owned()]
}

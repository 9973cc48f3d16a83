//! The list of the operator's commands, and `serve`.

use anyhow::Result;
use repobench_board::server::{self, Opening, Signposts};
use repobench_model::block_on;
use repobench_run::leaderboard::Leaderboard;

use super::database::Database;
use super::datasets::{DatasetAction, Register};
use super::hide::Hide;
use super::tokens::TokenAction;
use crate::cli::output::Status;

#[derive(clap::Subcommand)]
#[command(defer = true)]
pub enum Admin {
    /// Run a community leaderboard
    Serve(Serve),
    /// Manage the tokens that may submit runs
    #[command(after_help = "Example:\n  repobench token create NAME")]
    Token {
        #[command(subcommand)]
        action: TokenAction,
        #[command(flatten)]
        database: Database,
    },
    /// Take a run off the leaderboard, put it back, or list the hidden ones
    Hide(Hide),
    /// Register a data set, so that completion and retrieval runs on it are ranked
    Register(Box<Register>),
    /// List, rename or remove registered data sets
    #[command(after_help = "Example:\n  repobench dataset list")]
    Dataset {
        #[command(subcommand)]
        action: DatasetAction,
        #[command(flatten)]
        database: Database,
    },
}

#[derive(clap::Args)]
#[command(after_help = "Example:\n  repobench serve --database postgres://USER@HOST/NAME")]
pub struct Serve {
    /// The address to listen on
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:8780")]
    listen: String,
    /// The address that the site gives in its commands [default: the one by which it was reached]
    #[arg(long, value_name = "URL", value_parser = Leaderboard::address)]
    public_url: Option<String>,
    /// How newcomers can ask you for a token
    #[arg(long, value_name = "TEXT")]
    contact: Option<String>,
    /// The git repository from which newcomers install repobench
    #[arg(long, value_name = "URL", value_parser = Leaderboard::address)]
    source: Option<String>,
    #[command(flatten)]
    database: Database,
}

impl Admin {
    pub fn execute(self) -> Result<Status> {
        match self {
            Self::Serve(command) => command.execute()?,
            Self::Token { action, database } => action.execute(&database)?,
            Self::Hide(command) => command.execute()?,
            Self::Register(command) => command.execute()?,
            Self::Dataset { action, database } => action.execute(&database.open()?)?,
        }
        Ok(Status::Done)
    }
}

impl Serve {
    fn execute(self) -> Result<()> {
        let (store, note) = self.database.open_quietly(Opening::OrCreate)?;
        let signposts = Signposts {
            public_url: self.public_url,
            contact: self.contact,
            source: self.source,
        };
        block_on(server::serve(&self.listen, store, signposts, note))
    }
}

//! `repobench register` and `repobench dataset`.

use std::path::Path;

use anyhow::{Result, ensure};
use repobench_board::server::{Contents, DatasetRow, RegisteredData, Store};
use repobench_completion::DataOptions;
use repobench_model::block_on;
use repobench_report::{Table, counted};

use super::database::{Database, plain_name};
use crate::cli::output::{print, print_json, tell};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  repobench register NAME --data rows.parquet")]
pub struct Register {
    /// Its name on the boards: letters, digits, dots, dashes and underscores
    name: String,
    /// For its page: what it is, and where to get it
    #[arg(long, value_name = "TEXT")]
    about: Option<String>,
    #[command(flatten)]
    database: Database,
    #[command(flatten)]
    data: DataOptions,
}

#[derive(clap::Subcommand)]
pub enum DatasetAction {
    /// List them, with the rows that each holds
    List {
        /// Print the result as JSON
        #[arg(long)]
        json: bool,
    },
    /// Give one another name. Its boards move with it
    Rename { name: String, new_name: String },
    /// Remove one
    Remove {
        name: String,
        /// Delete the runs that were sent for it too
        #[arg(long)]
        with_runs: bool,
    },
}

impl Register {
    pub fn execute(self) -> Result<()> {
        let name = plain_name(&self.name)?;
        let rows = self
            .data
            .rows()?
            .map(|row| row.map(|(id, row)| DatasetRow::of(id, row)));
        let rows = rows.collect::<Result<Vec<_>>>()?;
        ensure!(!rows.is_empty(), "no rows fit the filters");
        let contents = Contents {
            flags: Some(public_flags(&self.data)),
            about: self.about,
            ..Contents::of(&rows)
        };
        let store = self.database.open_or_create()?;
        block_on(store.add_dataset(&name, &rows, &contents))?;
        tell(&format!(
            "registered {name}: {}",
            counted(rows.len(), "row")
        ));
        let registered = block_on(store.datasets())?
            .into_iter()
            .find(|data| data.name == name);
        if let Some(other) = registered.and_then(|data| data.retrieval_goes_to) {
            tell(&format!(
                "note: its rows for retrieval are those of {other}, which keeps ranking retrieval runs"
            ));
        }
        Ok(())
    }
}

/// The flags that select these rows. The operator's folders are no one else's business.
fn public_flags(options: &DataOptions) -> String {
    let data = match Path::new(&options.data).file_name() {
        Some(name) if !options.data.starts_with("hf://") => name.to_string_lossy().into_owned(),
        _ => options.data.clone(),
    };
    let settings = Vec::from_iter(options.setting.iter().map(ToString::to_string));
    let flags = [
        ("data", Some(data)),
        ("setting", Some(settings.join(","))),
        ("level", Some(options.level.join(","))),
        (
            "language",
            options.language.map(|language| language.to_string()),
        ),
        ("since", options.since.map(|day| day.to_string())),
        ("until", options.until.map(|day| day.to_string())),
        ("split", options.split.clone()),
    ];
    let given = flags.into_iter().filter_map(|(flag, value)| {
        Some(format!(
            "--{flag} {}",
            value.filter(|value| !value.is_empty())?
        ))
    });
    Vec::from_iter(given).join(" ")
}

impl DatasetAction {
    pub fn execute(self, store: &Store) -> Result<()> {
        match self {
            Self::List { json: true } => return print_json(&block_on(store.datasets())?),
            Self::List { json: false } => {
                let header = ["name", "rows", "for retrieval", "selected by"];
                let rows = block_on(store.datasets())?.into_iter().map(dataset_row);
                return print(&Table::new("Data sets", header, rows).terminal());
            }
            Self::Rename { name, new_name } => {
                block_on(store.rename_dataset(&name, &plain_name(&new_name)?))?;
                tell(&format!("{name} is now {new_name}"));
            }
            Self::Remove { name, with_runs } => {
                let runs = block_on(store.remove_dataset(&name, with_runs))?;
                tell(&format!(
                    "removed {name}, and {}",
                    counted(runs as usize, "run")
                ));
            }
        }
        Ok(())
    }
}

fn dataset_row(data: RegisteredData) -> Vec<String> {
    let rows = data.contents.retrieval_rows;
    let retrieval = data.retrieval_goes_to.map_or(rows.to_string(), |other| {
        format!("{rows}, ranked on {other}")
    });
    vec![
        data.name,
        data.contents.rows.to_string(),
        retrieval,
        data.contents.flags.unwrap_or_default(),
    ]
}

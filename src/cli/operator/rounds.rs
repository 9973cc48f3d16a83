//! `repobench round open` and `repobench round list`.

use anyhow::Result;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use jiff::{Span, Timestamp};
use repobench_board::server::Store;
use repobench_model::block_on;
use repobench_patch::Format;
use repobench_report::Table;

use super::database::{Database, plain_name};
use crate::cli::choices::one_of;
use crate::cli::output::{print, print_json};

#[derive(clap::Subcommand)]
pub enum RoundKeeping {
    /// Draw secret seeds, and publish their hash
    Open {
        /// Letters, digits, dots, dashes and underscores
        name: String,
        /// A time with its offset, such as 2030-01-31T18:00Z, or a span from now, such as 7d or 36h
        #[arg(long, value_name = "WHEN", value_parser = deadline)]
        deadline: Timestamp,
        /// How many seeds, of 30 tasks each
        #[arg(long, value_name = "N", default_value_t = 5, value_parser = clap::value_parser!(u8).range(1..=20))]
        seeds: u8,
        /// The format of the replies
        #[arg(long, default_value = "xml", value_parser = one_of::<Format>())]
        format: Format,
        /// Print the result as JSON
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        database: Database,
    },
    /// List the rounds
    List {
        /// Print the result as JSON
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        database: Database,
    },
}

fn deadline(text: &str) -> Result<Timestamp, &'static str> {
    let text = text.trim();
    let after = |span: Span| {
        Timestamp::now()
            .to_zoned_datetime(TimeZone::UTC)
            .checked_add(span)
            .ok()
    };
    let time = text
        .parse()
        .ok()
        .or_else(|| Some(after(text.parse().ok()?)?.timestamp()));
    match time.and_then(|time: Timestamp| Timestamp::from_second(time.as_second()).ok()) {
        Some(time) => Ok(time),
        None if text.parse::<DateTime>().is_ok() => Err(
            "expected a time with its time zone. Write it as 2030-01-31T18:00Z or 2030-01-31T18:00+01:00",
        ),
        None => Err("expected a time such as 2030-01-31T18:00Z, or a span such as 7d"),
    }
}

impl RoundKeeping {
    pub fn execute(self) -> Result<()> {
        match self {
            Self::Open {
                name,
                deadline,
                seeds,
                format,
                json,
                database,
            } => {
                let notice = block_on(database.open()?.open_round(
                    &plain_name(&name)?,
                    format,
                    seeds.into(),
                    deadline,
                ))?;
                if json {
                    return print_json(&notice);
                }
                print(&format!(
                    "The round {name} is open until {deadline}, at the site's /rounds/{name}.\nIts hash is {}\n",
                    notice.commitment
                ))
            }
            Self::List { json, database } => list(&database.open()?, json),
        }
    }
}

fn list(store: &Store, json: bool) -> Result<()> {
    let notices = Vec::from_iter(
        block_on(store.rounds())?
            .iter()
            .map(|round| round.public_notice()),
    );
    if json {
        return print_json(&notices);
    }
    let mut rows = Vec::new();
    for notice in notices {
        let attempts = block_on(store.attempts(&notice.name))?;
        let handed_in = attempts
            .iter()
            .filter(|attempt| attempt.handed_in.is_some());
        rows.push(vec![
            notice.name,
            notice.revealed.map_or("open", |_| "closed").to_owned(),
            notice.deadline.to_string(),
            attempts.len().to_string(),
            handed_in.count().to_string(),
        ]);
    }
    print(
        &Table::new(
            "Rounds",
            ["name", "state", "deadline", "attempts", "handed in"],
            rows,
        )
        .terminal(),
    )
}

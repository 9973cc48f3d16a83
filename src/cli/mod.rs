//! The command line: arguments and printing only.

mod apply;
mod arguments;
mod audit;
#[cfg(feature = "server")]
mod board_admin;
mod choices;
mod config;
mod generate;
mod grade;
mod launch;
mod leaderboard;
mod mcp;
mod mine;
mod pack;
mod report;
mod resume;
mod run;
mod score;

use std::io::{ErrorKind, Write};
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};
use serde::Serialize;

const EXAMPLES: &str = "\
Examples:
  repobench run edit --quick                       Try it, on a tiny model in this process
  repobench run edit --model openai/NAME --seeds 0..5
  repobench run retrieve --data path/to/repo --retriever usage
  repobench report runs/* --html report.html
  repobench pack src > prompt.md; repobench apply reply.md

Exit status: 0 done, whatever the score; 1 refused, failed or incomplete; 2 wrong usage.";

/// Measures how well a language model works in a repository
#[derive(Parser)]
#[command(name = "repobench", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

// Building every command's arguments would take a tenth of an `apply`.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Run a benchmark on a model or a retriever
    #[command(subcommand, after_help = "Example:\n  repobench run edit --quick")]
    Run(Box<run::Run>),
    /// Continue a run, asking only for what is missing
    Resume(Box<resume::Resume>),
    /// Grade a run's stored replies again, without calling a model
    Regrade(resume::Regrade),
    /// Join the shards of a run
    Merge(resume::Merge),
    /// Print edit tasks as JSON Lines
    Generate(Box<generate::Generate>),
    /// Grade replies that were got elsewhere
    Grade(grade::Grade),
    /// Check that the edit benchmark passes right answers and fails wrong ones
    Audit(audit::AuditCommand),
    /// Make RepoBench rows from Python or Java repositories
    Mine(mine::Mine),
    /// Score RepoBench or LongBench prediction files
    Score(score::Score),
    /// Apply a model's reply to files, all or nothing
    Apply(apply::Apply),
    /// Pack files into one prompt that teaches an edit format
    Pack(pack::Pack),
    /// Serve apply and pack to an MCP client on stdin and stdout
    Mcp(mcp::Mcp),
    /// Explain the scores of runs
    Report(report::Report),
    /// Compare two runs task by task
    Compare(report::Compare),
    /// Rank the models of local runs
    Leaderboard(leaderboard::Leaderboard),
    /// Send a run to a leaderboard server
    Submit(leaderboard::Submit),
    #[cfg(feature = "server")]
    #[command(flatten)]
    Board(board_admin::Admin),
    /// Print a shell's completion script
    #[command(after_help = "Example:\n  source <(repobench completions bash)")]
    Completions { shell: clap_complete::Shell },
}

/// Whether the command did all that was asked. It has said why not.
type Done = bool;

pub fn main() -> ExitCode {
    let outcome = match Cli::parse().command {
        Command::Run(command) => command.execute(),
        Command::Resume(command) => command.execute(),
        Command::Regrade(command) => command.execute(),
        Command::Merge(command) => command.execute(),
        Command::Generate(command) => command.execute(),
        Command::Grade(command) => command.execute(),
        Command::Audit(command) => command.execute(),
        Command::Mine(command) => command.execute(),
        Command::Score(command) => command.execute(),
        Command::Apply(command) => command.execute(),
        Command::Pack(command) => command.execute(),
        Command::Mcp(command) => command.execute(),
        Command::Report(command) => command.execute(),
        Command::Compare(command) => command.execute(),
        Command::Leaderboard(command) => command.execute(),
        Command::Submit(command) => command.execute(),
        #[cfg(feature = "server")]
        Command::Board(command) => command.execute(),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "repobench", &mut script);
            print(&String::from_utf8_lossy(&script)).map(|()| true)
        }
    };
    let is_closed_pipe = |error: &anyhow::Error| {
        let kind = error.downcast_ref::<std::io::Error>().or_else(|| {
            error.downcast_ref::<csv::Error>().and_then(|error| {
                if let csv::ErrorKind::Io(error) = error.kind() {
                    Some(error)
                } else {
                    None
                }
            })
        });
        kind.is_some_and(|error| error.kind() == ErrorKind::BrokenPipe)
    };
    match outcome {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            tell(&format!("error: {error:#}"));
            ExitCode::FAILURE
        }
    }
}

fn print(text: &str) -> Result<()> {
    Ok(std::io::stdout().lock().write_all(text.as_bytes())?)
}

fn print_json(value: &impl Serialize) -> Result<()> {
    print(&(serde_json::to_string_pretty(value)? + "\n"))
}

/// A line on stderr.
fn tell(text: &str) {
    let _ = writeln!(std::io::stderr(), "{}", repobench_report::printable(text));
}

fn wrong_usage(message: &str) -> ! {
    clap::Error::raw(
        clap::error::ErrorKind::ArgumentConflict,
        format!("{message}\n"),
    )
    .exit()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_flags_are_consistent() {
        Cli::command().debug_assert();
    }

    #[test]
    fn every_command_has_an_example_that_names_it() {
        let mut cli = Cli::command().disable_help_subcommand(true);
        cli.build();
        let runs = cli.find_subcommand("run").unwrap().get_subcommands();
        for command in cli.get_subcommands().chain(runs) {
            let help = command
                .get_after_help()
                .map(ToString::to_string)
                .unwrap_or_default();
            assert!(
                help.contains(&format!(" {}", command.get_name())),
                "{}",
                command.get_name()
            );
        }
    }
}

//! The list of commands, and the exit status.

use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};

#[cfg(feature = "server")]
use super::operator;
use super::output::{Status, is_closed_pipe, print, tell};
use super::{
    apply, audit, generate, grade, leaderboard, mcp, mine, pack, report, resume, round, run, score,
    submit,
};

const EXAMPLES: &str = "\
Examples:
  repobench run edit --quick                       Try it, on a tiny model in this process
  repobench run edit --model openai/NAME --seeds 0..5
  repobench run reach --model openai/NAME          How long a chain of steps can it follow?
  repobench run retrieve --data path/to/repo --retriever usage
  repobench report runs/* --html report.html
  repobench pack src > prompt.md; repobench apply reply.md

Exit status: 0 done, whatever the score; 1 refused, failed or incomplete; 2 wrong usage;
3 a score below --fail-under.";
/// 1 is a failure, and 2 is wrong usage.
const UNDER_THE_GATE: u8 = 3;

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
    /// Print edit or reach tasks as JSON Lines
    Generate(Box<generate::Generate>),
    /// Grade replies that were got elsewhere
    Grade(grade::Grade),
    /// Check that edit or reach passes right answers and fails wrong ones
    Audit(audit::AuditCommand),
    /// Make RepoBench rows from Python, Java, TypeScript, Go or Rust repositories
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
    /// Compare two runs task by task, or their reaches
    Compare(report::Compare),
    /// Rank the models of local runs
    Leaderboard(leaderboard::Leaderboard),
    /// Send runs to a leaderboard server
    Submit(submit::Submit),
    /// Open a leaderboard's sealed round, or check one
    #[command(
        subcommand,
        after_help = "Example:\n  repobench round open NAME --deadline 7d"
    )]
    Round(round::Round),
    #[cfg(feature = "server")]
    #[command(flatten)]
    Board(operator::Admin),
    /// Print a shell's completion script
    #[command(after_help = "Example:\n  source <(repobench completions bash)")]
    Completions { shell: clap_complete::Shell },
}

pub fn main() -> ExitCode {
    match Cli::parse().command.execute() {
        Ok(Status::Done) => ExitCode::SUCCESS,
        Ok(Status::FellShort) => ExitCode::FAILURE,
        Ok(Status::UnderTheGate) => ExitCode::from(UNDER_THE_GATE),
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            tell(&format!("error: {error:#}"));
            ExitCode::FAILURE
        }
    }
}

impl Command {
    fn execute(self) -> Result<Status> {
        match self {
            Self::Run(command) => command.execute(),
            Self::Resume(command) => command.execute(),
            Self::Regrade(command) => command.execute(),
            Self::Merge(command) => command.execute(),
            Self::Generate(command) => command.execute(),
            Self::Grade(command) => command.execute(),
            Self::Audit(command) => command.execute(),
            Self::Mine(command) => command.execute(),
            Self::Score(command) => command.execute(),
            Self::Apply(command) => command.execute(),
            Self::Pack(command) => command.execute(),
            Self::Mcp(command) => command.execute(),
            Self::Report(command) => command.execute(),
            Self::Compare(command) => command.execute(),
            Self::Leaderboard(command) => command.execute(),
            Self::Submit(command) => command.execute(),
            Self::Round(command) => command.execute(),
            #[cfg(feature = "server")]
            Self::Board(command) => command.execute(),
            Self::Completions { shell } => print_completions(shell),
        }
    }
}

fn print_completions(shell: clap_complete::Shell) -> Result<Status> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "repobench", &mut script);
    print(&String::from_utf8_lossy(&script))?;
    Ok(Status::Done)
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

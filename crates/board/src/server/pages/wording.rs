//! What the site says of a board.

use maud::{Markup, html};
use repobench_edit::EDITION;
use repobench_edit::reach::REACH_EDITION;
use repobench_patch::Format;
use repobench_report::glossary::Primer;
use repobench_run::{Benchmark, Mode, TURNS_WITH_TOOLS};

use crate::names::Board;

pub fn title(board: &Board) -> String {
    let subject = Primer::of(board.benchmark()).title;
    match board {
        Board::Seeded {
            tasks,
            format,
            mode,
            ..
        } => {
            let format = if mode.has_format() {
                format!(", {format} format")
            } else {
                String::new()
            };
            format!("{subject} {mode}{format}, edition {tasks}")
        }
        Board::Rows {
            benchmark: Benchmark::Pipeline,
            data,
        } => format!("{subject} after retrieval, on {data}"),
        Board::Rows { data, .. } => format!("{subject}, on {data}"),
        Board::Sealed { round } => format!("{subject}, sealed round {round}"),
    }
}

pub fn board_link(board: &Board) -> Markup {
    html! { a href={ "/boards/" (board) } { (title(board)) } }
}

/// How an entry's runs become its figure, and how far to trust that.
pub fn rules(board: &Board) -> Markup {
    html! {
        @match board {
            Board::Seeded { benchmark: Benchmark::Reach, .. } => {
                "A run is one seed's ladder of tasks, and an entry's reach is fitted to all its runs. Senders choose their seeds."
            }
            Board::Seeded { .. } => {
                "A run is the 30 tasks of one seed. An entry's score comes from a " a href="/method#formula" { "formula" }
                " that drops its outliers, high or low, and its weaker runs, so it can flatter an uneven model. The mean counts every run, and its interval is over those runs. Senders choose their seeds."
            }
            Board::Rows { data, .. } => {
                "All entries answered " a href={ "/data/" (data) } { "the rows of " (data) } ", and the first run of each counts."
            }
            Board::Sealed { round } => {
                "All entries answered the same secret tasks in one attempt, in " a href={ "/rounds/" (round) } { "the round " (round) }
                ". The score is the mean of its seeds."
            }
        }
    }
}

/// The flags of `run` that lead to this board. `None` if the server no longer ranks new runs there.
pub fn flags(board: &Board) -> Option<String> {
    let Board::Seeded {
        benchmark,
        tasks,
        format,
        mode,
    } = board
    else {
        return None;
    };
    let (edition, seeds) = match benchmark {
        Benchmark::Reach => (REACH_EDITION, ""),
        _ => (EDITION, " --seeds 0..5"),
    };
    let format = if *format == Format::Xml {
        String::new()
    } else {
        format!(" --format {format}")
    };
    let model = match mode {
        Mode::OneReply => "PROVIDER/NAME".to_owned(),
        Mode::Turns { turns } => format!("PROVIDER/NAME --turns {turns}"),
        Mode::Tools {
            toolset,
            turns: TURNS_WITH_TOOLS,
        } => format!("PROVIDER/NAME --tools {toolset}"),
        Mode::Tools { toolset, turns } => {
            format!("PROVIDER/NAME --tools {toolset} --turns {turns}")
        }
        Mode::Agent => "agent/NAME --command COMMAND".to_owned(),
    };
    (*tasks == edition.to_string()).then(|| format!("{benchmark} --model {model}{format}{seeds}"))
}

/// To run a benchmark, and send the run here.
pub fn commands(flags: &str, here: &str) -> Markup {
    html! { pre { "repobench run " (flags) " --out runs/mine\nrepobench submit runs/mine --to " (here) } }
}

pub fn moment(time: jiff::Timestamp) -> String {
    time.strftime("%Y-%m-%d %H:%M:%S UTC").to_string()
}

//! The names of boards.

use std::fmt::{self, Display};

use repobench_common::tools::Toolset;
use repobench_patch::Format;
use repobench_run::{Benchmark, Mode, TURNS_WITH_TOOLS};
use strum::VariantArray;

/// Scores are comparable only within one board.
#[derive(Clone, PartialEq)]
pub enum Board {
    /// Of `edit` or `reach`. `tasks` is an edition, for its standard runs, or the digest of any
    /// other tasks.
    Seeded {
        benchmark: Benchmark,
        tasks: String,
        format: Format,
        mode: Mode,
    },
    Rows {
        benchmark: Benchmark,
        data: String,
    },
    Sealed {
        round: String,
    },
}

impl Board {
    pub fn seeded(benchmark: Benchmark, tasks: impl Display, format: Format, mode: Mode) -> Self {
        Self::Seeded {
            benchmark,
            tasks: tasks.to_string(),
            format,
            mode,
        }
    }

    pub fn rows(benchmark: Benchmark, data: &str) -> Self {
        Self::Rows {
            benchmark,
            data: data.to_owned(),
        }
    }

    pub fn sealed(round: &str) -> Self {
        Self::Sealed {
            round: round.to_owned(),
        }
    }

    pub fn benchmark(&self) -> Benchmark {
        match self {
            Self::Seeded { benchmark, .. } | Self::Rows { benchmark, .. } => *benchmark,
            Self::Sealed { .. } => Benchmark::Edit,
        }
    }

    #[cfg_attr(not(feature = "server"), allow(dead_code))]
    pub fn named(name: &str) -> Option<Self> {
        let (kind, rest) = name.split_once('-')?;
        if kind == "sealed" {
            return Some(Self::sealed(rest));
        }
        let benchmark = serde_json::from_value(kind.into()).ok()?;
        if !matches!(benchmark, Benchmark::Edit | Benchmark::Reach) {
            return Some(Self::rows(benchmark, rest));
        }
        let (tasks, _) = rest.split_once('-')?;
        let turns = rest
            .rsplit_once("-turns-")
            .and_then(|(_, turns)| turns.parse().ok());
        let with_mode = |mode| {
            Format::VARIANTS
                .iter()
                .map(move |format| Self::seeded(benchmark, tasks, *format, mode))
        };
        modes(turns)
            .flat_map(with_mode)
            .find(|board| board.to_string() == name)
    }
}

fn modes(turns: Option<u32>) -> impl Iterator<Item = Mode> {
    let with_tools = Toolset::VARIANTS.iter().map(move |&toolset| Mode::Tools {
        toolset,
        turns: turns.unwrap_or(TURNS_WITH_TOOLS),
    });
    let in_turns = turns.map(|turns| Mode::Turns { turns });
    [Mode::OneReply, Mode::Agent]
        .into_iter()
        .chain(in_turns)
        .chain(with_tools)
}

impl Display for Board {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Seeded {
                benchmark,
                tasks,
                format,
                mode,
            } => {
                write!(formatter, "{benchmark}-{tasks}")?;
                if mode.has_format() {
                    write!(formatter, "-{format}")?;
                }
                if !mode.is_one_reply() {
                    write!(formatter, "-{}", mode.code())?;
                }
                Ok(())
            }
            Self::Rows { benchmark, data } => write!(formatter, "{benchmark}-{data}"),
            Self::Sealed { round } => write!(formatter, "sealed-{round}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_name_is_read_back() {
        for mode in modes(None).chain(modes(Some(7))) {
            for &format in Format::VARIANTS {
                let format = if mode.has_format() {
                    format
                } else {
                    Format::Xml
                };
                let board = Board::seeded(Benchmark::Reach, 1, format, mode);
                assert!(Board::named(&board.to_string()) == Some(board));
            }
        }
        assert!(Board::named("edit-1-nope").is_none());
    }
}

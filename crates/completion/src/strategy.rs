//! RepoBench-P's ways of filling a budget of tokens with snippets.

use anyhow::Result;
use repobench_common::Dice;
use repobench_model::tokens::Tokenizer;
use repobench_syntax::Language;
use serde::{Deserialize, Serialize};
use strum::Display;

use crate::cutter::{Cutter, NEWLINE_TOKENS};
use crate::row::{Row, SHUFFLE_SEED};
use crate::text::last_lines;

pub const PAPER_BUDGET: usize = 6_400;
/// The paper gives the file one part in four: 1,600 of 6,400 tokens.
const BUDGET_PARTS: usize = 4;
const FILE_LINES: usize = 60;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, Display, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Strategy {
    /// The file alone
    #[value(aliases = ["none", "baseline"])]
    NoContext,
    /// The gold snippet alone
    #[value(alias = "gold")]
    GoldOnly,
    /// The gold snippet first, then the others shuffled
    GoldFilledHead,
    /// The others shuffled, then the gold snippet
    GoldFilledTail,
    /// All snippets, shuffled
    Random,
    /// The retriever's order, best first
    BestFirst,
    /// The retriever's order, best nearest the file
    BestLast,
}

impl Strategy {
    pub fn is_told_the_gold(self) -> bool {
        matches!(
            self,
            Self::GoldOnly | Self::GoldFilledHead | Self::GoldFilledTail
        )
    }

    pub fn needs_retriever(self) -> bool {
        matches!(self, Self::BestFirst | Self::BestLast)
    }

    pub(crate) fn puts_best_last(self) -> bool {
        matches!(self, Self::BestLast | Self::GoldFilledTail)
    }

    /// `ranking` lists the candidates best first, for the strategies that need it.
    pub(crate) fn prompt(
        self,
        id: &str,
        row: &Row,
        ranking: &[usize],
        tokenizer: &Tokenizer,
        budget: usize,
    ) -> Result<String> {
        let cutter = Cutter { tokenizer };
        let file = self.file_part(row);
        if self == Self::NoContext {
            return Ok(cutter.tail(&file, budget)?.to_owned());
        }
        let file = cutter.tail(&file, budget / BUDGET_PARTS)?;
        let room = budget.saturating_sub(cutter.count(file)? + NEWLINE_TOKENS);
        let order = self.order(id, row, ranking);
        let blocks = order.into_iter().map(|index| commented_block(row, index));
        let context = self.context(blocks, &cutter, room)?;
        if context.is_empty() {
            Ok(file.to_owned())
        } else {
            Ok(format!("{context}\n{file}"))
        }
    }

    fn file_part(self, row: &Row) -> String {
        let code = last_lines(&row.cropped_code, FILE_LINES);
        let imports = &row.import_statement;
        let path = format!("{} Path: {}\n", row.language.line_comment(), row.file_path);
        if row.language == Language::Java
            && let Some((package, rest)) = code.split_once('\n')
            && package.starts_with("package")
        {
            let omits_path = matches!(self, Self::GoldOnly | Self::BestFirst | Self::BestLast);
            let path = if omits_path { "" } else { &path };
            return format!("{path}{package}\n{imports}\n{rest}");
        }
        format!("{path}{imports}\n{code}")
    }

    /// The candidates on offer, with the one that most deserves room first.
    pub(crate) fn order(self, id: &str, row: &Row, ranking: &[usize]) -> Vec<usize> {
        match self {
            Self::NoContext => Vec::new(),
            Self::GoldOnly => Vec::from_iter(row.gold()),
            Self::GoldFilledHead | Self::GoldFilledTail => {
                let mut others = shuffled_candidates(id, row);
                others.retain(|&index| Some(index) != row.gold());
                row.gold().into_iter().chain(others).collect()
            }
            Self::Random => shuffled_candidates(id, row),
            Self::BestFirst | Self::BestLast => ranking.to_vec(),
        }
    }

    /// Lays out as much of the blocks as fits in `room` tokens.
    fn context(
        self,
        blocks: impl DoubleEndedIterator<Item = String>,
        cutter: &Cutter,
        room: usize,
    ) -> Result<String> {
        Ok(match self {
            Self::NoContext => String::new(),
            Self::GoldOnly | Self::GoldFilledHead => {
                let all = Vec::from_iter(blocks).join("\n");
                cutter.head(&all, room)?.to_owned()
            }
            Self::GoldFilledTail => {
                let all = Vec::from_iter(blocks.rev()).join("\n");
                cutter.tail(&all, room)?.to_owned()
            }
            Self::Random | Self::BestFirst => {
                let taken = cutter.fill(blocks, room)?;
                taken.iter().map(|block| format!("\n{block}")).collect()
            }
            Self::BestLast => {
                let taken = cutter.fill(blocks, room)?;
                taken.into_iter().rev().map(|block| block + "\n").collect()
            }
        })
    }
}

fn shuffled_candidates(id: &str, row: &Row) -> Vec<usize> {
    Dice::keyed(&format!("{SHUFFLE_SEED} {id}")).shuffled(0..row.context.len())
}

fn commented_block(row: &Row, candidate: usize) -> String {
    let snippet = &row.context[candidate];
    let mark = row.language.line_comment();
    let mut block = format!("{mark} Path: {}", snippet.path);
    for line in snippet.snippet.split('\n') {
        block.extend(["\n", mark, " ", line]);
    }
    block
}

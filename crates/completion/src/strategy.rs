//! RepoBench-P's ways of filling a budget of tokens with snippets.

use anyhow::Result;
use repobench_common::Dice;
use repobench_model::tokens::Tokenizer;
use repobench_syntax::Language;
use serde::{Deserialize, Serialize};
use strum::Display;

use super::{Row, Snippet, last_lines};

pub const PAPER_BUDGET: usize = 6_400;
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

struct Cutter<'a>(&'a Tokenizer);

impl Cutter<'_> {
    fn count(&self, text: &str) -> Result<usize> {
        Ok(self.0.encode(text, false)?.len())
    }

    fn head<'t>(&self, text: &'t str, tokens: usize) -> Result<&'t str> {
        Ok(self
            .0
            .starts(text)?
            .get(tokens)
            .map_or(text, |&end| &text[..text.floor_char_boundary(end)]))
    }

    fn tail<'t>(&self, text: &'t str, tokens: usize) -> Result<&'t str> {
        let starts = self.0.starts(text)?;
        let start = if starts.len() <= tokens {
            0
        } else {
            starts
                .get(starts.len() - tokens)
                .map_or(text.len(), |&start| start)
        };
        Ok(&text[text.ceil_char_boundary(start)..])
    }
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

    /// `ranking` lists the candidates best first, for the strategies that need it.
    pub fn prompt(
        self,
        id: &str,
        row: &Row,
        ranking: &[usize],
        tokenizer: &Tokenizer,
        budget: usize,
    ) -> Result<String> {
        let cutter = Cutter(tokenizer);
        let file = self.file_part(row);
        if self == Self::NoContext {
            return Ok(cutter.tail(&file, budget)?.to_owned());
        }
        // The paper gives the file 1,600 of 6,400 tokens.
        let file = cutter.tail(&file, budget / 4)?;
        let room = budget.saturating_sub(cutter.count(file)? + 1);
        let block = |index: usize| block(row.language, &row.context[index]);
        let shuffled = Dice::keyed(&format!("42 {id}")).shuffled(0..row.context.len());
        let gold_first = || {
            row.gold()
                .into_iter()
                .chain(
                    shuffled
                        .iter()
                        .copied()
                        .filter(|&index| Some(index) != row.gold()),
                )
                .map(block)
        };
        let context = match self {
            Self::NoContext => String::new(),
            Self::GoldOnly => cutter
                .head(&row.gold().map(block).unwrap_or_default(), room)?
                .to_owned(),
            Self::GoldFilledHead => cutter
                .head(&Vec::from_iter(gold_first()).join("\n"), room)?
                .to_owned(),
            Self::GoldFilledTail => cutter
                .tail(&Vec::from_iter(gold_first().rev()).join("\n"), room)?
                .to_owned(),
            Self::Random | Self::BestFirst | Self::BestLast => {
                let order = if self == Self::Random {
                    &shuffled
                } else {
                    ranking
                };
                let blocks =
                    fill(&cutter, order.iter().map(|&index| block(index)), room)?.into_iter();
                if self == Self::BestLast {
                    blocks.rev().map(|block| block + "\n").collect()
                } else {
                    blocks.map(|block| format!("\n{block}")).collect()
                }
            }
        };
        Ok(if context.is_empty() {
            file.to_owned()
        } else {
            format!("{context}\n{file}")
        })
    }

    fn file_part(self, row: &Row) -> String {
        let (code, imports) = (
            last_lines(&row.cropped_code, FILE_LINES),
            &row.import_statement,
        );
        let path = format!("{} Path: {}\n", row.language.line_comment(), row.file_path);
        match code.split_once('\n') {
            Some((package, rest))
                if row.language == Language::Java && package.starts_with("package") =>
            {
                let path = if matches!(self, Self::GoldOnly | Self::BestFirst | Self::BestLast) {
                    ""
                } else {
                    &path
                };
                format!("{path}{package}\n{imports}\n{rest}")
            }
            _ => format!("{path}{imports}\n{code}"),
        }
    }
}

fn block(language: Language, snippet: &Snippet) -> String {
    let mark = language.line_comment();
    snippet
        .snippet
        .split('\n')
        .fold(format!("{mark} Path: {}", snippet.path), |block, line| {
            block + &format!("\n{mark} {line}")
        })
}

/// Takes blocks until one does not fit, and of that one its start.
fn fill(
    cutter: &Cutter,
    blocks: impl Iterator<Item = String>,
    mut room: usize,
) -> Result<Vec<String>> {
    let mut taken = Vec::new();
    for block in blocks {
        let cost = cutter.count(&block)? + 1;
        if cost > room {
            taken.extend(
                Some(cutter.head(&block, room.saturating_sub(2))?.to_owned())
                    .filter(|head| !head.is_empty()),
            );
            break;
        }
        room -= cost;
        taken.push(block);
    }
    Ok(taken)
}

//! A retrieval task as a run stores it, and its verdict.

use repobench_common::Dice;
use repobench_syntax::Language;
use serde::{Deserialize, Serialize};

use super::options::Method;
use crate::row::{Row, SHUFFLE_SEED, Setting, Snippet};
use crate::text::last_lines;

const FEWEST_CANDIDATES: usize = 5;
const FEWEST_HARD_CANDIDATES: usize = 10;
const SHUFFLES: usize = 100;
const CUTOFFS: [usize; 3] = [1, 3, 5];

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct RankTask {
    pub id: String,
    pub language: Language,
    pub setting: Setting,
    pub difficulty: String,
    #[serde(default)]
    pub repo_name: String,
    pub file_path: String,
    pub query: String,
    pub next_line: String,
    pub candidates: Vec<String>,
    pub gold: usize,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RankVerdict {
    pub id: String,
    pub passed: bool,
    /// Whether the gold is among the first 1, 3 and 5; for `random`, how often.
    pub hits: [f64; 3],
}

impl RankTask {
    /// RepoBench-R leaves out a row without gold, or with few candidates.
    pub fn suits(row: &Row) -> bool {
        row.gold().is_some() && row.context.len() >= FEWEST_CANDIDATES
    }

    pub fn of(id: &str, row: &Row, query_lines: usize) -> Self {
        let is_hard = row.context.len() >= FEWEST_HARD_CANDIDATES;
        let difficulty = if is_hard { "hard" } else { "easy" };
        Self {
            id: id.to_owned(),
            language: row.language,
            setting: row.setting,
            difficulty: difficulty.to_owned(),
            repo_name: row.repo_name.clone(),
            file_path: row.file_path.clone(),
            query: last_lines(&row.cropped_code, query_lines).to_owned(),
            next_line: row.next_line.clone(),
            candidates: row.context.iter().map(label_of).collect(),
            gold: row.gold().unwrap_or(0),
        }
    }

    /// The reply of a retriever is its ranking, as a JSON list.
    pub fn grade(&self, reply: &str, method: Method) -> RankVerdict {
        let ranking: Vec<usize> = serde_json::from_str(reply).unwrap_or_default();
        let rank = ranking.iter().position(|&index| index == self.gold);
        let hits = if method == Method::Random {
            hit_rates(&self.random_ranks())
        } else {
            hit_rates(&[rank.unwrap_or(usize::MAX)])
        };
        RankVerdict {
            id: self.id.clone(),
            passed: rank == Some(0),
            hits,
        }
    }

    /// Where the gold lands in each of many shuffles.
    fn random_ranks(&self) -> Vec<usize> {
        let mut dice = Dice::keyed(&format!("{SHUFFLE_SEED} shuffles {}", self.id));
        (0..SHUFFLES)
            .map(|_| dice.below(self.candidates.len()))
            .collect()
    }
}

/// A snippet's name, or else its first line.
fn label_of(snippet: &Snippet) -> String {
    if snippet.identifier.is_empty() {
        let first_line = snippet.snippet.lines().next();
        first_line.unwrap_or_default().to_owned()
    } else {
        snippet.identifier.clone()
    }
}

fn hit_rates(ranks: &[usize]) -> [f64; 3] {
    CUTOFFS.map(|cutoff| {
        let hits = ranks.iter().filter(|&&rank| rank < cutoff).count();
        hits as f64 / ranks.len() as f64
    })
}

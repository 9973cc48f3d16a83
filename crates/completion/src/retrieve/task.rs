//! A retrieval task as a run stores it, and its verdict.

use repobench_common::Dice;
use repobench_syntax::Language;
use serde::{Deserialize, Serialize};

use super::Method;
use crate::{Row, Setting, Snippet, last_lines};

const SHUFFLES: usize = 100;
const CUTOFFS: [usize; 3] = [1, 3, 5];

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct RankTask {
    pub id: String,
    pub language: Language,
    pub setting: Setting,
    pub difficulty: String,
    pub file_path: String,
    pub query: String,
    pub next_line: String,
    pub candidates: Vec<String>,
    pub gold: usize,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct RankVerdict {
    pub id: String,
    pub passed: bool,
    /// Whether the gold is among the first 1, 3 and 5; for `random`, how often.
    pub hits: [f64; 3],
}

impl RankTask {
    /// RepoBench-R leaves out a row without gold, or with fewer than five candidates.
    pub fn suits(row: &Row) -> bool {
        row.gold().is_some() && row.context.len() >= 5
    }

    pub fn of(id: &str, row: &Row, query_lines: usize) -> Self {
        let name = |snippet: &Snippet| {
            if snippet.identifier.is_empty() {
                snippet
                    .snippet
                    .lines()
                    .next()
                    .unwrap_or_default()
                    .to_owned()
            } else {
                snippet.identifier.clone()
            }
        };
        Self {
            gold: row.gold().unwrap_or(0),
            id: id.to_owned(),
            language: row.language,
            setting: row.setting,
            difficulty: if row.context.len() < 10 {
                "easy"
            } else {
                "hard"
            }
            .to_owned(),
            file_path: row.file_path.clone(),
            query: last_lines(&row.cropped_code, query_lines).to_owned(),
            next_line: row.next_line.clone(),
            candidates: row.context.iter().map(name).collect(),
        }
    }

    /// The reply of a retriever is its ranking, as a JSON list.
    pub fn grade(&self, reply: &str, method: Method) -> RankVerdict {
        let rank = serde_json::from_str::<Vec<usize>>(reply)
            .unwrap_or_default()
            .iter()
            .position(|&index| index == self.gold);
        let mut ranks = vec![rank.unwrap_or(usize::MAX)];
        if method == Method::Random {
            let mut dice = Dice::keyed(&format!("42 shuffles {}", self.id));
            ranks = (0..SHUFFLES)
                .map(|_| dice.below(self.candidates.len()))
                .collect();
        }
        let hits = CUTOFFS.map(|cutoff| {
            ranks.iter().filter(|&&rank| rank < cutoff).count() as f64 / ranks.len() as f64
        });
        RankVerdict {
            id: self.id.clone(),
            passed: rank == Some(0),
            hits,
        }
    }
}

//! RepoBench-R: ranks a row's snippets by how likely the next line is to need them.

mod bm25;
mod dense;
mod task;
mod usage;

use std::sync::{Arc, Mutex};

use anyhow::Result;
use rayon::prelude::*;
use repobench_common::Dice;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use strum::Display;
pub use task::RankTask;

use super::metrics::difflib::Matcher;
use super::{LazyTokenizer, Row, Snippet, last_lines};

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, Display, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Method {
    /// A shuffle; scored as the mean of 100
    Random,
    /// Overlap of token sets
    Jaccard,
    /// difflib's ratio on token lists
    Edit,
    /// BM25 on the words of identifiers
    Bm25,
    /// Cosine of embeddings, from --encoder
    Dense,
    /// What the file has and has not used yet
    Usage,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RetrieverOptions {
    pub method: Method,
    pub query_lines: usize,
    pub tokenizer: String,
    pub encoder: String,
    pub encoder_url: Option<String>,
}

pub const DEFAULT_ENCODER: &str = "local/sentence-transformers/all-MiniLM-L6-v2";

impl RetrieverOptions {
    /// The name on a leaderboard.
    pub fn label(&self) -> String {
        match self.method {
            Method::Jaccard | Method::Edit => format!("{} ({})", self.method, self.tokenizer),
            Method::Dense => format!("dense ({})", self.encoder),
            method => method.to_string(),
        }
    }
}

/// All that a retriever may see of a row: not the hidden line, the setting or the gold.
pub struct Question<'a> {
    file_path: &'a str,
    imports: &'a str,
    code: &'a str,
    /// The last few lines of the code.
    query: &'a str,
    candidates: &'a [Snippet],
}

impl<'a> Question<'a> {
    fn of(row: &'a Row, query_lines: usize) -> Self {
        let code = if row
            .all_code
            .trim_end()
            .ends_with(row.cropped_code.trim_end())
        {
            &row.all_code
        } else {
            &row.cropped_code
        };
        let query = last_lines(&row.cropped_code, query_lines);
        Self {
            file_path: &row.file_path,
            imports: &row.import_statement,
            code,
            query,
            candidates: &row.context,
        }
    }
}

/// What has been worked out about snippets, for the rows of one repository share most of theirs.
struct Memo<T>(Mutex<(FxHashMap<String, Arc<T>>, usize)>);

impl<T> Memo<T> {
    const MOST_BYTES: usize = 4 << 20;

    fn new() -> Self {
        Self(Mutex::default())
    }

    fn get(&self, text: &str, work_out: impl FnOnce() -> Result<T>) -> Result<Arc<T>> {
        let lock = || {
            self.0
                .lock()
                .unwrap_or_else(std::sync::PoisonError::into_inner)
        };
        if let Some(known) = lock().0.get(text) {
            return Ok(known.clone());
        }
        let value = Arc::new(work_out()?);
        let mut memo = lock();
        if memo.1 > Self::MOST_BYTES {
            *memo = Default::default();
        }
        memo.0.insert(text.to_owned(), value.clone());
        memo.1 += text.len() + 200;
        Ok(value)
    }
}

pub struct Retriever {
    options: RetrieverOptions,
    tokenizer: LazyTokenizer,
    tokens: Memo<Matcher<u32>>,
    words: Memo<bm25::Document>,
    dense: Option<dense::Dense>,
}

impl Retriever {
    pub fn new(options: &RetrieverOptions) -> Result<Self> {
        let dense = (options.method == Method::Dense)
            .then(|| dense::Dense::new(options))
            .transpose()?;
        Ok(Self {
            options: options.clone(),
            tokenizer: LazyTokenizer::new(&options.tokenizer),
            tokens: Memo::new(),
            words: Memo::new(),
            dense,
        })
    }

    /// For each row, its candidates from best to worst. Ties keep the row's order.
    pub fn rank_all(&self, rows: &[(String, Row)]) -> Result<Vec<Vec<usize>>> {
        let questions: Vec<Question> = rows
            .iter()
            .map(|(_, row)| Question::of(row, self.options.query_lines))
            .collect();
        let scores = match &self.dense {
            Some(dense) => dense.scores(&questions)?,
            None => rows
                .par_iter()
                .zip(&questions)
                .map(|((id, _), question)| self.scores(id, question))
                .collect::<Result<_>>()?,
        };
        Ok(scores.into_iter().map(|scores| order_of(&scores)).collect())
    }

    fn scores(&self, id: &str, question: &Question) -> Result<Vec<f64>> {
        let candidates = question
            .candidates
            .iter()
            .map(|candidate| candidate.snippet.as_str());
        match self.options.method {
            Method::Usage => Ok(usage::scores(question)),
            Method::Bm25 => {
                let documents = candidates
                    .map(|text| self.words.get(text, || Ok(bm25::Document::of(text))))
                    .collect::<Result<Vec<_>>>()?;
                Ok(bm25::scores(question.query, &documents))
            }
            Method::Jaccard | Method::Edit => {
                let encode = |text: &str| self.tokenizer.get()?.encode(text, false);
                let query = encode(question.query)?;
                let distinct = std::collections::BTreeSet::from_iter(&query);
                let score = |text| {
                    let candidate = self.tokens.get(text, || Ok(Matcher::new(encode(text)?)))?;
                    if self.options.method == Method::Edit {
                        return Ok(candidate.ratio(&query));
                    }
                    let shared = distinct
                        .iter()
                        .filter(|token| candidate.contains(token))
                        .count();
                    Ok(shared as f64
                        / (distinct.len() + candidate.distinct() - shared).max(1) as f64)
                };
                candidates.map(score).collect()
            }
            Method::Random | Method::Dense => {
                let mut dice = Dice::keyed(&format!("42 {id}"));
                Ok(candidates.map(|_| dice.below(1 << 30) as f64).collect())
            }
        }
    }
}

fn order_of(scores: &[f64]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..scores.len()).collect();
    order.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
    order
}

/// Splits `parseHTTPHeader` and `parse_http_header` alike.
fn words_of(text: &str) -> impl Iterator<Item = String> {
    text.split(|c: char| !c.is_alphabetic()).flat_map(|run| {
        let mut rest = run;
        std::iter::from_fn(move || {
            let capitals = rest.find(|c: char| !c.is_uppercase()).unwrap_or(rest.len());
            let end = match rest[..capitals].char_indices().next_back() {
                Some((last, _)) if last > 0 && capitals < rest.len() => last,
                _ => rest[capitals..]
                    .find(char::is_uppercase)
                    .map_or(rest.len(), |at| capitals + at),
            };
            let word;
            (word, rest) = rest.split_at(end);
            (!word.is_empty()).then(|| word.to_lowercase())
        })
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn identifiers_split_into_words() {
        assert_eq!(
            Vec::from_iter(super::words_of("parseHTTPHeader(MAX_size2, Éa)")),
            ["parse", "http", "header", "max", "size", "éa"]
        );
    }
}

//! Ranks rows by the chosen method.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

use anyhow::{Result, bail};
use rayon::prelude::*;
use repobench_common::Dice;

use super::bm25::{self, Document};
use super::dense::Dense;
use super::memo::Memo;
use super::options::{Method, RetrieverOptions};
use super::own::OwnRetriever;
use super::question::Question;
use super::ranking::{best_first, jaccard};
use super::usage;
use crate::metrics::difflib::Matcher;
use crate::row::{Row, SHUFFLE_SEED};
use crate::tokenizer::LazyTokenizer;

/// So many that two candidates hardly ever tie.
const RANDOM_SCORES: usize = 1 << 30;

pub struct Retriever {
    options: RetrieverOptions,
    tokenizer: LazyTokenizer,
    matchers: Memo<Matcher<u32>>,
    documents: Memo<Document>,
    dense: Option<Dense>,
    own: Option<Mutex<OwnRetriever>>,
}

impl Retriever {
    pub fn new(options: &RetrieverOptions) -> Result<Self> {
        let dense = match options.method {
            Method::Dense => Some(Dense::new(options)?),
            _ => None,
        };
        let own = options.command.as_ref().map(OwnRetriever::start);
        Ok(Self {
            options: options.clone(),
            tokenizer: LazyTokenizer::new(&options.tokenizer),
            matchers: Memo::new(),
            documents: Memo::new(),
            dense,
            own: own.transpose()?.map(Mutex::new),
        })
    }

    /// For each row, its candidates from best to worst. Ties keep the row's order.
    pub fn rank_all(&self, rows: &[(String, Row)]) -> Result<Vec<Vec<usize>>> {
        let questions: Vec<Question> = rows
            .iter()
            .map(|(_, row)| Question::of(row, self.options.query_lines))
            .collect();
        let scores = match (&self.dense, &self.own) {
            (Some(dense), _) => dense.scores(&questions)?,
            (_, Some(own)) => own.lock().expect("one thread asks").scores(rows)?,
            (None, None) => rows
                .par_iter()
                .zip(&questions)
                .map(|((id, _), question)| self.scores(id, question))
                .collect::<Result<_>>()?,
        };
        Ok(scores
            .into_iter()
            .map(|scores| best_first(&scores))
            .collect())
    }

    fn scores(&self, id: &str, question: &Question) -> Result<Vec<f64>> {
        match self.options.method {
            Method::Random => Ok(random_scores(id, question)),
            Method::Jaccard => self.jaccard_scores(question),
            Method::Edit => self.edit_scores(question),
            Method::Bm25 => self.bm25_scores(question),
            Method::Usage => Ok(usage::scores(question)),
            Method::Dense => unreachable!("an encoder scores all rows at once"),
            Method::Cmd => bail!("the retriever `cmd` has no command"),
        }
    }

    fn jaccard_scores(&self, question: &Question) -> Result<Vec<f64>> {
        let query = BTreeSet::from_iter(self.encode(question.query)?);
        let mut scores = Vec::with_capacity(question.candidates.len());
        for snippet in question.snippets() {
            let candidate = self.matcher(snippet)?;
            let shared = query.iter().filter(|token| candidate.contains(token));
            scores.push(jaccard(
                shared.count(),
                query.len(),
                candidate.count_distinct(),
            ));
        }
        Ok(scores)
    }

    fn edit_scores(&self, question: &Question) -> Result<Vec<f64>> {
        let query = self.encode(question.query)?;
        question
            .snippets()
            .map(|snippet| Ok(self.matcher(snippet)?.ratio(&query)))
            .collect()
    }

    fn bm25_scores(&self, question: &Question) -> Result<Vec<f64>> {
        let documents = question
            .snippets()
            .map(|snippet| self.documents.get(snippet, || Ok(Document::of(snippet))))
            .collect::<Result<Vec<_>>>()?;
        Ok(bm25::scores(question.query, &documents))
    }

    fn matcher(&self, snippet: &str) -> Result<Arc<Matcher<u32>>> {
        self.matchers
            .get(snippet, || Ok(Matcher::new(self.encode(snippet)?)))
    }

    fn encode(&self, text: &str) -> Result<Vec<u32>> {
        self.tokenizer.get()?.encode(text, false)
    }
}

fn random_scores(id: &str, question: &Question) -> Vec<f64> {
    let mut dice = Dice::keyed(&format!("{SHUFFLE_SEED} {id}"));
    question
        .snippets()
        .map(|_| dice.below(RANDOM_SCORES) as f64)
        .collect()
}

//! CodeBLEU as the PyPI package 0.7.0 computes it, but the same on every run.

use repobench_syntax::{Language, parse, walk};
use serde::Serialize;
use tree_sitter::Tree;

use super::bleu::Ngrams;
use super::comments::without_comments;
use super::dataflow::graph::Flow;
use super::dataflow::reader::flows;
use super::fraction::Fraction;
use crate::text::is_python_space;

/// The syntax and dataflow parts read this much of a line, for their cost is quadratic in its
/// depth.
const MOST_BYTES_PARSED: usize = 2_000;

/// The four parts of CodeBLEU, each from 0 to 100.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct CodeBleu {
    /// BLEU-4.
    pub ngram: f64,
    /// Recall of n-grams, with keywords weighted up.
    pub weighted_ngram: f64,
    /// The share of the gold's subtrees that the prediction has.
    pub syntax: f64,
    /// The share of the gold's data flows that the prediction has.
    pub dataflow: f64,
}

impl CodeBleu {
    /// The package counts a dataflow of 0 as full marks, so a wholly wrong line scores 25.
    pub(crate) fn total(self) -> f64 {
        let dataflow = if self.dataflow == 0.0 {
            100.0
        } else {
            self.dataflow
        };
        (self.ngram + self.weighted_ngram + self.syntax + dataflow) / 4.0
    }

    pub(crate) fn map(self, change: impl Fn(f64) -> f64) -> Self {
        Self {
            ngram: change(self.ngram),
            weighted_ngram: change(self.weighted_ngram),
            syntax: change(self.syntax),
            dataflow: change(self.dataflow),
        }
    }
}

/// What the four parts are computed from, summed over pairs.
#[derive(Debug, Clone, Default)]
pub struct Counts {
    ngrams: Ngrams,
    subtrees: Fraction,
    flows: Fraction,
}

impl Counts {
    pub fn of(prediction: &str, gold: &str, language: Language) -> Self {
        let prediction = prediction.replace('\r', "");
        let prediction = prediction.trim_matches(is_python_space);
        let gold = gold.replace('\r', "");
        let gold = gold.trim_matches(is_python_space);
        let expected = Structure::of(gold, language);
        let predicted = if prediction == gold {
            expected.clone()
        } else {
            Structure::of(prediction, language)
        };
        Self {
            ngrams: Ngrams::of(prediction, gold, language),
            subtrees: match_subtrees(&predicted.subtrees, &expected.subtrees),
            flows: match_flows(predicted.flows, &expected.flows),
        }
    }

    pub fn add(&mut self, other: &Self) {
        self.ngrams.add(&other.ngrams);
        self.subtrees += other.subtrees;
        self.flows += other.flows;
    }

    pub fn score(&self) -> Option<CodeBleu> {
        if self.ngrams.pairs == 0 {
            return None;
        }
        let shares = CodeBleu {
            ngram: self.ngrams.bleu(),
            weighted_ngram: self.ngrams.weighted_recall(),
            syntax: self.subtrees.share(),
            dataflow: self.flows.share(),
        };
        Some(shares.map(|share| 100.0 * share))
    }
}

/// What parsing a line shows.
#[derive(Clone, Default)]
struct Structure {
    /// Each as an S-expression.
    subtrees: Vec<String>,
    flows: Vec<Flow>,
}

impl Structure {
    fn of(line: &str, language: Language) -> Self {
        let head = &line[..line.floor_char_boundary(MOST_BYTES_PARSED)];
        let code = without_comments(head, language);
        let Some(tree) = parse(language, &code) else {
            return Self::default();
        };
        Self {
            subtrees: subtrees(&tree),
            flows: flows(&tree, &code, language),
        }
    }
}

fn subtrees(tree: &Tree) -> Vec<String> {
    let mut shapes = Vec::new();
    walk(tree.root_node(), |node, ancestors| {
        if ancestors.is_empty() || node.child_count() > 0 {
            shapes.push(node.to_sexp());
        }
        true
    });
    shapes
}

/// A predicted subtree may match any number of the gold's.
fn match_subtrees(predicted: &[String], gold: &[String]) -> Fraction {
    let matched = gold.iter().filter(|subtree| predicted.contains(subtree));
    Fraction {
        matches: matched.count(),
        total: gold.len(),
    }
}

/// A predicted flow matches at most one of the gold's.
fn match_flows(mut predicted: Vec<Flow>, gold: &[Flow]) -> Fraction {
    let mut matches = 0;
    for flow in gold {
        if let Some(at) = predicted.iter().position(|unmatched| unmatched == flow) {
            predicted.swap_remove(at);
            matches += 1;
        }
    }
    Fraction {
        matches,
        total: gold.len(),
    }
}

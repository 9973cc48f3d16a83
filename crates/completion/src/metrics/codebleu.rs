//! CodeBLEU as the PyPI package 0.7.0 computes it, but the same on every run.

use repobench_syntax as syntax;
use repobench_syntax::Language;
use serde::Serialize;
use tree_sitter::Tree;

use super::bleu::Ngrams;
use super::comments::without_comments;
use super::dataflow;
use crate::is_python_space;

/// The syntax and dataflow parts read this much of a line, for their cost is quadratic in its depth.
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
        (self.ngram
            + self.weighted_ngram
            + self.syntax
            + if self.dataflow == 0.0 {
                100.0
            } else {
                self.dataflow
            })
            / 4.0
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

#[derive(Debug, Clone, Default)]
pub struct Counts {
    ngrams: Ngrams,
    /// Matches, and the gold's total.
    subtrees: [usize; 2],
    flows: [usize; 2],
}

impl Counts {
    pub fn of(prediction: &str, gold: &str, language: Language) -> Self {
        let [prediction, gold] = [prediction, gold].map(|line| {
            line.replace('\r', "")
                .trim_matches(is_python_space)
                .to_owned()
        });
        let analyse = |line: &str| {
            let code = without_comments(
                &line[..line.floor_char_boundary(MOST_BYTES_PARSED)],
                language,
            );
            let tree = syntax::parse(language, &code);
            tree.map(|tree| (subtrees(&tree), dataflow::flows(&tree, &code, language)))
                .unwrap_or_default()
        };
        let (gold_subtrees, gold_flows) = analyse(&gold);
        let (subtrees, mut flows) = if prediction == gold {
            (gold_subtrees.clone(), gold_flows.clone())
        } else {
            analyse(&prediction)
        };
        let mut take = |flow: &&dataflow::Flow| {
            flows
                .iter()
                .position(|ours| ours == *flow)
                .map(|at| flows.swap_remove(at))
                .is_some()
        };
        Self {
            ngrams: Ngrams::of(&prediction, &gold, language),
            subtrees: [
                gold_subtrees
                    .iter()
                    .filter(|subtree| subtrees.contains(subtree))
                    .count(),
                gold_subtrees.len(),
            ],
            flows: [
                gold_flows.iter().filter(&mut take).count(),
                gold_flows.len(),
            ],
        }
    }

    pub fn add(&mut self, other: &Self) {
        self.ngrams.add(&other.ngrams);
        for at in 0..2 {
            self.subtrees[at] += other.subtrees[at];
            self.flows[at] += other.flows[at];
        }
    }

    pub fn score(&self) -> Option<CodeBleu> {
        let share = |[matches, total]: [usize; 2]| matches as f64 / total.max(1) as f64;
        let parts = CodeBleu {
            ngram: self.ngrams.bleu(),
            weighted_ngram: self.ngrams.weighted(),
            syntax: share(self.subtrees),
            dataflow: share(self.flows),
        };
        (self.ngrams.pairs > 0).then(|| parts.map(|part| 100.0 * part))
    }
}

fn subtrees(tree: &Tree) -> Vec<String> {
    let mut shapes = Vec::new();
    syntax::walk(tree.root_node(), |node, ancestors| {
        if ancestors.is_empty() || node.child_count() > 0 {
            shapes.push(node.to_sexp());
        }
        true
    });
    shapes
}

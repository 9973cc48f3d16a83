//! Okapi BM25, with a row's candidates as the collection.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::words::words_of;

/// How slowly the repeats of a word stop counting.
const K1: f64 = 1.2;
/// How much a document's length counts against it.
const B: f64 = 0.75;

#[derive(Default)]
pub struct Document {
    counts: FxHashMap<String, f64>,
    length: f64,
}

impl Document {
    pub fn of(text: &str) -> Self {
        let mut document = Self::default();
        for word in words_of(text) {
            *document.counts.entry(word).or_default() += 1.0;
            document.length += 1.0;
        }
        document
    }
}

pub fn scores(query: &str, documents: &[Arc<Document>]) -> Vec<f64> {
    let total_length: f64 = documents.iter().map(|document| document.length).sum();
    let mean_length = (total_length / documents.len() as f64).max(1.0);
    let mut scores = vec![0.0; documents.len()];
    for word in BTreeSet::from_iter(words_of(query)) {
        let rarity = rarity(&word, documents);
        for (score, document) in scores.iter_mut().zip(documents) {
            let count = document.counts.get(&word).copied().unwrap_or(0.0);
            let length_penalty = 1.0 - B + B * document.length / mean_length;
            *score += rarity * count * (K1 + 1.0) / (count + K1 * length_penalty);
        }
    }
    scores
}

/// The inverse document frequency.
fn rarity(word: &str, documents: &[Arc<Document>]) -> f64 {
    let total = documents.len() as f64;
    let holders = documents
        .iter()
        .filter(|document| document.counts.contains_key(word))
        .count() as f64;
    (1.0 + (total - holders + 0.5) / (holders + 0.5)).ln()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::retrieve::ranking::best_first;

    #[test]
    fn a_rare_word_outweighs_a_common_one() {
        let texts = [
            "def load(path)",
            "def parse_header(path)",
            "def save(path, path)",
        ];
        let documents = texts.map(|text| Arc::new(Document::of(text)));
        let scores = scores("header = read(path)", &documents);
        assert_eq!(best_first(&scores), [1, 2, 0]);
    }
}

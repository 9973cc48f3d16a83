//! Okapi BM25, with a row's candidates as the collection.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::words_of;

const K1: f64 = 1.2;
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
    let total = documents.len() as f64;
    let mean_length = (documents
        .iter()
        .map(|document| document.length)
        .sum::<f64>()
        / total)
        .max(1.0);
    let mut scores = vec![0.0; documents.len()];
    for word in BTreeSet::from_iter(words_of(query)) {
        let holders = documents
            .iter()
            .filter(|document| document.counts.contains_key(&word))
            .count() as f64;
        let rarity = (1.0 + (total - holders + 0.5) / (holders + 0.5)).ln();
        for (score, document) in scores.iter_mut().zip(documents) {
            let count = document.counts.get(&word).copied().unwrap_or(0.0);
            *score += rarity * count * (K1 + 1.0)
                / (count + K1 * (1.0 - B + B * document.length / mean_length));
        }
    }
    scores
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rare_word_outweighs_a_common_one() {
        let documents = [
            "def load(path)",
            "def parse_header(path)",
            "def save(path, path)",
        ]
        .map(|text| Arc::new(Document::of(text)));
        assert_eq!(
            crate::retrieve::order_of(&scores("header = read(path)", &documents)),
            [1, 2, 0]
        );
    }
}

//! CodeBLEU's two n-gram parts.

use repobench_syntax::Language;

use super::fraction::Fraction;
use super::keywords::is_keyword;
use crate::text::python_words;

const LONGEST_NGRAM: usize = 4;
/// A keyword weighs five times another word. Counting in fifths keeps sums exact in any order.
const FULL_WEIGHT: usize = 5;
const PLAIN_WORD_WEIGHT: usize = 1;
/// What stands in for no match at all, whose logarithm would sink the mean.
const SMOOTHED_MATCHES: f64 = 0.1;
/// The official package takes every reference to be this long in the weighted part, and so must
/// we to match it.
const ASSUMED_GOLD_WORDS: usize = 2;

/// For n-grams of one word, of two, and so on.
type ByLength = [Fraction; LONGEST_NGRAM];

#[derive(Debug, Clone, Default)]
pub struct Ngrams {
    precision: ByLength,
    /// In weights.
    recall: ByLength,
    predicted_words: usize,
    gold_words: usize,
    pub pairs: usize,
}

impl Ngrams {
    pub fn of(prediction: &str, gold: &str, language: Language) -> Self {
        let predicted: Vec<&str> = python_words(prediction).collect();
        let gold: Vec<&str> = python_words(gold).collect();
        let mut counts = Self {
            predicted_words: predicted.len(),
            gold_words: gold.len(),
            pairs: 1,
            ..Self::default()
        };
        for length in 1..=LONGEST_NGRAM {
            counts.match_ngrams(&predicted, &gold, length, language);
        }
        counts
    }

    fn match_ngrams(
        &mut self,
        predicted: &[&str],
        gold: &[&str],
        length: usize,
        language: Language,
    ) {
        let precision = &mut self.precision[length - 1];
        let recall = &mut self.recall[length - 1];
        let predicted = sorted_ngrams(predicted, length);
        let mut unmatched = predicted.iter().copied().peekable();
        for ngram in sorted_ngrams(gold, length) {
            let weight = weight_of(ngram, language);
            recall.total += weight;
            while unmatched.next_if(|&earlier| earlier < ngram).is_some() {}
            if unmatched.next_if_eq(&ngram).is_some() {
                precision.matches += 1;
                recall.matches += weight;
            }
        }
        precision.total = predicted.len().max(1);
        recall.total = recall.total.max(FULL_WEIGHT);
    }

    pub fn add(&mut self, other: &Self) {
        for at in 0..LONGEST_NGRAM {
            self.precision[at] += other.precision[at];
            self.recall[at] += other.recall[at];
        }
        self.predicted_words += other.predicted_words;
        self.gold_words += other.gold_words;
        self.pairs += other.pairs;
    }

    pub fn bleu(&self) -> f64 {
        self.penalised_mean(&self.precision, 1, self.gold_words)
    }

    pub fn weighted_recall(&self) -> f64 {
        self.penalised_mean(&self.recall, FULL_WEIGHT, ASSUMED_GOLD_WORDS * self.pairs)
    }

    /// The geometric mean, with BLEU's penalty for brevity. A whole match counts as `unit`.
    fn penalised_mean(&self, fractions: &ByLength, unit: usize, gold_words: usize) -> f64 {
        let [single_words, ..] = fractions;
        if single_words.matches == 0 {
            return 0.0;
        }
        let logs = fractions
            .iter()
            .map(|&fraction| smoothed_log(fraction, unit));
        let brevity = (1.0 - gold_words as f64 / self.predicted_words as f64).min(0.0);
        (brevity + logs.sum::<f64>() / LONGEST_NGRAM as f64).exp()
    }
}

fn sorted_ngrams<'a>(words: &'a [&'a str], length: usize) -> Vec<&'a [&'a str]> {
    let mut ngrams: Vec<_> = words.windows(length).collect();
    ngrams.sort_unstable();
    ngrams
}

fn weight_of(ngram: &[&str], language: Language) -> usize {
    match ngram {
        [word] if !is_keyword(word, language) => PLAIN_WORD_WEIGHT,
        _ => FULL_WEIGHT,
    }
}

fn smoothed_log(fraction: Fraction, unit: usize) -> f64 {
    let matches = match fraction.matches {
        0 => SMOOTHED_MATCHES * unit as f64,
        matches => matches as f64,
    };
    (matches / fraction.total as f64).ln()
}

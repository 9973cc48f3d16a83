//! CodeBLEU's two n-gram parts.

use repobench_syntax::Language;

use crate::python_words;

const PYTHON_KEYWORDS: &str = "False None True and as assert async await break case class continue def del elif else except finally for from \
                               global if import in is lambda match nonlocal not or pass raise return try type while with yield";
const JAVA_KEYWORDS: &str = "abstract assert boolean break byte case catch char class const continue default do double else enum extends final \
                             finally float for goto if implements import instanceof int interface long native new package private protected \
                             public return short static strictfp super switch synchronized this throw throws transient try void volatile while";
/// A keyword weighs five times another word. Counting in fifths keeps sums exact in any order.
const FIFTHS: usize = 5;

/// Matches over totals, for n-grams of one to four words.
type Fractions = [[usize; 2]; 4];

#[derive(Debug, Clone, Default)]
pub struct Ngrams {
    precision: Fractions,
    recall: Fractions,
    predicted_words: usize,
    gold_words: usize,
    pub pairs: usize,
}

impl Ngrams {
    pub fn of(prediction: &str, gold: &str, language: Language) -> Self {
        let (predicted, gold): (Vec<&str>, Vec<&str>) = (
            python_words(prediction).collect(),
            python_words(gold).collect(),
        );
        let keywords = if language == Language::Python {
            PYTHON_KEYWORDS
        } else {
            JAVA_KEYWORDS
        };
        let weight = |gram: &[&str]| {
            if gram.len() > 1 || keywords.split(' ').any(|keyword| keyword == gram[0]) {
                FIFTHS
            } else {
                1
            }
        };
        let mut counts = Self {
            predicted_words: predicted.len(),
            gold_words: gold.len(),
            pairs: 1,
            ..Self::default()
        };
        for order in 0..4 {
            let [mut ours, mut theirs] =
                [&predicted, &gold].map(|words| words.windows(order + 1).collect::<Vec<_>>());
            ours.sort_unstable();
            theirs.sort_unstable();
            let mut unused = ours.iter().peekable();
            let is_shared = |gram: &&&[&str]| {
                while unused.next_if(|ours| ours < gram).is_some() {}
                unused.next_if_eq(gram).is_some()
            };
            let shared: Vec<_> = theirs.iter().filter(is_shared).collect();
            counts.precision[order] = [shared.len(), ours.len().max(1)];
            counts.recall[order] = [
                shared.iter().map(|gram| weight(gram)).sum(),
                theirs
                    .iter()
                    .map(|gram| weight(gram))
                    .sum::<usize>()
                    .max(FIFTHS),
            ];
        }
        counts
    }

    pub fn add(&mut self, other: &Self) {
        for (mine, theirs) in [
            (&mut self.precision, &other.precision),
            (&mut self.recall, &other.recall),
        ] {
            mine.as_flattened_mut()
                .iter_mut()
                .zip(theirs.as_flattened())
                .for_each(|(sum, count)| *sum += count);
        }
        self.predicted_words += other.predicted_words;
        self.gold_words += other.gold_words;
        self.pairs += other.pairs;
    }

    pub fn bleu(&self) -> f64 {
        self.mean(&self.precision, 1.0, self.gold_words)
    }

    /// The official package takes every reference to be two words long here, and so must we to match it.
    pub fn weighted(&self) -> f64 {
        self.mean(&self.recall, FIFTHS as f64, 2 * self.pairs)
    }

    fn mean(&self, fractions: &Fractions, unit: f64, gold_words: usize) -> f64 {
        if fractions[0][0] == 0 {
            return 0.0;
        }
        let log = |&[matches, total]: &[usize; 2]| {
            ((if matches == 0 {
                0.1 * unit
            } else {
                matches as f64
            }) / total as f64)
                .ln()
        };
        let brevity = (1.0 - gold_words as f64 / self.predicted_words as f64).min(0.0);
        (brevity + fractions.iter().map(log).sum::<f64>() / 4.0).exp()
    }
}

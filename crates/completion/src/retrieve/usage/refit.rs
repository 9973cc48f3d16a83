//! Fits the network to a file of rows, and writes `weights.txt`:
//!
//! ```text
//! ROWS=/path/to/rows.jsonl cargo test --release -p repobench-completion refit -- --ignored --nocapture
//! ```

use rayon::prelude::*;
use repobench_common::{Dice, jsonl};

use super::network::{Layer, Network, UNITS, add_scaled, dot};
use super::{WEIGHTS, features};
use crate::data::options::DataOptions;
use crate::retrieve::question::Question;
use crate::retrieve::task::RankTask;
use crate::row::Row;

const QUERY_LINES: usize = 3;
const EPOCHS: usize = 12;
const ROWS_IN_STEP: usize = 64;
const LEARNING_RATE: f32 = 0.006;
const DECAY: f32 = 0.03;

struct Example {
    candidates: Vec<Vec<f32>>,
    gold: usize,
}

impl Example {
    fn of(row: &Row) -> Option<Self> {
        let sheets = features::of(&Question::of(row, QUERY_LINES));
        Some(Self {
            candidates: sheets.into_iter().map(|sheet| sheet.values).collect(),
            gold: row.gold()?,
        })
    }
}

impl Network {
    fn filled(features: usize, mut weight: impl FnMut() -> f32) -> Self {
        let mut layer = || -> Layer { std::array::from_fn(|_| weight()) };
        Self {
            output: layer(),
            inputs: (0..features).map(|_| layer()).collect(),
        }
    }

    fn weights(&mut self) -> impl Iterator<Item = &mut f32> {
        self.inputs.iter_mut().flatten().chain(&mut self.output)
    }

    /// Adds the gradient of the softmax loss to `slopes`, and gives the loss.
    fn learn(&self, example: &Example, slopes: &mut Self) -> f32 {
        let units = Vec::from_iter(example.candidates.iter().map(|values| self.units(values)));
        let scores = Vec::from_iter(units.iter().map(|units| dot(units, &self.output)));
        let top = scores.iter().copied().fold(f32::MIN, f32::max);
        let total: f32 = scores.iter().map(|score| (score - top).exp()).sum();
        for (index, (values, units)) in example.candidates.iter().zip(&units).enumerate() {
            let error = (scores[index] - top).exp() / total - f32::from(index == example.gold);
            add_scaled(&mut slopes.output, error, units);
            let back: Layer = std::array::from_fn(|unit| {
                f32::from(units[unit] > 0.0) * error * self.output[unit]
            });
            for (slope, &value) in slopes
                .inputs
                .iter_mut()
                .zip(values)
                .filter(|(_, value)| **value != 0.0)
            {
                add_scaled(slope, value, &back);
            }
        }
        total.ln() + top - scores[example.gold]
    }

    fn text(&self, names: &[&str]) -> String {
        let line = |(name, layer): (&&str, &Layer)| {
            let weights = layer.map(|weight| format!("{weight:.3}"));
            format!("{name} {}\n", weights.join(" "))
        };
        names
            .iter()
            .zip(&self.inputs)
            .chain([(&"output", &self.output)])
            .map(line)
            .collect()
    }
}

/// AdamW, at a rate that falls to nothing.
fn fit(examples: &[Example]) -> Network {
    let features = examples[0].candidates[0].len();
    let mut dice = Dice::keyed("usage");
    let mut network = Network::filled(features, || {
        (dice.below(2_001) as f32 - 1_000.0) / 1_000.0 / (UNITS as f32).sqrt()
    });
    let mut moments = vec![(0.0f32, 0.0f32); network.weights().count()];
    let steps = EPOCHS * examples.len().div_ceil(ROWS_IN_STEP);
    let mut step = 0;
    for epoch in 0..EPOCHS {
        let mut loss = 0.0;
        for batch in dice.shuffled(examples).chunks(ROWS_IN_STEP) {
            let mut slopes = Network::filled(features, || 0.0);
            loss += batch
                .iter()
                .map(|example| network.learn(example, &mut slopes))
                .sum::<f32>();
            step += 1;
            let rate =
                LEARNING_RATE * (1.0 - step as f32 / steps as f32) * (step as f32 / 100.0).min(1.0);
            for ((weight, slope), (mean, square)) in
                network.weights().zip(slopes.weights()).zip(&mut moments)
            {
                *mean = 0.9 * *mean + 0.1 * *slope;
                *square = 0.99 * *square + 0.01 * *slope * *slope;
                *weight -= rate * (*mean / (square.sqrt() + 1e-6) + DECAY * *weight);
            }
        }
        println!("epoch {epoch}: loss {:.4}", loss / examples.len() as f32);
    }
    network
}

fn feature_names(row: &Row) -> Vec<&'static str> {
    features::of(&Question::of(row, QUERY_LINES))
        .swap_remove(0)
        .names
}

fn rows_in(data: String) -> impl Iterator<Item = anyhow::Result<Row>> {
    let options = DataOptions {
        data,
        ..DataOptions::default()
    };
    let rows = options.rows().unwrap().map(|numbered| Ok(numbered?.1));
    rows.filter(|row: &anyhow::Result<Row>| row.as_ref().map_or(true, RankTask::suits))
}

#[test]
#[ignore = "needs a file of rows"]
fn refit() {
    let mut examples = Vec::new();
    let mut names = Vec::new();
    for batch in jsonl::batches(rows_in(std::env::var("ROWS").unwrap()), 256) {
        let batch = batch.unwrap();
        names = feature_names(&batch[0]);
        examples.par_extend(batch.par_iter().filter_map(Example::of));
    }
    println!("{} rows, {} features", examples.len(), names.len());
    let path = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/src/retrieve/usage/weights.txt"
    );
    let text = fit(&examples).text(&names);
    assert!(!text.contains("NaN"));
    std::fs::write(path, text).unwrap();
}

#[test]
fn the_weights_are_of_these_features() {
    let project = env!("CARGO_MANIFEST_DIR");
    let row = rows_in(project.to_owned()).next().unwrap().unwrap();
    let in_file = Vec::from_iter(WEIGHTS.lines().filter_map(|line| line.split(' ').next()));
    assert_eq!(in_file, [feature_names(&row), vec!["output"]].concat());
}

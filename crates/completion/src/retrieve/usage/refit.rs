//! Fits the weights by softmax regression, and prints them as the lines of `WEIGHTS`:
//!
//! ```text
//! ROWS=/path/to/rows.jsonl cargo test -p repobench-completion refit -- --ignored --nocapture
//! ```

use super::evidence::{Evidence, assess};
use super::features::WEIGHTS;
use crate::data::options::DataOptions;
use crate::retrieve::question::Question;
use crate::retrieve::task::RankTask;

const QUERY_LINES: usize = 3;
const ROUNDS: usize = 600;
const LEARNING_RATE: f64 = 0.7;
const MOMENTUM: f64 = 0.9;

/// A number for each feature, in the order of `WEIGHTS`.
type Vector = [f64; WEIGHTS.len()];

struct Example {
    candidates: Vec<Vector>,
    gold: usize,
}

#[derive(Default)]
struct Fit {
    weights: Vector,
    velocity: Vector,
}

impl Fit {
    /// Takes one step, and gives the loss before it.
    fn improve(&mut self, examples: &[Example]) -> f64 {
        let mut loss = 0.0;
        self.velocity = self.velocity.map(|speed| MOMENTUM * speed);
        for example in examples {
            let chances = self.chances(example);
            loss -= chances[example.gold].ln();
            for (index, values) in example.candidates.iter().enumerate() {
                let error =
                    (f64::from(index == example.gold) - chances[index]) / examples.len() as f64;
                add_scaled(&mut self.velocity, LEARNING_RATE * error, values);
            }
        }
        add_scaled(&mut self.weights, 1.0, &self.velocity);
        loss
    }

    fn chances(&self, example: &Example) -> Vec<f64> {
        let odds: Vec<f64> = example
            .candidates
            .iter()
            .map(|values| dot(values, &self.weights).exp())
            .collect();
        let total: f64 = odds.iter().sum();
        odds.into_iter().map(|odds| odds / total).collect()
    }
}

fn dot(a: &Vector, b: &Vector) -> f64 {
    a.iter().zip(b).map(|(x, y)| x * y).sum()
}

fn add_scaled(sums: &mut Vector, scale: f64, values: &Vector) {
    for (sum, value) in sums.iter_mut().zip(values) {
        *sum += scale * value;
    }
}

fn values_of(evidence: &Evidence) -> Vector {
    WEIGHTS.map(|(feature, _)| feature.value(evidence))
}

fn examples_in(data: String) -> Vec<Example> {
    let options = DataOptions {
        data,
        ..DataOptions::default()
    };
    let mut examples = Vec::new();
    for numbered in options.rows().unwrap() {
        let (_, row) = numbered.unwrap();
        if RankTask::suits(&row) {
            examples.push(Example {
                candidates: assess(&Question::of(&row, QUERY_LINES), values_of),
                gold: row.gold().unwrap(),
            });
        }
    }
    examples
}

#[test]
#[ignore = "needs a file of rows"]
fn refit() {
    let examples = examples_in(std::env::var("ROWS").unwrap());
    let mut fit = Fit::default();
    let losses: Vec<f64> = (0..ROUNDS).map(|_| fit.improve(&examples)).collect();
    println!("{} rows:", examples.len());
    for ((feature, _), weight) in WEIGHTS.iter().zip(fit.weights) {
        println!("    (Feature::{feature:?}, {weight:.2}),");
    }
    assert!(losses[ROUNDS - 1] < losses[0]);
}

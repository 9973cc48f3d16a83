//! One layer of rectified units between a candidate's features and its score.

pub const UNITS: usize = 48;

pub type Layer = [f32; UNITS];

#[derive(Clone)]
pub struct Network {
    /// For each feature, its weight in each unit.
    pub inputs: Vec<Layer>,
    pub output: Layer,
}

impl Network {
    /// A line for each feature and a last one for the output: a name, then a weight for each unit.
    pub fn parse(text: &str) -> Self {
        let layer = |line: &str| {
            let weights = line
                .split(' ')
                .skip(1)
                .filter_map(|weight| weight.parse().ok());
            Layer::try_from(Vec::from_iter(weights)).expect("a weight for each unit")
        };
        let mut inputs: Vec<Layer> = text.lines().map(layer).collect();
        let output = inputs.pop().expect("a line for the output");
        Self { inputs, output }
    }

    pub fn units(&self, values: &[f32]) -> Layer {
        let mut sums = [0.0; UNITS];
        for (weights, &value) in self
            .inputs
            .iter()
            .zip(values)
            .filter(|(_, value)| **value != 0.0)
        {
            add_scaled(&mut sums, value, weights);
        }
        sums.map(|sum| sum.max(0.0))
    }

    pub fn score(&self, values: &[f32]) -> f32 {
        dot(&self.units(values), &self.output)
    }
}

pub fn dot(a: &Layer, b: &Layer) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

pub fn add_scaled(sums: &mut Layer, scale: f32, values: &Layer) {
    for (sum, value) in sums.iter_mut().zip(values) {
        *sum += scale * value;
    }
}

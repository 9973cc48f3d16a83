//! Where a candidate's features are noted, and the scales that they share.

/// A candidate's features, each mostly from 0 to 1.
#[derive(Clone, Default)]
pub struct Sheet {
    pub names: Vec<&'static str>,
    pub values: Vec<f32>,
}

impl Sheet {
    pub fn note(&mut self, name: &'static str, value: impl Into<f32>) {
        self.names.push(name);
        self.values.push(value.into());
    }

    /// On a scale that grows slowly: about 1 for 20, and 2 for 400.
    pub fn count(&mut self, name: &'static str, count: usize) {
        self.note(name, (count as f32).ln_1p() / 3.0);
    }
}

/// 1 now, and less by a factor of e with each `memory` lines. 0 for never.
pub fn fading(age: Option<usize>, memory: f32) -> f32 {
    age.map_or(0.0, |age| (-(age as f32) / memory).exp())
}

pub fn share(part: usize, whole: usize) -> f32 {
    part as f32 / whole.max(1) as f32
}

//! The features of a candidate. Each has a name, which `weights.txt` repeats.

mod cursor;
mod habits;
mod kinds;
mod ties;
mod wording;

use super::survey::Survey;
use crate::retrieve::question::Question;

/// A candidate's features, each mostly from 0 to 1.
#[derive(Clone, Default)]
pub struct Sheet {
    pub names: Vec<&'static str>,
    pub values: Vec<f32>,
}

impl Sheet {
    fn note(&mut self, name: &'static str, value: impl Into<f32>) {
        self.names.push(name);
        self.values.push(value.into());
    }

    /// On a scale that grows slowly: about 1 for 20, and 2 for 400.
    fn count(&mut self, name: &'static str, count: usize) {
        self.note(name, (count as f32).ln_1p() / 3.0);
    }
}

pub fn of(question: &Question) -> Vec<Sheet> {
    let survey = Survey::of(question);
    let mut shared = Sheet::default();
    cursor::note(&survey, &mut shared);
    let habits = habits::Habits::of(&survey);
    let wording = wording::Wording::of(&survey);
    let ties = ties::Ties::of(&survey);
    let sheet_of = |candidate| {
        let mut sheet = shared.clone();
        kinds::note(&survey, candidate, &mut sheet);
        habits.note(candidate, &mut sheet);
        wording.note(candidate, &mut sheet);
        ties.note(candidate, &mut sheet);
        sheet
    };
    survey.candidates.iter().map(sheet_of).collect()
}

/// 1 now, and less by a factor of e with each `memory` lines. 0 for never.
fn fading(age: Option<usize>, memory: f32) -> f32 {
    age.map_or(0.0, |age| (-(age as f32) / memory).exp())
}

fn share(part: usize, whole: usize) -> f32 {
    part as f32 / whole.max(1) as f32
}

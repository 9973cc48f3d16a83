//! The features of a candidate. Each has a name, which `weights.txt` repeats.

mod cursor;
mod habits;
mod kinds;
mod sheet;
mod ties;
mod wording;

use self::sheet::Sheet;
use super::survey::Survey;
use crate::retrieve::question::Question;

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

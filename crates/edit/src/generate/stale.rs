//! Stale slices: earlier, slightly different reads of a file, such as a long conversation collects.

use repobench_common::Dice;
use repobench_patch::internal::{FileChange, diff, join_lines};

use super::look_alikes::are_copies;
use super::material::Material;
use super::position::{Position, edit_positions};

/// How far a slice reaches above and below an edit.
const MARGIN: usize = 16;
const MOST_AGED_LINES: usize = 2;
const TRIES_FOR_A_SLICE: usize = 4;

pub struct StaleSlice {
    pub path: String,
    /// The index of its first line.
    pub start: usize,
    pub text: String,
}

/// Up to `count` slices, each round an edit.
pub fn stale_slices(
    dice: &mut Dice,
    material: &Material,
    changes: &[FileChange],
    count: usize,
) -> Vec<StaleSlice> {
    let edits = dice.shuffled(edit_positions(changes));
    let tries = edits.into_iter().cycle().take(TRIES_FOR_A_SLICE * count);
    tries
        .filter_map(|edit| slice_at(dice, material, edit))
        .take(count)
        .collect()
}

fn slice_at(dice: &mut Dice, material: &Material, edit: Position) -> Option<StaleSlice> {
    // Slices of the targets alone would give them away.
    let path = if material.hides_targets {
        any_copy(dice, material, edit.path)
    } else {
        edit.path
    };
    let current = &material.files[path];
    let lines = diff::lines(current);
    let centre = edit.line.min(lines.len());
    let start = centre.saturating_sub(MARGIN);
    let end = lines.len().min(centre + MARGIN);
    let text = aged_text(dice, &lines[start..end], centre - start)?;
    if current.contains(&text) {
        return None;
    }
    Some(StaleSlice {
        path: path.to_owned(),
        start,
        text,
    })
}

fn any_copy<'a>(dice: &mut Dice, material: &'a Material, original: &str) -> &'a str {
    let paths = material.files.keys().map(String::as_str);
    let copies: Vec<&str> = paths.filter(|path| are_copies(path, original)).collect();
    dice.pick(&copies)
}

/// The lines with the numbers nearest to `centre` changed, or without the nearest line if they
/// hold no number.
fn aged_text(dice: &mut Dice, lines: &[&str], centre: usize) -> Option<String> {
    let mut nearest_first: Vec<usize> = (0..lines.len()).collect();
    nearest_first.sort_by_key(|row| row.abs_diff(centre));
    let mut aged: Vec<String> = lines.iter().map(|&line| line.to_owned()).collect();
    let mut aged_lines = 0;
    for &row in &nearest_first {
        if let Some(line) = with_other_number(dice, lines[row]) {
            aged[row] = line;
            aged_lines += 1;
        }
        if aged_lines == MOST_AGED_LINES {
            break;
        }
    }
    if aged_lines == 0 {
        let mut rows = nearest_first.into_iter();
        aged.remove(rows.find(|&row| lines[row].contains(char::is_alphanumeric))?);
    }
    Some(join_lines(aged))
}

/// The line with its last number changed, if it has one.
fn with_other_number(dice: &mut Dice, line: &str) -> Option<String> {
    let end = line.rfind(|c: char| c.is_ascii_digit())? + 1;
    let before = line[..end].trim_end_matches(|c: char| c.is_ascii_digit());
    let is_part_of_a_name = before.ends_with(|c: char| c.is_alphabetic() || c == '_');
    if is_part_of_a_name {
        return None;
    }
    let number: u32 = line[before.len()..end].parse().ok()?;
    let other = u64::from(number) + dice.within(11..=19) as u64;
    Some(format!("{before}{other}{}", &line[end..]))
}

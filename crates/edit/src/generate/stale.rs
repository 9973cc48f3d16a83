//! Stale slices: earlier, slightly different reads of a file, such as a long conversation collects.

use repobench_common::Dice;
use repobench_patch::internal::{FileChange, diff, join_lines};

use crate::generate::Material;
use crate::generate::look_alikes::file_name;

pub struct StaleSlice {
    pub path: String,
    /// The index of its first line.
    pub start: usize,
    pub text: String,
}

const MARGIN: usize = 16;

pub fn slices(
    dice: &mut Dice,
    material: &Material,
    changes: &[FileChange],
    count: usize,
) -> Vec<StaleSlice> {
    let edits = dice.shuffled(changes.iter().flat_map(|change| {
        change
            .edits
            .iter()
            .map(move |edit| (change.path, edit.old.start))
    }));
    let slice = |&(target, line): &(&str, usize)| {
        // Slices of the targets alone would give them away.
        let copies: Vec<&String> = material
            .files
            .keys()
            .filter(|path| file_name(path) == file_name(target))
            .collect();
        let path = if material.hides_targets {
            dice.pick(&copies).as_str()
        } else {
            target
        };
        let lines = diff::lines(&material.files[path]);
        let line = line.min(lines.len());
        let (start, end) = (line.saturating_sub(MARGIN), lines.len().min(line + MARGIN));
        let mut window: Vec<String> = lines[start..end]
            .iter()
            .map(|&line| line.to_owned())
            .collect();
        let mut nearest_first: Vec<usize> = (0..window.len()).collect();
        nearest_first.sort_by_key(|at| (start + at).abs_diff(line));
        let aged: Vec<(usize, String)> = nearest_first
            .iter()
            .filter_map(|&at| Some((at, older(dice, &window[at])?)))
            .take(2)
            .collect();
        if aged.is_empty() {
            window.remove(
                *nearest_first
                    .iter()
                    .find(|&&at| window[at].contains(char::is_alphanumeric))?,
            );
        }
        aged.into_iter().for_each(|(at, text)| window[at] = text);
        let text = join_lines(window);
        (!material.files[path].contains(&text)).then(|| StaleSlice {
            path: path.to_owned(),
            start,
            text,
        })
    };
    edits
        .iter()
        .cycle()
        .take(4 * count)
        .filter_map(slice)
        .take(count)
        .collect()
}

/// The line with its last number changed, if it has one.
fn older(dice: &mut Dice, line: &str) -> Option<String> {
    let end = line.rfind(|c: char| c.is_ascii_digit())? + 1;
    let before = line[..end].trim_end_matches(|c: char| c.is_ascii_digit());
    let number: u32 = line[before.len()..end]
        .parse()
        .ok()
        .filter(|_| !before.ends_with(|c: char| c.is_alphabetic() || c == '_'))?;
    Some(format!(
        "{before}{}{}",
        u64::from(number) + dice.within(11..=19) as u64,
        &line[end..]
    ))
}

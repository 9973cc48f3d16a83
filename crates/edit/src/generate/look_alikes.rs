//! Finds the places that look like an edit's own.

use std::ops::Range;

use repobench_patch::internal::is_blank;

const NEIGHBOURS: usize = 2;

/// The starts, in `other`, of places where at least half the lines in and round `edit` recur, one of them with words.
pub fn look_alikes(lines: &[&str], edit: &Range<usize>, other: &[&str]) -> Vec<usize> {
    let filled = |at: &usize| !is_blank(lines[*at]);
    let neighbours = |side: &mut dyn Iterator<Item = usize>| {
        let mut near = Vec::new();
        // In a run of closing brackets, the probe reaches on to the first line with words.
        for at in side.filter(filled) {
            near.push(at);
            if near.len() >= NEIGHBOURS
                && near
                    .iter()
                    .any(|&at| lines[at].contains(char::is_alphabetic))
            {
                break;
            }
        }
        near
    };
    let inside = edit.clone().filter(filled).collect();
    let probe = [
        neighbours(&mut (0..edit.start).rev()),
        inside,
        neighbours(&mut (edit.end..lines.len())),
    ]
    .concat();
    let is_alike = |&start: &usize| {
        let recurs = |at: &&usize| {
            (start + **at)
                .checked_sub(edit.start)
                .and_then(|there| other.get(there))
                == Some(&lines[**at])
        };
        2 * probe.iter().filter(recurs).count() >= probe.len()
            && probe
                .iter()
                .filter(recurs)
                .any(|&at| lines[at].contains(char::is_alphabetic))
    };
    let starts = 0..(other.len() + 1).saturating_sub(edit.len());
    starts.filter(is_alike).collect()
}

/// Near-copies of a file share its name.
pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

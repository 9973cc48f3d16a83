//! A change to a real file. Most families plant a fault and ask for the user's own code back.

use std::ops::Range;

use repobench_common::Dice;
use repobench_patch::internal::{diff, join_lines};

use super::function::RealFunction;
use super::outline::Outline;
use crate::generate::listing::quoted_list;

/// Stands, in a step, for the path that the file will have.
pub const PATH_MARK: &str = "{path}";

pub fn diff_header(path: &str) -> String {
    format!("--- a/{path}\n+++ b/{path}\n")
}

pub struct Planting {
    pub before: String,
    pub after: String,
    /// The instruction for this file.
    pub step: String,
}

impl Planting {
    /// Asks for the original back, from the original with `faults`.
    pub fn restoring(file: &Outline, faults: Vec<Splice>, step: String) -> Self {
        Self {
            before: spliced(file, faults),
            after: file.text.clone(),
            step,
        }
    }

    /// Asks for `edits` to be made to the original.
    pub fn editing(file: &Outline, edits: Vec<Splice>, step: String) -> Self {
        Self {
            before: file.text.clone(),
            after: spliced(file, edits),
            step,
        }
    }
}

/// Rows of a file, and the lines that take their place.
#[derive(Clone)]
pub struct Splice {
    rows: Range<usize>,
    text: String,
}

impl Splice {
    pub fn replace(rows: Range<usize>, text: String) -> Self {
        Self { rows, text }
    }

    pub fn insert_above(row: usize, text: String) -> Self {
        Self::replace(row..row, text)
    }

    pub fn delete(rows: Range<usize>) -> Self {
        Self::replace(rows, String::new())
    }
}

pub fn spliced(file: &Outline, mut splices: Vec<Splice>) -> String {
    splices.sort_by_key(|splice| (splice.rows.start, splice.rows.end));
    let lines = diff::lines(&file.text);
    let mut text = String::new();
    let mut next_row = 0;
    for splice in splices {
        text += &join_lines(&lines[next_row..splice.rows.start]);
        text += &splice.text;
        next_row = splice.rows.end;
    }
    text + &join_lines(&lines[next_row..])
}

/// A function, and the spot in it that a family has chosen.
pub struct Host<'a, T> {
    pub function: &'a RealFunction,
    pub spot: T,
}

/// Up to `count` functions in which `find_spot` finds one, in random order; at least one.
pub fn find_hosts<'a, T>(
    file: &'a Outline,
    count: usize,
    dice: &mut Dice,
    find_spot: impl Fn(&Outline, &'a RealFunction, &mut Dice) -> Option<T>,
) -> Option<Vec<Host<'a, T>>> {
    let mut hosts = Vec::new();
    for function in dice.shuffled(&file.functions) {
        if hosts.len() == count {
            break;
        }
        if let Some(spot) = find_spot(file, function, dice) {
            hosts.push(Host { function, spot });
        }
    }
    (!hosts.is_empty()).then_some(hosts)
}

/// The names of the functions, as an instruction lists them.
pub fn host_names<T>(hosts: &[Host<T>]) -> String {
    quoted_list(hosts.iter().map(|host| &host.function.name))
}

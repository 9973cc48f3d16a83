//! Finds the lines of a file that could be hidden, and the setting of each.

use std::collections::{BTreeMap, BTreeSet};

use super::source::Lines;
use super::usage::{Target, Usage, Use};
use crate::row::Setting;

#[derive(Clone, Copy)]
pub struct Hideable {
    pub line: usize,
    pub gold: Option<Target>,
}

pub fn hideable_lines(lines: &Lines, usage: &Usage) -> BTreeMap<Setting, Vec<Hideable>> {
    let mut targets_by_line: BTreeMap<usize, BTreeSet<Target>> = BTreeMap::new();
    let mut first_lines: BTreeMap<Target, usize> = BTreeMap::new();
    for &Use { line, target } in &usage.uses {
        targets_by_line.entry(line).or_default().insert(target);
        let first = first_lines.entry(target).or_insert(line);
        *first = line.min(*first);
    }
    let doubtful = usage.doubtful_lines.iter().copied();
    let mut barred: BTreeSet<usize> = doubtful.chain(lines.all_imports()).collect();
    for Use { line, target } in &usage.possible_uses {
        barred.insert(*line);
        barred.extend(first_lines.get(target).filter(|first| *first > line));
    }
    let mut by_setting: BTreeMap<Setting, Vec<Hideable>> = BTreeMap::new();
    for &line in lines.code.iter().filter(|line| !barred.contains(line)) {
        let gold = match targets_by_line.get(&line) {
            // With two right answers, one of them would be scored as wrong.
            Some(targets) if targets.len() > 1 => continue,
            Some(targets) => targets.first().copied(),
            None => None,
        };
        let setting = match gold {
            None => Setting::InFile,
            Some(gold) if first_lines[&gold] == line => Setting::CrossFileFirst,
            Some(_) => Setting::CrossFileRandom,
        };
        by_setting
            .entry(setting)
            .or_default()
            .push(Hideable { line, gold });
    }
    by_setting
}

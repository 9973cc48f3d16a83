//! A file as lines, with the bytes that no edit talks about (BOM, line ends) kept aside, and an index of its lines.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::respell::plain_typography;

#[derive(Clone)]
pub struct Line<'a> {
    pub text: Cow<'a, str>,
    pub crlf: bool,
    /// The line's index in the original file, unless an edit wrote it.
    pub origin: Option<usize>,
}

pub struct Document<'a> {
    pub lines: Vec<Line<'a>>,
    index: OnceCell<Index>,
    joined: OnceCell<(String, Vec<usize>)>,
}

/// Lines of one key form a chain, so that building the index allocates twice and not once a line.
struct Index {
    first_and_count: FxHashMap<u64, (u32, u32)>,
    next: Vec<u32>,
}

/// Equal for any two lines that some rung of the ladder could take for the same.
pub fn key(line: &str) -> u64 {
    // ASCII needs no respelling, and of its spaces only the vertical tab escapes the fast trim.
    match line.trim_ascii() {
        plain if plain.is_ascii() && !plain.starts_with('\x0b') && !plain.ends_with('\x0b') => {
            FxBuildHasher.hash_one(plain)
        }
        other => FxBuildHasher.hash_one(plain_typography(other).trim()),
    }
}

impl<'a> Document<'a> {
    pub fn new(lines: Vec<Line<'a>>) -> Self {
        Self {
            lines,
            index: OnceCell::new(),
            joined: OnceCell::new(),
        }
    }

    pub fn read(text: &'a str) -> Self {
        let mut crlf = false;
        let lines = super::diff::lines_with_ends(text)
            .enumerate()
            .map(|(index, line)| {
                let mut text = line;
                // A last line without an end takes that of the line above, in case text is added below it.
                if let Some(ended) = line.strip_suffix('\n') {
                    crlf = ended.ends_with('\r');
                    text = &ended[..ended.len() - usize::from(crlf)];
                }
                Line {
                    text: text.into(),
                    crlf,
                    origin: Some(index),
                }
            });
        let mut all = Vec::with_capacity(super::diff::most_lines(text));
        all.extend(lines);
        Self::new(all)
    }

    pub fn len(&self) -> usize {
        self.lines.len()
    }

    pub fn text(&self, index: usize) -> &str {
        &self.lines[index].text
    }

    /// The line end for new text at `index`.
    pub fn crlf_at(&self, index: usize) -> bool {
        self.lines
            .get(index)
            .or(self.lines.last())
            .is_some_and(|line| line.crlf)
    }

    pub fn count(&self, key: u64) -> usize {
        self.index()
            .first_and_count
            .get(&key)
            .map_or(0, |&(_, count)| count as usize)
    }

    /// The lines with this key, from the top.
    pub fn positions(&self, key: u64) -> impl Iterator<Item = usize> {
        let index = self.index();
        let (first, count) = index.first_and_count.get(&key).copied().unwrap_or_default();
        std::iter::successors(Some(first), |&at| index.next.get(at as usize).copied())
            .take(count as usize)
            .map(|at| at as usize)
    }

    /// Every place, from the top, where lines with these keys could start.
    pub fn starts(&self, keys: &[u64]) -> impl Iterator<Item = usize> + use<'_, 'a> {
        let rarest = keys
            .iter()
            .copied()
            .enumerate()
            .min_by_key(|&(_, key)| self.count(key));
        let length = keys.len();
        let starts = rarest.map(|(offset, key)| {
            self.positions(key)
                .filter_map(move |at| at.checked_sub(offset))
        });
        starts
            .into_iter()
            .flatten()
            .filter(move |start| start + length <= self.len())
    }

    /// Every place, from the top, where `wanted` stands. Lines that are the `same` must share their key.
    /// It is Knuth-Morris-Pratt from each likely start, so that a file of identical lines is read once.
    pub fn occurrences(
        &self,
        wanted: &[&str],
        same: impl Fn(&str, &str) -> bool,
    ) -> impl Iterator<Item = usize> {
        let extend = move |mut matched: usize, line: &str, borders: &[usize]| loop {
            if same(line, wanted[matched]) {
                return matched + 1;
            }
            let Some(shorter) = matched.checked_sub(1) else {
                return 0;
            };
            matched = borders[shorter];
        };
        let mut likely = self.starts(&Vec::from_iter(wanted.iter().map(|line| key(line))));
        let mut borders = vec![0];
        for line in wanted.iter().skip(1) {
            borders.push(extend(borders[borders.len() - 1], line, &borders));
        }
        let (mut at, mut matched) = (0, 0);
        std::iter::from_fn(move || {
            loop {
                if matched == 0 {
                    at = likely.find(|&start| start >= at)?;
                }
                matched = extend(matched, &self.lines.get(at)?.text, &borders);
                at += 1;
                if matched == wanted.len() {
                    matched = borders[matched - 1];
                    return Some(at - wanted.len());
                }
            }
        })
    }

    /// The lines joined by `\n`, and the offset of each.
    pub fn joined(&self) -> &(String, Vec<usize>) {
        self.joined.get_or_init(|| {
            let (mut text, mut offsets) = (String::new(), Vec::with_capacity(self.len()));
            for line in &self.lines {
                offsets.push(text.len());
                text.push_str(&line.text);
                text.push('\n');
            }
            (text, offsets)
        })
    }

    fn index(&self) -> &Index {
        self.index.get_or_init(|| {
            let mut first_and_count =
                FxHashMap::with_capacity_and_hasher(self.len() / 2, FxBuildHasher);
            let mut next = vec![0; self.len()];
            for (at, line) in self.lines.iter().enumerate().rev() {
                let (first, count) = first_and_count.entry(key(&line.text)).or_insert((0, 0));
                next[at] = std::mem::replace(first, at as u32);
                *count += 1;
            }
            Index {
                first_and_count,
                next,
            }
        })
    }
}

pub fn write(lines: &[&Line], bom: bool, final_newline: bool) -> String {
    let mut text =
        String::with_capacity(3 + lines.iter().map(|line| line.text.len() + 2).sum::<usize>());
    text.push_str(if bom { "\u{feff}" } else { "" });
    let mut last_end = "";
    for line in lines {
        text.push_str(last_end);
        text.push_str(&line.text);
        last_end = if line.crlf { "\r\n" } else { "\n" };
    }
    if final_newline {
        text.push_str(last_end);
    }
    text
}

//! A file as lines, each with its line end kept aside, and an index to find them by.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::hash::BuildHasher;
use std::ops::Range;

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::text::{lines_with_ends, most_lines, without_line_end};
use crate::typography::plain_typography;

const VERTICAL_TAB: char = '\x0b';

#[derive(Clone)]
pub struct Line<'a> {
    pub text: Cow<'a, str>,
    pub crlf: bool,
    /// The line's index in the original file, unless an edit wrote it.
    pub origin: Option<usize>,
}

impl Line<'static> {
    /// A line that an edit writes.
    pub fn written(text: &str, crlf: bool) -> Self {
        Self {
            text: text.to_owned().into(),
            crlf,
            origin: None,
        }
    }
}

/// Equal for any two lines that some rung of the ladder could take for the same.
pub fn key(line: &str) -> u64 {
    let line = line.trim_ascii();
    // ASCII needs no respelling, and of its spaces only the vertical tab escapes the fast trim.
    if line.is_ascii() && !line.starts_with(VERTICAL_TAB) && !line.ends_with(VERTICAL_TAB) {
        FxBuildHasher.hash_one(line)
    } else {
        FxBuildHasher.hash_one(plain_typography(line).trim())
    }
}

pub struct Document<'a> {
    pub lines: Vec<Line<'a>>,
    index: OnceCell<Index>,
    joined: OnceCell<Joined>,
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
        let mut lines = Vec::with_capacity(most_lines(text));
        let mut crlf = false;
        for (at, line) in lines_with_ends(text).enumerate() {
            // A last line without an end takes that of the line above, in case text is added below.
            if line.ends_with('\n') {
                crlf = line.ends_with("\r\n");
            }
            lines.push(Line {
                text: without_line_end(line).into(),
                crlf,
                origin: Some(at),
            });
        }
        Self::new(lines)
    }

    pub fn len(&self) -> usize {
        self.lines.len()
    }

    pub fn text(&self, at: usize) -> &str {
        &self.lines[at].text
    }

    pub fn texts(&self, lines: Range<usize>) -> Vec<&str> {
        lines.map(|at| self.text(at)).collect()
    }

    /// The line end for new text at this line.
    pub fn crlf_at(&self, at: usize) -> bool {
        let nearest = self.lines.get(at).or(self.lines.last());
        nearest.is_some_and(|line| line.crlf)
    }

    /// How many lines have this key.
    pub fn count(&self, key: u64) -> usize {
        self.index().chain(key).length as usize
    }

    /// The lines with this key, from the top.
    pub fn positions(&self, key: u64) -> impl Iterator<Item = usize> {
        let index = self.index();
        let chain = index.chain(key);
        std::iter::successors(Some(chain.first), |&at| {
            index.next.get(at as usize).copied()
        })
        .take(chain.length as usize)
        .map(|at| at as usize)
    }

    /// Every place, from the top, where `wanted` could start, going by its rarest line.
    pub fn likely_starts(&self, wanted: &[&str]) -> impl Iterator<Item = usize> + use<'_, 'a> {
        let keys = wanted.iter().map(|line| key(line));
        let rarest = keys.enumerate().min_by_key(|&(_, key)| self.count(key));
        let length = wanted.len();
        rarest
            .into_iter()
            .flat_map(|(offset, key)| self.starts_with_line_at(offset, key))
            .filter(move |start| start + length <= self.len())
    }

    fn starts_with_line_at(&self, offset: usize, key: u64) -> impl Iterator<Item = usize> {
        self.positions(key)
            .filter_map(move |at| at.checked_sub(offset))
    }

    /// Every place, from the top, where `wanted` stands. Lines that are the `same` must share their
    /// key. It is Knuth-Morris-Pratt from each likely start, so that a file of identical lines is
    /// read once.
    pub fn occurrences(
        &self,
        wanted: &[&str],
        same: impl Fn(&str, &str) -> bool,
    ) -> impl Iterator<Item = usize> {
        let mut likely = self.likely_starts(wanted);
        let pattern = Pattern::new(wanted, same);
        let mut at = 0;
        let mut matched = 0;
        std::iter::from_fn(move || {
            loop {
                if matched == 0 {
                    at = likely.find(|&start| start >= at)?;
                }
                matched = pattern.advance(matched, &self.lines.get(at)?.text);
                at += 1;
                if matched == wanted.len() {
                    matched = pattern.borders[matched - 1];
                    return Some(at - wanted.len());
                }
            }
        })
    }

    pub fn joined(&self) -> &Joined {
        self.joined.get_or_init(|| Joined::of(&self.lines))
    }

    fn index(&self) -> &Index {
        self.index.get_or_init(|| Index::of(&self.lines))
    }
}

/// Lines of one key form a chain, so that building the index allocates twice and not once a line.
struct Index {
    chains: FxHashMap<u64, Chain>,
    /// By line: the next one in its chain.
    next: Vec<u32>,
}

#[derive(Clone, Copy, Default)]
struct Chain {
    first: u32,
    length: u32,
}

impl Index {
    fn of(lines: &[Line]) -> Self {
        let mut chains = FxHashMap::with_capacity_and_hasher(lines.len() / 2, FxBuildHasher);
        let mut next = vec![0; lines.len()];
        for (at, line) in lines.iter().enumerate().rev() {
            let chain: &mut Chain = chains.entry(key(&line.text)).or_default();
            next[at] = chain.first;
            chain.first = at as u32;
            chain.length += 1;
        }
        Self { chains, next }
    }

    fn chain(&self, key: u64) -> Chain {
        self.chains.get(&key).copied().unwrap_or_default()
    }
}

/// Lines to find, prepared for Knuth-Morris-Pratt.
struct Pattern<'a, Same> {
    lines: &'a [&'a str],
    same: Same,
    /// For each run of lines from the first: the longest shorter such run that it ends with.
    borders: Vec<usize>,
}

impl<'a, Same: Fn(&str, &str) -> bool> Pattern<'a, Same> {
    fn new(lines: &'a [&'a str], same: Same) -> Self {
        let mut pattern = Self {
            lines,
            same,
            borders: vec![0; lines.len()],
        };
        for (at, line) in lines.iter().enumerate().skip(1) {
            pattern.borders[at] = pattern.advance(pattern.borders[at - 1], line);
        }
        pattern
    }

    /// How many lines match once `line` follows the `matched` ones.
    fn advance(&self, mut matched: usize, line: &str) -> usize {
        while !(self.same)(line, self.lines[matched]) {
            if matched == 0 {
                return 0;
            }
            matched = self.borders[matched - 1];
        }
        matched + 1
    }
}

/// A document as one text, each line ended by `\n`.
pub struct Joined {
    pub text: String,
    line_starts: Vec<usize>,
}

impl Joined {
    fn of(lines: &[Line]) -> Self {
        let mut text = String::new();
        let mut line_starts = Vec::with_capacity(lines.len());
        for line in lines {
            line_starts.push(text.len());
            text.push_str(&line.text);
            text.push('\n');
        }
        Self { text, line_starts }
    }

    /// The index of the line that holds this byte.
    pub fn line_of(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|&start| start <= offset) - 1
    }

    /// The bytes of these lines, without the last one's `\n`.
    pub fn bytes_of(&self, lines: Range<usize>) -> Range<usize> {
        let next_start = self.line_starts.get(lines.end).copied();
        self.line_starts[lines.start]..next_start.unwrap_or(self.text.len()) - 1
    }
}

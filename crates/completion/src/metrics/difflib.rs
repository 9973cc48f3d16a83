//! The ratio of Python's `difflib.SequenceMatcher`.

use std::hash::Hash;
use std::ops::Range;

use rustc_hash::FxHashMap;

/// In a sequence this long, difflib starts no match at an item that is frequent.
const SHORTEST_WITH_FREQUENT_ITEMS: usize = 200;

/// The second sequence, indexed so that many first ones can be compared with it.
pub struct Matcher<T> {
    second: Vec<T>,
    /// Where each item occurs, in order. Empty for a frequent item.
    positions: FxHashMap<T, Vec<u32>>,
}

/// A stretch of each sequence.
struct Region {
    first: Range<usize>,
    second: Range<usize>,
}

/// Items that both sequences have in a row.
struct Match {
    first_start: usize,
    second_start: usize,
    length: usize,
}

/// A match that ends at some item of the first sequence, and at `last` in the second.
struct Run {
    last: usize,
    length: usize,
}

impl<T: Copy + Eq + Hash> Matcher<T> {
    pub fn new(second: Vec<T>) -> Self {
        let mut positions: FxHashMap<T, Vec<u32>> = FxHashMap::default();
        for (at, &item) in (0..).zip(&second) {
            positions.entry(item).or_default().push(at);
        }
        if second.len() >= SHORTEST_WITH_FREQUENT_ITEMS {
            let one_percent = second.len() / 100 + 1;
            for found in positions.values_mut() {
                if found.len() > one_percent {
                    *found = Vec::new();
                }
            }
        }
        Self { second, positions }
    }

    pub fn count_distinct(&self) -> usize {
        self.positions.len()
    }

    pub fn contains(&self, item: &T) -> bool {
        self.positions.contains_key(item)
    }

    pub fn ratio(&self, first: &[T]) -> f64 {
        let total = first.len() + self.second.len();
        if total == 0 {
            return 1.0;
        }
        let positions: Vec<&[u32]> = first
            .iter()
            .map(|item| self.positions.get(item).map_or(&[][..], Vec::as_slice))
            .collect();
        let mut matched = 0;
        let mut unsearched = vec![Region {
            first: 0..first.len(),
            second: 0..self.second.len(),
        }];
        while let Some(region) = unsearched.pop() {
            let mut found = longest_match(&positions, &region);
            self.grow_over_frequent_items(&mut found, first, &region);
            if found.length > 0 {
                matched += found.length;
                unsearched.extend(region.around(&found).into_iter().filter(Region::can_match));
            }
        }
        2.0 * matched as f64 / total as f64
    }

    fn grow_over_frequent_items(&self, found: &mut Match, first: &[T], region: &Region) {
        while found.first_start > region.first.start
            && found.second_start > region.second.start
            && first[found.first_start - 1] == self.second[found.second_start - 1]
        {
            found.first_start -= 1;
            found.second_start -= 1;
            found.length += 1;
        }
        while found.first_end() < region.first.end
            && found.second_end() < region.second.end
            && first[found.first_end()] == self.second[found.second_end()]
        {
            found.length += 1;
        }
    }
}

/// The earliest of the longest matches. `positions` says, for each item of the first sequence,
/// where the second has it.
fn longest_match(positions: &[&[u32]], region: &Region) -> Match {
    let mut best = Match {
        first_start: region.first.start,
        second_start: region.second.start,
        length: 0,
    };
    let mut previous_runs: Vec<Run> = Vec::new();
    let mut runs = Vec::new();
    for at in region.first.clone() {
        let mut previous = previous_runs.iter().peekable();
        let in_region = positions[at]
            .iter()
            .map(|&last| last as usize)
            .skip_while(|&last| last < region.second.start)
            .take_while(|&last| last < region.second.end);
        for last in in_region {
            while previous.next_if(|run| run.last + 1 < last).is_some() {}
            let length = match previous.peek() {
                Some(run) if run.last + 1 == last => run.length + 1,
                _ => 1,
            };
            runs.push(Run { last, length });
            if length > best.length {
                best = Match {
                    first_start: at + 1 - length,
                    second_start: last + 1 - length,
                    length,
                };
            }
        }
        std::mem::swap(&mut previous_runs, &mut runs);
        runs.clear();
    }
    best
}

impl Match {
    fn first_end(&self) -> usize {
        self.first_start + self.length
    }

    fn second_end(&self) -> usize {
        self.second_start + self.length
    }
}

impl Region {
    fn can_match(&self) -> bool {
        !self.first.is_empty() && !self.second.is_empty()
    }

    fn around(&self, found: &Match) -> [Self; 2] {
        let before = Self {
            first: self.first.start..found.first_start,
            second: self.second.start..found.second_start,
        };
        let after = Self {
            first: found.first_end()..self.first.end,
            second: found.second_end()..self.second.end,
        };
        [before, after]
    }
}

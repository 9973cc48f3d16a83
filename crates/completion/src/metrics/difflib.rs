//! The ratio of Python's `difflib.SequenceMatcher`, with its rule that ignores frequent items of a long sequence.

use std::hash::Hash;
use std::ops::Range;

use rustc_hash::FxHashMap;

/// The second sequence, indexed so that many first ones can be compared with it.
pub struct Matcher<T> {
    pub items: Vec<T>,
    places: FxHashMap<T, Vec<u32>>,
}

impl<T: Copy + Eq + Hash> Matcher<T> {
    pub fn new(items: Vec<T>) -> Self {
        let mut places: FxHashMap<T, Vec<u32>> = FxHashMap::default();
        (0..)
            .zip(&items)
            .for_each(|(at, item)| places.entry(*item).or_default().push(at));
        if items.len() >= 200 {
            places
                .values_mut()
                .filter(|found| found.len() > items.len() / 100 + 1)
                .for_each(|found| *found = Vec::new());
        }
        Self { items, places }
    }

    pub fn distinct(&self) -> usize {
        self.places.len()
    }

    pub fn contains(&self, item: &T) -> bool {
        self.places.contains_key(item)
    }

    pub fn ratio(&self, first: &[T]) -> f64 {
        let (mut matched, total) = (0, first.len() + self.items.len());
        let places: Vec<&[u32]> = first
            .iter()
            .map(|item| self.places.get(item).map_or(&[][..], Vec::as_slice))
            .collect();
        let mut open = vec![(0..first.len(), 0..self.items.len())];
        while let Some((a, b)) = open.pop() {
            let (i, j, length) = self.longest_match(first, &places, &a, &b);
            if length > 0 {
                matched += length;
                let sides = [
                    (a.start..i, b.start..j),
                    (i + length..a.end, j + length..b.end),
                ];
                open.extend(
                    sides
                        .into_iter()
                        .filter(|(a, b)| !a.is_empty() && !b.is_empty()),
                );
            }
        }
        if total == 0 {
            1.0
        } else {
            2.0 * matched as f64 / total as f64
        }
    }

    /// The earliest of the longest common runs, grown over the frequent items at its ends.
    fn longest_match(
        &self,
        first: &[T],
        places: &[&[u32]],
        a: &Range<usize>,
        b: &Range<usize>,
    ) -> (usize, usize, usize) {
        let (mut i, mut j, mut length) = (a.start, b.start, 0);
        // The runs that end at the previous and at this item of `first`, by their end in the second sequence.
        let (mut previous, mut current): (Vec<(usize, usize)>, Vec<_>) = (Vec::new(), Vec::new());
        for at in a.clone() {
            let mut runs = previous.iter().peekable();
            for end in places[at]
                .iter()
                .map(|&end| end as usize)
                .skip_while(|&end| end < b.start)
                .take_while(|&end| end < b.end)
            {
                while runs.next_if(|(earlier, _)| earlier + 1 < end).is_some() {}
                let run = 1 + runs
                    .peek()
                    .filter(|(earlier, _)| earlier + 1 == end)
                    .map_or(0, |(_, run)| *run);
                current.push((end, run));
                if run > length {
                    (i, j, length) = (at + 1 - run, end + 1 - run, run);
                }
            }
            std::mem::swap(&mut previous, &mut current);
            current.clear();
        }
        while i > a.start && j > b.start && first[i - 1] == self.items[j - 1] {
            (i, j, length) = (i - 1, j - 1, length + 1);
        }
        while i + length < a.end
            && j + length < b.end
            && first[i + length] == self.items[j + length]
        {
            length += 1;
        }
        (i, j, length)
    }
}

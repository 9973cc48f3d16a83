//! Why a reply is read, which decides what becomes of a doubt.

use std::collections::BTreeMap;

use crate::text::are_alike;

#[doc(hidden)]
#[derive(Clone, Copy)]
pub enum Purpose<'a> {
    /// Nothing checks the result, so whatever is unclear is refused.
    Write,
    /// The result is compared with the `expected` files. A wrong reading cannot pass, so the
    /// likelier one is taken, and an explanation may show code freely.
    Grade {
        expected: &'a BTreeMap<String, String>,
    },
}

impl Purpose<'_> {
    pub(crate) fn refuses_doubts(self) -> bool {
        matches!(self, Self::Write)
    }

    /// Whether the right answer has a line like this one, or its words however they are wrapped.
    pub(crate) fn expects(self, line: &str) -> bool {
        let Self::Grade { expected } = self else {
            return false;
        };
        let words = line.trim_start_matches(['#', '/', '*']);
        expected.values().any(|text| {
            words.split_whitespace().all(|word| text.contains(word))
                || text.lines().any(|known| are_alike(known.trim(), line))
        })
    }
}

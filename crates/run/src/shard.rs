//! One of several equal parts of a run.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// Every `count`th task. Shards may be numbered from 0 or from 1: shard N of N is shard 0.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Shard {
    pub index: usize,
    pub count: usize,
}

impl Shard {
    /// The position of its first task, which is the same in both ways of numbering.
    pub(crate) fn first_position(self) -> usize {
        (self.index % self.count)
            .checked_sub(1)
            .unwrap_or(self.count - 1)
    }

    pub(crate) fn holds(self, position: usize) -> bool {
        position % self.count == self.first_position()
    }

    fn read(text: &str) -> Option<Self> {
        let (index, count) = text.split_once('/')?;
        let shard = Self {
            index: index.parse().ok()?,
            count: count.parse().ok()?,
        };
        (shard.count > 0 && shard.index <= shard.count).then_some(shard)
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Self::read(text).ok_or("expected I/N with I no larger than N, such as 2/4")
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}/{}", self.index, self.count)
    }
}

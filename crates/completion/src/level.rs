//! RepoBench's classes of prompt length.

pub struct Level {
    pub name: &'static str,
    /// The first count of tokens that is too large for it.
    ceiling: u64,
}

const fn level(name: &'static str, ceiling: u64) -> Level {
    Level { name, ceiling }
}

pub const LEVELS: [Level; 9] = [
    level("2k", 1_600),
    level("4k", 3_600),
    level("8k", 7_200),
    level("12k", 10_800),
    level("16k", 14_400),
    level("24k", 21_600),
    level("32k", 28_800),
    level("64k", 57_600),
    level("128k", 100_000),
];

/// The longest level also takes whatever is over its ceiling.
pub fn level_of(tokens: u64) -> &'static str {
    let [.., longest] = &LEVELS;
    let fitting = LEVELS.iter().find(|level| tokens < level.ceiling);
    fitting.unwrap_or(longest).name
}

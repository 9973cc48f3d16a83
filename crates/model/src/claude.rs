//! What a Claude model's name says of the settings that it takes.

/// The first that thinks by an effort. Earlier ones take only a budget.
const FIRST_WITH_EFFORT: (u32, u32) = (4, 6);
const FIRST_WITHOUT_SAMPLING: (u32, u32) = (4, 7);
const FIRST_WITH_TEXT_EDITOR: (u32, u32) = (4, 0);
/// A longer number is a date.
const MOST_DIGITS: usize = 2;

pub fn takes_only_a_budget(name: &str) -> bool {
    version(name).is_some_and(|version| version < FIRST_WITH_EFFORT)
}

pub fn takes_sampling(name: &str) -> bool {
    version(name).is_none_or(|version| version < FIRST_WITHOUT_SAMPLING)
}

/// Earlier ones take other versions of that tool.
pub fn takes_the_text_editor(name: &str) -> bool {
    version(name).is_none_or(|version| version >= FIRST_WITH_TEXT_EDITOR)
}

fn version(name: &str) -> Option<(u32, u32)> {
    let (_, rest) = name.split_once("claude-")?;
    let mut numbers = rest
        .split(['-', '.', '@'])
        .filter(|part| part.len() <= MOST_DIGITS)
        .filter_map(|part| part.parse().ok());
    Some((numbers.next()?, numbers.next().unwrap_or(0)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_version_is_read_wherever_the_name_has_it() {
        assert_eq!(version("claude-3-7-sonnet-20250219"), Some((3, 7)));
        assert_eq!(version("claude-sonnet-4-20250514"), Some((4, 0)));
        assert_eq!(version("claude-opus-4-5-20251101"), Some((4, 5)));
        assert_eq!(version("claude-sonnet-4-6"), Some((4, 6)));
        assert_eq!(version("my-model-3"), None);
    }
}

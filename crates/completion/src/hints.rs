//! What a file's path says about rows that do not say it themselves.

use repobench_syntax::Language;
use strum::VariantArray;

use crate::level::LEVELS;
use crate::row::{LANGUAGES, Setting};

#[derive(Clone, Copy, Default)]
pub struct Hints {
    pub language: Option<Language>,
    pub setting: Option<Setting>,
    pub level: Option<&'static str>,
}

impl Hints {
    /// The innermost part of the path wins.
    pub fn of_path(path: &str) -> Self {
        let mut hints = Self::default();
        for part in path.to_lowercase().split(['/', '\\']) {
            hints.language = language_in(part).or(hints.language);
            hints.setting = setting_in(part).or(hints.setting);
            hints.level = level_named(part).or(hints.level);
        }
        hints
    }
}

pub fn path_words(path: &str) -> impl Iterator<Item = &str> {
    path.split(|c: char| !c.is_alphanumeric())
}

/// `go` and `rust` are words too, so only a folder of just that name stands for them.
fn language_in(part: &str) -> Option<Language> {
    LANGUAGES.into_iter().find(|language| {
        let name = language.to_string();
        let is_official = matches!(language, Language::Python | Language::Java);
        part == name || (is_official && path_words(part).any(|word| word == name))
    })
}

/// A setting's full name, or else its abbreviation.
fn setting_in(part: &str) -> Option<Setting> {
    let snake_case = part.replace('-', "_");
    Setting::VARIANTS
        .iter()
        .copied()
        .find(|setting| snake_case.contains(&setting.to_string()))
        .or_else(|| path_words(part).find_map(|word| word.parse().ok()))
}

fn level_named(part: &str) -> Option<&'static str> {
    LEVELS
        .iter()
        .map(|level| level.name)
        .find(|&name| name == part)
}

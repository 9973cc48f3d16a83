//! The names of the formats.

use serde::{Deserialize, Deserializer, Serialize, de};
use strum::{Display, EnumString, VariantArray};

/// A way of writing edits in a reply.
#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Display,
    EnumString,
    VariantArray,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
#[non_exhaustive]
pub enum Format {
    /// Repo Prompt's `<file>` and `<change>` elements.
    #[default]
    Xml,
    /// Aider's SEARCH/REPLACE blocks.
    SearchReplace,
    /// A unified diff.
    Udiff,
    /// Codex's `*** Begin Patch` envelope.
    Patch,
    /// A list of objects, as in a tool call.
    Json,
    /// A start and an end snippet round the range to replace.
    Selectors,
    /// Each file in full.
    Whole,
}

impl<'de> Deserialize<'de> for Format {
    /// Reads the name in any letter case, and lists the choices when it is unknown.
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let name = String::deserialize(deserializer)?;
        name.trim()
            .parse()
            .map_err(|_| de::Error::custom(unknown_name(&name)))
    }
}

fn unknown_name(name: &str) -> String {
    let choices: Vec<String> = Format::VARIANTS.iter().map(Format::to_string).collect();
    format!("`{name}` is unknown. Choose from: {}", choices.join(", "))
}

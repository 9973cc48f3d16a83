//! What a task is made of, before it has a prompt.

use std::collections::BTreeMap;

/// A project before and after, with the instruction that leads from one to the other.
#[derive(Default)]
pub struct Material {
    pub files: BTreeMap<String, String>,
    pub expected: BTreeMap<String, String>,
    pub instruction: String,
    /// The instruction does not name the files, so nothing else may point at them.
    pub hides_targets: bool,
    /// The repository that it was cut from.
    pub source: Option<String>,
}

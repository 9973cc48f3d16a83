//! What an agent left in its folder.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct FolderChanges {
    /// The new text of each file that changed; `None` if it is gone.
    pub files: BTreeMap<String, Option<String>>,
    /// What was left that cannot be graded, such as a link. It fails the task.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub refusal: Option<String>,
}

impl FolderChanges {
    pub fn is_empty(&self) -> bool {
        self.files.is_empty() && self.refusal.is_none()
    }
}

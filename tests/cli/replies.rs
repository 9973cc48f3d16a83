//! The worked cases of `tests/fixtures/replies`, each with its format named and detected.

use std::collections::BTreeMap;
use std::fs;

use serde::Deserialize;
use serde_json::Value;

use crate::apply::tree;
use crate::{fixture, scratch};

#[derive(Deserialize)]
struct Cases {
    case: Vec<Case>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    id: String,
    format: String,
    #[serde(default)]
    why: String,
    #[serde(default)]
    files: BTreeMap<String, String>,
    reply: String,
    /// The files that are new or changed.
    #[serde(default)]
    after: BTreeMap<String, String>,
    #[serde(default)]
    deleted: Vec<String>,
    /// The reason, or `any`.
    refused: Option<String>,
}

impl Case {
    fn wanted_files(&self) -> BTreeMap<String, String> {
        let mut files = self.files.clone();
        files.extend(self.after.clone());
        files.retain(|path, _| !self.deleted.contains(path));
        files
    }

    fn fault(&self, flag: &str) -> Option<String> {
        let dir = scratch();
        fs::create_dir(dir.path("root")).unwrap();
        for (path, text) in &self.files {
            dir.write(&format!("root/{path}"), text);
        }
        dir.write("reply.txt", &self.reply);
        let mut command = dir.command(&format!("apply reply.txt --root root --json {flag}"));
        let output = command.output().unwrap();
        let result: Value = serde_json::from_slice(&output.stdout).unwrap();
        let found = tree(&dir.path("root"));

        let reason = result["reason"].as_str();
        let has_right_reason = match self.refused.as_deref() {
            Some("any") => reason.is_some(),
            wanted => reason == wanted,
        };
        let stays_in_root = tree(&dir.path("")).len() == found.len() + 1;
        let is_right = has_right_reason
            && output.status.success() == reason.is_none()
            && found == self.wanted_files()
            && stays_in_root;
        let Self { id, why, .. } = self;
        let message = &result["message"];
        (!is_right).then(|| format!("{id} {flag}: {reason:?} {message} {found:?} {why}"))
    }
}

#[test]
fn every_case_holds_with_its_format_named_or_detected() {
    let mut faults = Vec::new();
    let mut count = 0;
    for file in fs::read_dir(fixture("replies")).unwrap() {
        let text = fs::read_to_string(file.unwrap().path()).unwrap();
        for case in toml::from_str::<Cases>(&text).unwrap().case {
            faults.extend(case.fault(&format!("--format {}", case.format)));
            faults.extend(case.fault(""));
            count += 1;
        }
    }
    assert!(count >= 246);
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

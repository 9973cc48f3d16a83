//! Applies a reply to files that are held in memory.

use std::borrow::Cow;
use std::collections::BTreeMap;

use crate::engine;
use crate::formats::format::Format;
use crate::formats::reply::parse_reply;
use crate::patched::Patched;
use crate::refusal::Refusal;
use crate::workspace::Workspace;

/// Applies a reply to files in memory, given by path. Without a `format`, it is detected.
///
/// Paths are relative, with `/` between their parts, as in `src/main.rs`.
pub fn apply(
    files: &BTreeMap<String, String>,
    reply: &str,
    format: Option<Format>,
) -> Result<Patched, Refusal> {
    let (_, edits) = parse_reply(reply, format)?;
    engine::apply(files, &edits)
}

impl Workspace for BTreeMap<String, String> {
    fn read(&self, path: &str) -> Result<Option<Cow<'_, str>>, Refusal> {
        Ok(self.get(path).map(Cow::from))
    }

    fn paths(&self) -> Vec<String> {
        self.keys().cloned().collect()
    }
}

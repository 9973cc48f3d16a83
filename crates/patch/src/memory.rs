//! Applies a reply to files that are held in memory.

use std::borrow::Cow;
use std::collections::BTreeMap;

use crate::formats::format::Format;
use crate::patched::Patched;
use crate::purpose::Purpose;
use crate::reader::request::Request;
use crate::refusal::Refusal;
use crate::workspace::Workspace;

/// Applies a reply to files in memory, given by path. Without a `format`, it is detected.
///
/// Paths are relative, with `/` between their parts, as in `src/main.rs`. The files are only
/// text, so a diff that sets a mode or concerns a link is refused.
pub fn apply(
    files: &BTreeMap<String, String>,
    reply: &str,
    format: Option<Format>,
) -> Result<Patched, Refusal> {
    Request::read(files, reply, format, Purpose::Write)?.plan()
}

impl Workspace for BTreeMap<String, String> {
    fn read(&self, path: &str) -> Result<Option<Cow<'_, str>>, Refusal> {
        Ok(self.get(path).map(Cow::from))
    }

    fn paths(&self) -> Vec<String> {
        self.keys().cloned().collect()
    }

    fn has_folder(&self, path: &str) -> bool {
        let prefix = format!("{path}/");
        let first = self.range(prefix.clone()..).next();
        first.is_some_and(|(known, _)| known.starts_with(&prefix))
    }
}

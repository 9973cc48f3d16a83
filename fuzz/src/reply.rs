//! Parses a reply in the format that `FORMAT` names, or detects it, and applies it. An input is a file, a NUL, a reply.

#![no_main]
#![allow(dead_code, unused_imports)]

#[path = "../../src/names.rs"]
mod names;
#[path = "../../src/patch/mod.rs"]
mod patch;
#[path = "../../src/syntax/mod.rs"]
mod syntax;

use std::collections::BTreeMap;
use std::sync::LazyLock;

static FORMAT: LazyLock<Option<patch::Format>> =
    LazyLock::new(|| std::env::var("FORMAT").ok().map(|name| name.parse().expect("FORMAT names a format")));

libfuzzer_sys::fuzz_target!(|input: &str| {
    let (file, reply) = input.split_once('\0').unwrap_or(("", input));
    if let Ok((_, edits)) = patch::parse_reply(reply, *FORMAT) {
        let files = BTreeMap::from_iter(edits.first().map(|edit| (edit.path.clone(), file.to_owned())));
        if let Ok(patched) = patch::apply(&files, &edits) {
            let review = patch::review::Review::of(&patched);
            let _ = (review.diff(), review.warnings());
        }
    }
});

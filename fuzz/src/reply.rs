//! Parses a reply in the format that `FORMAT` names, or detects it, and applies it.
//!
//! An input is a file, a NUL, and a reply.

#![no_main]

use std::collections::BTreeMap;
use std::env;
use std::sync::LazyLock;

use repobench_patch::internal::{Purpose, Request};
use repobench_patch::{Format, apply};

static FORMAT: LazyLock<Option<Format>> = LazyLock::new(named_format);

libfuzzer_sys::fuzz_target!(|input: &str| {
    parse_and_apply(input);
});

fn named_format() -> Option<Format> {
    let name = env::var("FORMAT").ok()?;
    Some(name.parse().expect("FORMAT names a format"))
}

fn parse_and_apply(input: &str) {
    let (file, reply) = input.split_once('\0').unwrap_or(("", input));
    let no_files = BTreeMap::new();
    let Ok(request) = Request::read(&no_files, reply, *FORMAT, Purpose::Write) else {
        return;
    };
    // The file lies wherever the first edit looks for it.
    let files = BTreeMap::from([(request.edits[0].path.clone(), file.to_owned())]);
    if let Ok(patched) = apply(&files, reply, *FORMAT) {
        std::hint::black_box(patched.diff());
    }
}

//! Tests of the engine across formats. The worked cases run through the `repobench` binary.

mod disk;
mod git;
mod large_input;
mod placeholders;
mod properties;
mod real_replies;
mod surroundings;
mod undo;

use std::collections::BTreeMap;

use proptest::test_runner::{Config, RngSeed};

use crate::edit::Edit;
use crate::formats::format::Format;
use crate::purpose::Purpose;
use crate::reader::request::Request;
use crate::refusal::Refusal;

fn read_without_files(reply: &str, format: Option<Format>) -> Result<(Format, Vec<Edit>), Refusal> {
    let no_files = BTreeMap::new();
    let request = Request::read(&no_files, reply, format, Purpose::Write)?;
    Ok((request.format, request.edits))
}

/// `PROPTEST_CASES` asks for a longer search.
fn seeded(cases: u32) -> Config {
    let asked = std::env::var("PROPTEST_CASES").ok();
    Config {
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        cases: asked.map_or(cases, |number| number.parse().unwrap()),
        ..Config::default()
    }
}

//! Replies of real models, beside the blocks that Aider reads in them.

use std::path::Path;
use std::{env, fs};

use serde_json::{Value, json};

use super::read_without_files;
use crate::edit::{Action, Edit};

use crate::refusal::Refusal;

fn blocks_of(reply: &str) -> Result<Vec<Value>, Refusal> {
    let (_, edits) = read_without_files(reply, None)?;
    Ok(edits.iter().map(as_json).collect())
}

fn as_json(edit: &Edit) -> Value {
    let Action::Replace(block) = &edit.action else {
        panic!("{edit:?} is not a block");
    };
    json!({ "path": edit.path, "search": block.search, "replace": block.replace })
}

#[test]
#[ignore = "needs the test vectors"]
fn real_replies_parse_as_aider_parses_them() {
    let vectors = env::var("REPOBENCH_VECTORS").unwrap();
    let cases = fs::read_to_string(Path::new(&vectors).join("edits/real-replies.jsonl")).unwrap();
    let mut block_count = 0;
    let mut faults = Vec::new();
    for line in cases.lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        match blocks_of(case["reply"].as_str().unwrap()) {
            Ok(blocks) if Some(&blocks) == case["blocks"].as_array() => block_count += blocks.len(),
            wrong => faults.push(format!("{}: {:.200}", case["reply"], format!("{wrong:?}"))),
        }
    }
    assert_eq!(faults, Vec::<String>::new());
    assert_eq!(block_count, 611);
}

//! Properties of the engine across formats. The worked cases run through the binary, in `tests/`.

use std::collections::BTreeMap;
use std::fs;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use strum::VariantArray;

use super::disk::Root;
use super::engine::apply;
use super::formats::parse_reply;
use super::render::FileChange;
use super::*;

fn project(text: &str) -> BTreeMap<String, String> {
    BTreeMap::from([("src/a.txt".to_owned(), text.to_owned())])
}

/// Few distinct lines, so that twins are common, and some that look like a format's own markers.
fn text() -> impl Strategy<Value = String> {
    let lines = [
        "a = 1",
        "    a = 1",
        "\tb()",
        "}",
        "",
        "- item",
        "+ more",
        "<b>&amp;</b>",
        "```",
        "“q”",
        "c  ",
        "@@ x",
    ];
    prop::collection::vec(prop::sample::select(lines.to_vec()), 0..14)
        .prop_map(|lines| format!("top\n{}", join_lines(lines)))
}

fn config() -> ProptestConfig {
    ProptestConfig {
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        cases: 400,
        ..ProptestConfig::default()
    }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn a_rendered_reply_gives_the_intended_text(before in text(), after in text(), crlf: bool, extra in 0..3usize) {
        prop_assume!(before != after);
        let dress = |text: &str| if crlf { format!("\u{feff}{}", text.replace('\n', "\r\n")) } else { text.to_owned() };
        let (before, after) = (dress(&before), dress(&after));
        let mut change = FileChange::new("src/a.txt", &before, &after);
        change.anchor(extra);
        for &format in Format::VARIANTS {
            let reply = format.render(std::slice::from_ref(&change));
            let (_, edits) = parse_reply(&reply, Some(format)).map_err(|refusal| TestCaseError::fail(format!("{refusal}\n{reply}")))?;
            let patched = apply(&project(&before), &edits).map_err(|refusal| TestCaseError::fail(format!("{refusal}\n{reply}")))?;
            // Repeating lines that already stand there reads as an edit that was made before.
            if patched.edits.iter().all(|edit| edit.action != "already-applied") {
                prop_assert_eq!(patched.files["src/a.txt"].as_ref(), Some(&after), "{}", reply);
            }
            if format != Format::Whole {
                prop_assert_eq!(parse_reply(&reply, None).unwrap().0, format);
            }
        }
    }

    #[test]
    fn every_occurrence_is_found(
        lines in prop::collection::vec("[ab]", 0..30),
        wanted in prop::collection::vec("[ab]", 1..6),
    ) {
        let (text, quoted) = (join_lines(&lines), Vec::from_iter(wanted.iter().map(String::as_str)));
        let found: Vec<usize> = document::Document::read(&text).occurrences(&quoted, |a, b| a == b).collect();
        prop_assert_eq!(found, Vec::from_iter((0..lines.len()).filter(|&at| lines[at..].starts_with(&wanted))));
    }

    #[test]
    fn a_refusal_changes_no_byte(before in text(), after in text(), format in prop::sample::select(Format::VARIANTS)) {
        prop_assume!(before != after);
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("a.txt"), &before).unwrap();
        let reply = format.render(&[FileChange::new("a.txt", &before, &after), FileChange::new("../b.txt", "x\n", "y\n")]);
        let root = Root::open(folder.path()).unwrap();
        let outcome = parse_reply(&reply, Some(format)).and_then(|(_, edits)| root.plan(&edits)).and_then(|patched| root.write(&patched));
        prop_assert_eq!(outcome.unwrap_err().reason, Reason::OutsideRoot);
        prop_assert_eq!(fs::read_to_string(folder.path().join("a.txt")).unwrap(), before);
        prop_assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    fn a_cut_reply_is_refused_or_does_part_of_the_work_right(before in text(), after in text(), share in 0.0..1.0f64) {
        prop_assume!(before != after);
        for &format in Format::VARIANTS {
            let reply = format.render(&[FileChange::new("src/a.txt", &before, &after)]);
            let (_, all) = parse_reply(&reply, Some(format)).unwrap();
            let cut = &reply[..reply.floor_char_boundary((reply.len() as f64 * share) as usize)];
            // A diff cut inside its last line still has the right counts; only its fence tells.
            if let Ok((_, edits)) = parse_reply(cut, Some(format)) {
                prop_assert_eq!(&edits[..], &all[..edits.len()], "{}", cut);
            }
        }
    }
}

fn outcome(text: &str, reply: &str) -> Result<String, Reason> {
    let patched = parse_reply(reply, None).and_then(|(_, edits)| apply(&project(text), &edits));
    patched
        .map(|patched| patched.files["src/a.txt"].clone().unwrap())
        .map_err(|refusal| refusal.reason)
}

#[test]
fn a_file_of_identical_lines_is_edited_or_refused_like_any_other() {
    let block = |search: String| {
        format!("src/a.txt\n<<<<<<< SEARCH\n{search}=======\nz\n>>>>>>> REPLACE\n")
    };
    let (text, run) = ("x\n".repeat(20_000), "x\n".repeat(500));
    assert_eq!(
        outcome(&text, &block(format!("{run}  x\n"))),
        Err(Reason::Ambiguous)
    );
    assert_eq!(
        outcome(&format!("{text}x \n"), &block(format!("{run}x \n"))),
        Ok("x\n".repeat(19_500) + "z\n")
    );
    for new in [
        "x\nx\ny\n".repeat(7_000),
        "y\n".repeat(30_000),
        format!("y\n{text}y\n"),
    ] {
        assert_eq!(
            outcome(&text, &format!("src/a.txt\n```\n{new}```\n")).as_ref(),
            Ok(&new)
        );
    }
}

#[test]
fn a_line_of_endless_reasoning_tags_is_refused() {
    assert_eq!(
        outcome("x\n", &"</think>".repeat(50_000)),
        Err(Reason::Malformed)
    );
    assert_eq!(
        outcome("x\n", &"</think>\n".repeat(50_000)),
        Err(Reason::NoEdits)
    );
}

fn three_file_patch(root: &Root) -> Patched {
    let reply = "*** Begin Patch\n*** Update File: a.txt\n-one\n+uno\n*** Delete File: b.txt\n\
                 *** Add File: new/deep/c.txt\n+three\n*** Add File: z.txt\n+last\n*** End Patch\n";
    fs::write(root.folder().join("a.txt"), "one\n").unwrap();
    fs::write(root.folder().join("b.txt"), "two\n").unwrap();
    root.plan(&parse_reply(reply, None).unwrap().1).unwrap()
}

fn tree(root: &Root) -> Vec<(String, String)> {
    let entry = |entry: std::io::Result<fs::DirEntry>| {
        let entry = entry.unwrap();
        (
            entry.file_name().into_string().unwrap(),
            fs::read_to_string(entry.path()).unwrap_or_default(),
        )
    };
    fs::read_dir(root.folder())
        .unwrap()
        .map(entry)
        .collect::<BTreeMap<_, _>>()
        .into_iter()
        .collect()
}

#[test]
fn a_write_that_fails_half_way_is_rolled_back() {
    let folder = tempfile::tempdir().unwrap();
    let root = Root::open(folder.path()).unwrap();
    let patched = three_file_patch(&root);
    let before = tree(&root);
    let full_disk = |from: &std::path::Path, to: &std::path::Path| {
        if to.ends_with("z.txt") {
            assert_eq!(
                fs::read_to_string(root.folder().join("a.txt")).unwrap(),
                "uno\n"
            );
            return Err(std::io::ErrorKind::StorageFull.into());
        }
        fs::rename(from, to)
    };
    assert_eq!(
        root.write_with(&patched, full_disk).unwrap_err().reason,
        Reason::Unwritable
    );
    assert_eq!(tree(&root), before);
}

#[test]
fn a_file_that_changed_since_it_was_read_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let root = Root::open(folder.path()).unwrap();
    let patched = three_file_patch(&root);
    fs::write(root.folder().join("b.txt"), "typed meanwhile\n").unwrap();
    let before = tree(&root);
    assert!(
        root.write(&patched)
            .unwrap_err()
            .message
            .contains("`b.txt` changed after it was read")
    );
    assert_eq!(tree(&root), before);
}

#[test]
#[ignore = "needs the test vectors"]
fn real_replies_parse_as_aider_parses_them() {
    let path = std::path::PathBuf::from(std::env::var("REPOBENCH_VECTORS").unwrap())
        .join("edits/real-replies.jsonl");
    let (mut blocks, mut faults) = (0, Vec::new());
    for line in fs::read_to_string(path).unwrap().lines() {
        let case: serde_json::Value = serde_json::from_str(line).unwrap();
        let given = |edit: &Edit| match &edit.action {
            Action::Replace(block) => {
                serde_json::json!({ "path": edit.path, "search": block.search, "replace": block.replace })
            }
            other => panic!("{other:?}"),
        };
        let parsed = parse_reply(case["reply"].as_str().unwrap(), None)
            .map(|(_, edits)| Vec::from_iter(edits.iter().map(given)));
        blocks += parsed.as_ref().map_or(0, Vec::len);
        if parsed.as_ref().ok() != case["blocks"].as_array() {
            faults.push(format!("{}: {:.200}", case["reply"], format!("{parsed:?}")));
        }
    }
    assert_eq!((blocks, faults), (611, Vec::new()));
}

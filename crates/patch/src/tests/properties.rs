//! What holds for any two texts, in every format.

use std::collections::BTreeMap;
use std::fs;

use proptest::prelude::*;
use proptest::test_runner::TestCaseResult;
use strum::VariantArray;

use super::{read_without_files, seeded};
use crate::disk::root::Root;
use crate::document::Document;
use crate::file_change::FileChange;
use crate::formats::format::Format;

use crate::memory::apply;
use crate::refusal::Reason;
use crate::text::{BOM, borrowed_lines, join_lines};

const PATH: &str = "src/a.txt";

/// Few, so that twins are common, and some look like a format's own markers.
const LINES: &[&str] = &[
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

fn text() -> impl Strategy<Value = String> {
    prop::collection::vec(prop::sample::select(LINES), 0..14)
        .prop_map(|lines| format!("top\n{}", join_lines(lines)))
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn a_rendered_reply_gives_the_intended_text(
        before in text(),
        after in text(),
        is_from_windows: bool,
        extra_context in 0..3usize,
    ) {
        prop_assume!(before != after);
        if is_from_windows {
            check_round_trip(&as_on_windows(&before), &as_on_windows(&after), extra_context)?;
        } else {
            check_round_trip(&before, &after, extra_context)?;
        }
    }

    #[test]
    fn every_occurrence_is_found(
        lines in prop::collection::vec("[ab]", 0..30),
        wanted in prop::collection::vec("[ab]", 1..6),
    ) {
        check_occurrences(&borrowed_lines(&lines), &borrowed_lines(&wanted))?;
    }

    #[test]
    fn a_refusal_changes_no_byte(
        before in text(),
        after in text(),
        format in prop::sample::select(Format::VARIANTS),
    ) {
        prop_assume!(before != after);
        check_refusal_on_disk(&before, &after, format)?;
    }

    #[test]
    fn a_cut_reply_is_refused_or_does_part_of_the_work_right(
        before in text(),
        after in text(),
        share in 0.0..1.0f64,
    ) {
        prop_assume!(before != after);
        check_cut_reply(&before, &after, share)?;
    }
}

fn as_on_windows(text: &str) -> String {
    format!("{BOM}{}", text.replace('\n', "\r\n"))
}

fn check_round_trip(before: &str, after: &str, extra_context: usize) -> TestCaseResult {
    let files = BTreeMap::from([(PATH.to_owned(), before.to_owned())]);
    let mut change = FileChange::new(PATH, before, after);
    change.anchor(extra_context);
    for &format in Format::VARIANTS {
        let reply = format.render([&change]);
        let patched = apply(&files, &reply, Some(format))
            .map_err(|refusal| TestCaseError::fail(format!("{refusal}\n{reply}")))?;
        // Repeating lines that already stand there reads as an edit that was made before.
        if patched
            .edits
            .iter()
            .all(|edit| edit.action != "already-applied")
        {
            prop_assert_eq!(patched.files[PATH].as_deref(), Some(after), "{}", reply);
        }
        if format != Format::Whole {
            let (detected, _) = read_without_files(&reply, None).unwrap();
            prop_assert_eq!(detected, format);
        }
    }
    Ok(())
}

fn check_occurrences(lines: &[&str], wanted: &[&str]) -> TestCaseResult {
    let text = join_lines(lines);
    let document = Document::read(&text);
    let found: Vec<usize> = document.occurrences(wanted, |a, b| a == b).collect();
    let expected: Vec<usize> = (0..lines.len())
        .filter(|&at| lines[at..].starts_with(wanted))
        .collect();
    prop_assert_eq!(found, expected);
    Ok(())
}

fn check_refusal_on_disk(before: &str, after: &str, format: Format) -> TestCaseResult {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("a.txt");
    fs::write(&file, before).unwrap();
    let inside = FileChange::new("a.txt", before, after);
    let outside = FileChange::new("../b.txt", "x\n", "y\n");
    let reply = format.render([&inside, &outside]);

    let root = Root::open(folder.path()).unwrap();
    let refusal = root.apply(&reply, Some(format)).unwrap_err();
    prop_assert_eq!(refusal.reason, Reason::OutsideRoot);
    prop_assert_eq!(fs::read_to_string(&file).unwrap(), before);
    prop_assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    Ok(())
}

fn check_cut_reply(before: &str, after: &str, share: f64) -> TestCaseResult {
    let change = FileChange::new(PATH, before, after);
    for &format in Format::VARIANTS {
        let reply = format.render([&change]);
        let (_, all) = read_without_files(&reply, Some(format)).unwrap();
        let length = (reply.len() as f64 * share) as usize;
        let cut = &reply[..reply.floor_char_boundary(length)];
        // A diff cut inside its last line still has the right counts; only its fence tells.
        if let Ok((_, edits)) = read_without_files(cut, Some(format)) {
            prop_assert_eq!(&edits[..], &all[..edits.len()], "{}", cut);
        }
    }
    Ok(())
}

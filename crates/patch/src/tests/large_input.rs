//! Input on which a careless search would take quadratic time.

use std::collections::BTreeMap;

use crate::memory::apply;
use crate::refusal::Reason;

const PATH: &str = "src/a.txt";

fn outcome(text: &str, reply: &str) -> Result<String, Reason> {
    let files = BTreeMap::from([(PATH.to_owned(), text.to_owned())]);
    match apply(&files, reply, None) {
        Ok(patched) => Ok(patched.files[PATH].clone().unwrap()),
        Err(refusal) => Err(refusal.reason),
    }
}

fn reply_replacing(search: &str) -> String {
    format!("{PATH}\n<<<<<<< SEARCH\n{search}=======\nz\n>>>>>>> REPLACE\n")
}

#[test]
fn a_file_of_identical_lines_is_edited_or_refused_like_any_other() {
    let text = "x\n".repeat(20_000);
    let run = "x\n".repeat(500);

    let ambiguous = reply_replacing(&format!("{run}  x\n"));
    assert_eq!(outcome(&text, &ambiguous), Err(Reason::Ambiguous));

    let at_end = reply_replacing(&format!("{run}x \n"));
    let expected = "x\n".repeat(19_500) + "z\n";
    assert_eq!(outcome(&format!("{text}x \n"), &at_end), Ok(expected));

    for new in [
        "x\nx\ny\n".repeat(7_000),
        "y\n".repeat(30_000),
        format!("y\n{text}y\n"),
    ] {
        let whole = format!("{PATH}\n```\n{new}```\n");
        assert_eq!(outcome(&text, &whole), Ok(new));
    }
}

#[test]
fn a_line_of_endless_reasoning_tags_is_refused() {
    let on_one_line = "</think>".repeat(50_000);
    assert_eq!(outcome("x\n", &on_one_line), Err(Reason::Malformed));

    let on_many_lines = "</think>\n".repeat(50_000);
    assert_eq!(outcome("x\n", &on_many_lines), Err(Reason::NoEdits));
}

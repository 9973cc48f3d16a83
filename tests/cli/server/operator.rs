//! The operator's commands.

use serde_json::json;

use super::{Site, column, write_larger_repository};
use crate::scratch;

#[test]
fn a_mistyped_database_is_refused_or_said_to_be_new() {
    let dir = scratch();
    for command in [
        "token list",
        "token revoke a",
        "hide 01234567",
        "hide --list",
        "dataset list",
        "round list",
        "round open a --deadline 1d",
    ] {
        dir.fails(
            &format!("{command} --database typo.db"),
            1,
            "there is no database typo.db",
        );
    }
    let nameless = dir
        .command("token create --database typo.db")
        .arg("")
        .output()
        .unwrap();
    assert!(
        crate::texts(nameless, 1)
            .1
            .contains("a token's name must be")
    );
    assert!(!dir.path("typo.db").exists());

    dir.fails(
        "token create a --database postgres.db",
        0,
        "a new, empty one was made",
    );
    assert_eq!(dir.output("token create b --database postgres.db", 0).1, "");
    dir.write("other.db", "");
    dir.fails("token list --database other.db", 1, "holds no leaderboard");
}

#[test]
fn a_later_data_set_takes_no_uploads_and_each_can_be_listed_renamed_and_removed() {
    let site = Site::new();
    write_larger_repository(&site.dir);
    site.dir.ok("mine large --out rows.jsonl");
    site.says("register whole --data rows.jsonl --about Toys.", 0);
    let part = "--data rows.jsonl --setting cross_file_first,cross_file_random";
    site.expect(
        &format!("register a-part {part}"),
        0,
        "whole, which keeps ranking retrieval runs",
    );
    site.dir
        .ok("run retrieve --data rows.jsonl --retriever usage --out runs/a");
    site.dir
        .ok("run complete --data rows.jsonl --model cmd/m --command true --out runs/b");
    site.dir.ok(&format!(
        "run complete {part} --model cmd/m --command true --out runs/c"
    ));
    assert_eq!(
        column(&site.submit("runs"), "board"),
        ["retrieve-whole", "complete-whole", "complete-a-part"]
    );

    assert_eq!(column(&site.json("dataset list"), "rows"), [24, 16]);
    site.expect("dataset list", 0, "16, ranked on whole");
    assert!(
        site.page("/data/a-part")
            .contains(&format!("repobench run complete {part} --model"))
    );

    site.expect("dataset rename whole a-part", 1, "already");
    site.expect(
        "dataset rename nope x",
        1,
        "there is no data set named nope",
    );
    site.expect("dataset rename whole toys", 0, "whole is now toys");
    assert_eq!(
        column(&site.api("boards"), "board"),
        ["complete-a-part", "complete-toys", "retrieve-toys"]
    );
    assert!(site.page("/data/toys").contains("Toys."));
    assert_eq!(
        column(&site.submit("runs/a runs/b"), "duplicate"),
        [true, true]
    );

    site.expect("dataset remove toys", 1, "--with-runs");
    assert_eq!(site.submit("runs/b")[0]["board"], "complete-toys");
    site.says("dataset remove toys --with-runs", 0);
    assert_eq!(
        site.api("boards"),
        json!([{ "board": "complete-a-part", "models": 1 }])
    );
    assert_eq!(site.submit("runs/a")[0]["board"], "retrieve-a-part");
}

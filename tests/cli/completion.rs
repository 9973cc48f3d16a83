use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::mock::{Mock, Reply, chat};
use crate::{Scratch, lines, records, scratch};

/// Each cross-file row as "file:line setting gold@path".
fn golds(dir: &Scratch) -> BTreeSet<String> {
    let describe = |row: &Value| {
        let gold = &row["context"][row["gold_snippet_index"].as_u64()? as usize];
        Some(
            format!(
                "{}:{} {} {}@{}",
                row["file_path"], row["line"], row["setting"], gold["identifier"], gold["path"]
            )
            .replace('"', ""),
        )
    };
    records(&dir.ok("mine repo --per-file all"))
        .iter()
        .filter_map(describe)
        .collect()
}

fn set(rows: &[&str]) -> BTreeSet<String> {
    rows.iter().map(|row| (*row).to_owned()).collect()
}

/// As `tokenizer.json`.
pub fn write_tokenizer(dir: &Scratch) {
    let by_word = serde_json::json!({
        "pre_tokenizer": { "type": "Whitespace" },
        "model": { "type": "WordLevel", "vocab": { "?": 0 }, "unk_token": "?" },
    });
    dir.write("tokenizer.json", lines([&by_word]));
}

/// A repository whose `main.py` uses twelve helpers twice each.
pub fn write_repository(dir: &Scratch) {
    let names = || (0..12).map(|index| format!("helper_{index}"));
    dir.write(
        "repo/tools.py",
        names()
            .map(|name| format!("def {name}(value):\n    return value + len('{name}')\n\n"))
            .collect::<String>(),
    );
    let uses: String = names()
        .map(|name| format!("first_{name} = {name}(1)\nagain = {name}(2)\n"))
        .collect();
    dir.write(
        "repo/main.py",
        format!(
            "from tools import {}\n\n{uses}print(again)\n",
            Vec::from_iter(names()).join(", ")
        ),
    );
}

#[test]
fn the_first_use_of_an_import_is_mined_with_its_definition() {
    let dir = scratch();
    dir.write(
        "repo/helpers/formatting.py",
        "def to_title(text):\n    return text.title()\n",
    );
    dir.write(
        "repo/report.py",
        "\u{feff}from helpers.formatting import to_title\r\n\r\ndef heading(raw):\r\n    return to_title(raw)\r\n",
    );
    dir.write("repo/broken.py", "def (");
    dir.write("repo/.gitignore", "build/\n");
    dir.write("repo/build/copy.py", dir.read("repo/report.py"));
    let (rows, note) = dir.output("mine repo", 0);
    let rows = records(&rows);
    let row = rows
        .iter()
        .find(|row| row["setting"] == "cross_file_first")
        .unwrap();
    assert_eq!(
        (&row["next_line"], &row["line"], &row["level"]),
        (&json!("    return to_title(raw)"), &json!(4), &json!("2k"))
    );
    assert_eq!(
        row["context"],
        json!([{ "identifier": "to_title", "path": "helpers/formatting.py", "snippet": "def to_title(text):\n    return text.title()" }])
    );
    assert_eq!(
        (&row["all_code"], &row["import_statement"]),
        (
            &json!("\ndef heading(raw):\n"),
            &json!("from helpers.formatting import to_title")
        )
    );
    assert!(
        note.contains("1 skipped") && rows.iter().all(|row| row["file_path"] == "report.py"),
        "{note}"
    );
}

#[test]
fn python_imports_are_followed_and_shadows_comments_and_strings_are_not_uses() {
    let dir = scratch();
    dir.write(
        "repo/src/app/__init__.py",
        "from .core import Engine as Motor\nfrom .extra import *\n",
    );
    dir.write(
        "repo/src/app/core.py",
        "class Engine:\n    pass\n\nLIMIT = 3\n",
    );
    dir.write(
        "repo/src/app/extra.py",
        "__all__ = ['spare']\ndef spare(): pass\ndef hidden(): pass\n",
    );
    dir.write("repo/src/app/json.py", "def loads(): pass\n");
    let code = "import json\nimport app.core\nfrom app import Motor, spare as reserve\nfrom .. import core as c\n\
                a = Motor()\nb = reserve(1)\nd = app.core.LIMIT\ne = c.LIMIT + 1\nf = 'Motor'  # Motor\ng = json.loads(f)\n\
                def run(Motor):\n    return Motor(2)\nh = f.Motor\ni = dict(Motor=1)\nj = Motor(reserve)\n";
    dir.write("repo/src/app/sub/use.py", code);
    let expected = [
        "src/app/sub/use.py:5 cross_file_first Engine@src/app/core.py",
        "src/app/sub/use.py:6 cross_file_first spare@src/app/extra.py",
        "src/app/sub/use.py:7 cross_file_first LIMIT@src/app/core.py",
        "src/app/sub/use.py:8 cross_file_random LIMIT@src/app/core.py",
    ];
    assert_eq!(golds(&dir), set(&expected));
}

#[test]
fn java_packages_wildcards_and_static_imports_are_followed_across_roots() {
    let dir = scratch();
    dir.write(
        "repo/lib/src/a/Box.java",
        "package a;\npublic class Box {\n  public static int size(int x) { return x; }\n}\n",
    );
    dir.write(
        "repo/lib/src/a/List.java",
        "package a;\npublic class List {}\n",
    );
    dir.write("repo/app/src/b/Peer.java", "package b;\nclass Peer {}\n");
    let code = "package b;\nimport a.*;\nimport java.util.List;\nimport static a.Box.size;\nclass Main {\n  Box box;\n  Peer peer;\n  List<String> names; // Box\n  int n = size(2);\n  Object o = new Box();\n}\n";
    dir.write("repo/app/src/b/Main.java", code);
    let expected = [
        "app/src/b/Main.java:6 cross_file_first Box@lib/src/a/Box.java",
        "app/src/b/Main.java:7 cross_file_first Peer@app/src/b/Peer.java",
        "app/src/b/Main.java:9 cross_file_first size@lib/src/a/Box.java",
        "app/src/b/Main.java:10 cross_file_random Box@lib/src/a/Box.java",
    ];
    assert_eq!(golds(&dir), set(&expected));
}

#[test]
fn since_keeps_the_lines_that_git_dates_later() {
    let dir = scratch();
    write_repository(&dir);
    dir.fails("mine repo --since 2025-01-01", 1, "not in a git repository");
    let git = |line: &str| {
        assert!(
            std::process::Command::new("git")
                .current_dir(dir.path("repo"))
                .args(line.split(' '))
                .output()
                .unwrap()
                .status
                .success()
        )
    };
    git("init");
    for (date, line) in [("2020-01-01", ""), ("2025-06-01", "late = helper_3(9)\n")] {
        dir.write("repo/main.py", dir.read("repo/main.py") + line);
        git("add .");
        git(&format!(
            "-c user.name=test -c user.email=test@example.com -c commit.gpgsign=false commit -m change --date {date}T12:00:00Z"
        ));
    }
    let rows = records(&dir.ok("mine repo --since 2025-01-01 --per-file all"));
    assert_eq!(
        (rows.len(), &rows[0]["next_line"], &rows[0]["created_at"]),
        (
            1,
            &json!("late = helper_3(9)"),
            &json!("2025-06-01T12:00:00Z")
        )
    );
}

#[test]
fn rows_round_trip_through_parquet_and_predictions_through_score() {
    let dir = scratch();
    write_repository(&dir);
    dir.ok("mine repo --per-file all --out rows.parquet");
    dir.ok("mine repo --per-file all --out rows.jsonl");
    let mock = Mock::start(|_, _| chat("Here:\n```python\nagain = helper_0(2)\n```", "stop"));
    let run = dir.json(
        &format!(
            "run complete --data rows.parquet {} --out a --export predictions",
            mock.flags()
        ),
        0,
    );
    dir.ok(&format!(
        "run complete --data rows.jsonl {} --out b",
        mock.flags()
    ));
    assert!(dir.read("a/tasks.jsonl") == dir.read("b/tasks.jsonl"));
    assert_eq!(
        (&run["tasks"], &run["settings"]["cross_file_random"]["em"]),
        (&json!(25), &json!(8.33))
    );
    let scored = dir.json("score predictions", 0);
    ["em", "es", "codebleu"]
        .iter()
        .for_each(|metric| assert_eq!(scored[metric], run[metric]));
    assert_eq!(
        dir.json("run complete --data repo --model control/reference", 0)["em"],
        100.0
    );

    dir.ok("report a --export predictions");
    dir.fails(
        "run complete --data rows.jsonl --model control/empty --export predictions",
        1,
        "other predictions",
    );
    assert_eq!(dir.json("score predictions", 0), scored);
    dir.write("keep.py", "precious");
    dir.fails("mine repo --out keep.py", 2, ".jsonl");
    assert_eq!(dir.read("keep.py"), "precious");
}

#[test]
fn a_bad_row_is_named_by_file_and_line() {
    let dir = scratch();
    write_repository(&dir);
    let good = records(&dir.ok("mine repo"))
        .into_iter()
        .find(|row| row["setting"] != "in_file")
        .unwrap();
    let mut from_pandas = good.clone();
    from_pandas["gold_snippet_index"] = good["gold_snippet_index"].as_f64().into();
    for (column, value, cause) in [
        ("gold_snippet_index", json!(12), "gold_snippet_index is 12"),
        (
            "next_line",
            Value::Null,
            "the column `next_line` is missing",
        ),
    ] {
        let mut bad = good.clone();
        bad[column] = value;
        dir.write("rows.jsonl", lines([&from_pandas, &bad]));
        dir.fails(
            "run retrieve --data rows.jsonl --retriever bm25",
            1,
            &format!("rows.jsonl, line 2: {cause}"),
        );
    }
}

#[test]
fn retrievers_are_scored_by_setting_and_an_endpoint_can_embed() {
    let dir = scratch();
    write_repository(&dir);
    dir.ok("mine repo --per-file all --out rows.jsonl");
    // The line before a later use names its helper, so equal numbers make equal vectors.
    let mock = Mock::start(|request, _| {
        let embed = |text: &Value| {
            let number = text
                .as_str()
                .unwrap()
                .rsplit("helper_")
                .next()
                .unwrap()
                .split(|c: char| !c.is_ascii_digit())
                .next()
                .unwrap()
                .parse::<usize>();
            json!({ "embedding": Vec::from_iter((0..12).map(|axis| u8::from(number == Ok(axis)))) })
        };
        Reply::Json(
            200,
            json!({ "data": Vec::from_iter(request.body["input"].as_array().unwrap().iter().map(embed)) }).to_string(),
        )
    });
    let later = |flags: &str| {
        dir.json(
            &format!("run retrieve --data rows.jsonl --retriever {flags}"),
            0,
        )["subsets"][1]
            .clone()
    };
    let dense = later(&format!(
        "dense --encoder openai-compatible/e --base-url {}",
        mock.url
    ));
    assert_eq!(
        dense,
        json!({ "setting": "cross_file_random", "difficulty": "hard", "rows": 12, "acc@1": 100.0, "acc@3": 100.0, "acc@5": 100.0 })
    );
    assert!((6.0..11.0).contains(&later("random")["acc@1"].as_f64().unwrap()));
    // Before the last first use, one import is left that the file has not used.
    later("usage --out usage");
    let log = dir.log("usage");
    assert_eq!(
        log.iter()
            .find(|entry| entry["id"] == "python/cross_file_first/11")
            .unwrap()["verdict"]["passed"],
        true
    );
}

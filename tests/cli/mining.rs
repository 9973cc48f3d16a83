//! Which lines `mine` hides: by history, by path and by kind.

use std::process::Command;

use crate::{Scratch, records, scratch};

const TOOLS: &str = "def load(path):\n    return open(path).read()\n";

/// The hidden lines of the rows, without their indentation.
fn hidden(dir: &Scratch, flags: &str) -> Vec<String> {
    let rows = records(&dir.ok(&format!("mine repo --per-file all {flags}")));
    rows.iter()
        .map(|row| row["next_line"].as_str().unwrap().trim().to_owned())
        .collect()
}

fn git(dir: &Scratch, line: &str, day: &str) -> String {
    let time = format!("{day}T12:00:00Z");
    let output = Command::new("git")
        .args([
            "-c",
            "user.name=a",
            "-c",
            "user.email=a@example.com",
            "-c",
            "commit.gpgsign=false",
        ])
        .args(line.split(' '))
        .envs([("GIT_AUTHOR_DATE", &time), ("GIT_COMMITTER_DATE", &time)])
        .current_dir(dir.path("repo"))
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap().trim().to_owned()
}

/// Gives the commit's hash.
fn commit(dir: &Scratch, day: &str) -> String {
    for line in ["init", "add -A", "commit -m change"] {
        git(dir, line, day);
    }
    git(dir, "rev-parse HEAD", day)
}

fn function(name: &str) -> String {
    format!(
        "def read_{name}_settings(folder):\n    return load(folder + '/{name}/settings.json')\n\n"
    )
}

fn module(functions: &[&str]) -> String {
    format!(
        "from tools import load\n\n{}",
        String::from_iter(functions.iter().map(|name| function(name)))
    )
}

#[test]
fn moved_and_copied_code_is_not_new() {
    let dir = scratch();
    dir.write("repo/tools.py", TOOLS);
    dir.write("repo/big.py", module(&["staying", "moving"]));
    dir.write("repo/untouched.py", module(&["borrowed"]));
    let old = commit(&dir, "2014-01-01");
    dir.write("repo/big.py", module(&["staying"]));
    dir.write("repo/split.py", module(&["moving"]));
    commit(&dir, "2026-06-02");
    dir.write(
        "repo/split.py",
        module(&["moving", "borrowed"]) + "answer = load(__file__).upper()\n",
    );
    let new = commit(&dir, "2026-06-03");
    assert_eq!(
        hidden(&dir, "--since 2026-06-01"),
        ["answer = load(__file__).upper()"]
    );
    for row in records(&dir.ok("mine repo --history --per-file all")) {
        let is_new = row["next_line"].as_str().unwrap().starts_with("answer");
        assert_eq!(
            row["commit"],
            if is_new { new.as_str() } else { old.as_str() },
            "{row}"
        );
    }
}

#[test]
fn a_commit_that_only_reformats_wrote_nothing() {
    let dir = scratch();
    dir.write("repo/tools.py", TOOLS);
    dir.write("repo/app.py", module(&["first"]));
    commit(&dir, "2014-01-01");
    dir.write("repo/app.py", module(&["first"]).replace('\'', "\""));
    let lint = commit(&dir, "2026-06-02");
    assert_eq!(hidden(&dir, "--since 2026-06-01").len(), 1);
    let unknown = "1".repeat(40);
    dir.write(
        "repo/.git-blame-ignore-revs",
        format!(
            "\u{feff}# lint\r\n\r\n{} # quotes\r\n{unknown}\r\n",
            lint.to_uppercase()
        ),
    );
    git(&dir, "config blame.ignoreRevsFile missing", "2026-06-02");
    assert_eq!(hidden(&dir, "--since 2026-06-01").len(), 0);
    assert_eq!(hidden(&dir, "--since 2014-01-01").len(), 2);
    dir.write("repo/.git-blame-ignore-revs", "\nthe lint commit\n");
    dir.fails(
        "mine repo --since 2026-06-01",
        1,
        ".git-blame-ignore-revs, line 2",
    );
}

#[test]
fn a_commit_gives_no_more_rows_than_its_cap() {
    let dir = scratch();
    dir.write("repo/tools.py", TOOLS);
    for file in 0..12 {
        dir.write(
            &format!("repo/m{file}.py"),
            format!("from tools import load\nv{file} = load({file})\n"),
        );
    }
    commit(&dir, "2026-01-01");
    dir.write("repo/late.py", "from tools import load\nlate = load(0.5)\n");
    commit(&dir, "2026-01-02");
    let draws = [0, 1].map(|seed| hidden(&dir, &format!("--per-commit 3 --seed {seed}")));
    assert!(
        draws
            .iter()
            .all(|lines| lines.len() == 4 && lines[0].starts_with("late"))
            && draws[0] != draws[1]
    );
    assert_eq!(hidden(&dir, "--sensible --history").len(), 11);
}

#[test]
fn filters_leave_out_paths_tests_and_kinds_of_line() {
    let dir = scratch();
    dir.write("repo/tools.py", TOOLS);
    dir.write(
        "repo/tests/check.py",
        "from tools import load\nassert load(1)\n",
    );
    dir.write(
        "repo/app/main.py",
        "from tools import load\ndef start(name):\n    first_value = load(name, 1)\n    first_value = load(name, 2)\n    \
         later = [\n        name,\n    ]\n    print(later)\n    print(later)\n",
    );
    dir.write("repo/lib.rs", "mod a;\nfn b() {\n    a::c(1);\n}\n#[cfg(test)]\nmod t {\n    const D: u8 =\n        crate::a::c(2);\n}\n");
    dir.write("repo/a.rs", "pub fn c() {}\n");
    let all = hidden(&dir, "");
    let left_out = |flags: &str| {
        let kept = hidden(&dir, flags);
        Vec::from_iter(
            all.iter()
                .filter(|line| !kept.contains(line))
                .map(String::as_str),
        )
        .join(" | ")
    };
    assert_eq!(
        left_out("--skip tests"),
        "mod t { | const D: u8 = | crate::a::c(2); | assert load(1)"
    );
    assert_eq!(
        left_out("--skip repeats"),
        "first_value = load(name, 2) | print(later)"
    );
    assert_eq!(
        left_out("--skip new-names --exclude *.rs --exclude ./tests"),
        left_out("--include app/ --skip new-names")
    );
    assert_eq!(left_out("--skip stubs"), "later = [ | const D: u8 =");
    assert_eq!(
        hidden(&dir, "--sensible"),
        ["first_value = load(name, 1)", "a::c(1);"]
    );
    assert_eq!(hidden(&dir, "--sensible --language Rust,go"), ["a::c(1);"]);
    assert_eq!(hidden(&dir, "--include tests"), ["assert load(1)"]);
    dir.fails("mine repo --include nothing", 1, "that the filters keep");
    dir.fails(
        "mine repo --language swift",
        2,
        "python, java, typescript, go or rust",
    );
}

#[test]
fn new_syntax_is_mined_and_a_namespace_package_hides_no_library() {
    let dir = scratch();
    dir.write(
        "repo/a/Price.java",
        "package a;\npublic class Price { public record Tag(int n) {} }\n",
    );
    dir.write(
        "repo/b/Till.java",
        "package b;\nimport module java.base;\nimport a.Price;\nclass Till {\n  boolean is(Object o) {\n    \
         return o instanceof Price.Tag(int n);\n  }\n}\n",
    );
    dir.write("repo/pkg/json.py", "def dumps(x):\n    pass\n");
    dir.write("repo/pkg/base.py", "LIMIT = 3\n");
    dir.write("repo/pkg/view.py", "from .base import LIMIT\nfrom json import dumps\nclass Box[T = int]:\n    a = dumps(1)\n    b = LIMIT\n");
    let rows = records(&dir.ok("mine repo --per-file all"));
    let crossing = rows.iter().filter(|row| row["setting"] != "in_file");
    let lines = Vec::from_iter(crossing.map(|row| row["next_line"].as_str().unwrap().trim()));
    assert_eq!(
        lines,
        ["return o instanceof Price.Tag(int n);", "b = LIMIT"]
    );
}

#[test]
fn a_manifest_that_cannot_be_read_is_named() {
    for (source, code, manifest, text) in [
        ("a.ts", "export const a = 1;\n", "tsconfig.json", "{ paths"),
        ("a.go", "package a\n", "go.mod", "go 1.21\n"),
        ("src/lib.rs", "fn a() {}\n", "Cargo.toml", "[package"),
        ("src/lib.rs", "fn a() {}\n", "Cargo.toml", "[package]\n"),
    ] {
        let dir = scratch();
        dir.write(&format!("repo/{source}"), code);
        dir.write(&format!("repo/{manifest}"), text);
        dir.fails("mine repo", 1, &format!("not parsable): {manifest}"));
    }
}

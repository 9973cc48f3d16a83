use std::collections::BTreeMap;
use std::path::Path;

use serde_json::{Value, json};

use crate::{fixture, records, scratch};

fn tree(root: &Path) -> BTreeMap<String, Value> {
    let files = ignore::WalkBuilder::new(root)
        .standard_filters(false)
        .build()
        .flatten()
        .filter(|entry| entry.path().is_file());
    let entry = |entry: ignore::DirEntry| {
        (
            entry
                .path()
                .strip_prefix(root)
                .unwrap()
                .to_str()
                .unwrap()
                .to_owned(),
            std::fs::read_to_string(entry.path()).unwrap().into(),
        )
    };
    files.map(entry).collect()
}

/// A case has `files`, a `reply`, and either `expect` (every file afterwards) or `refuse` (a reason).
#[test]
fn every_case_holds_with_its_format_named_or_detected() {
    let cases = ["edit-cases.jsonl", "more-edit-cases.jsonl"]
        .map(|name| records(&std::fs::read_to_string(fixture(name)).unwrap()))
        .concat();
    assert!(cases.len() >= 100);
    let mut faults = Vec::new();
    for case in &cases {
        for flag in [
            format!("--format {}", case["format"].as_str().unwrap()),
            String::new(),
        ] {
            let dir = scratch();
            case["files"]
                .as_object()
                .unwrap()
                .iter()
                .for_each(|(path, text)| {
                    dir.write(&format!("root/{path}"), text.as_str().unwrap())
                });
            dir.write("reply.txt", case["reply"].as_str().unwrap());
            let output = dir
                .command(&format!("apply reply.txt --root root --json {flag}"))
                .output()
                .unwrap();
            let result: Value = serde_json::from_slice(&output.stdout).unwrap();
            let wanted = case
                .get("expect")
                .unwrap_or(&case["files"])
                .as_object()
                .unwrap();
            let wanted: BTreeMap<String, Value> = wanted
                .clone()
                .into_iter()
                .filter(|(_, text)| !text.is_null())
                .collect();
            let found = tree(&dir.path("root"));
            if result["reason"] != case["refuse"]
                || found != wanted
                || output.status.success() != case["refuse"].is_null()
                || tree(&dir.path("")).len() != found.len() + 1
            {
                faults.push(format!(
                    "{} {flag}: {} {} {found:?}",
                    case["id"], result["reason"], result["message"]
                ));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

fn replacing(path: &str, search: &str, replace: &str) -> String {
    json!([{ "path": path, "search": search, "replace": replace }]).to_string()
}

#[test]
fn a_refusal_shows_the_closest_text_or_the_rivals() {
    let dir = scratch();
    dir.write("a.py", "x = 1\ny = 2\nx = 1\ntotal = price * 3\n");
    dir.write(
        "near.json",
        replacing("a.py", "total = price * 4", "total = 0"),
    );
    dir.write("twice.json", replacing("a.py", "x = 1", "x = 5"));
    dir.fails("apply near.json", 1, "4 | total = price * 3");
    dir.fails("apply twice.json", 1, "lines 1, 3");
}

#[test]
fn a_dry_run_shows_the_diff_and_a_broken_result_is_warned_of() {
    let dir = scratch();
    dir.write("a.py", "def f():\n    return g(1)\n");
    dir.write("reply", replacing("a.py", "g(1)", "g(1"));
    let (diff, warning) = dir.output("apply reply --dry-run", 0);
    assert!(
        diff.contains("-    return g(1)\n+    return g(1\n")
            && warning.contains("a.py parsed before"),
        "{diff}{warning}"
    );
    assert_eq!(dir.read("a.py"), "def f():\n    return g(1)\n");
    assert_eq!(
        dir.json("apply reply", 0)["edits"],
        json!([{ "file": "a.py", "action": "modify", "lines": [2, 2], "match": "fragment" }])
    );
}

#[cfg(unix)]
#[test]
fn links_git_and_other_encodings_are_left_alone_and_modes_are_kept() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let dir = scratch();
    for path in ["outside/secret", "root/.git/config", "root/run.sh"] {
        dir.write(path, "old\n");
    }
    dir.write("root/latin.txt", b"old\ncaf\xe9\n");
    for (target, link) in [
        ("outside", "root/away"),
        ("root/.git", "root/meta"),
        ("outside/absent", "root/dangling"),
    ] {
        symlink(dir.path(target), dir.path(link)).unwrap();
    }
    let absolute = dir.path("outside/secret").display().to_string();
    for (path, search) in [
        ("away/secret", "old"),
        ("away/new", ""),
        ("dangling", ""),
        ("meta/config", "old"),
        (".GIT/hooks/x", ""),
        (&absolute, "old"),
    ] {
        dir.write("reply", replacing(path, search, "new"));
        assert_eq!(
            dir.json("apply reply --root root", 1)["reason"],
            "outside-root",
            "{path}"
        );
    }
    assert_eq!(
        (
            tree(&dir.path("outside")).len(),
            dir.read("outside/secret"),
            dir.read("root/.git/config")
        ),
        (1, "old\n".into(), "old\n".into())
    );
    dir.write("reply", replacing("latin.txt", "old", "new"));
    dir.fails("apply reply --root root", 1, "`latin.txt` is not UTF-8");

    std::fs::set_permissions(dir.path("root/run.sh"), PermissionsExt::from_mode(0o751)).unwrap();
    dir.write("reply", "*** Begin Patch\n*** Update File: run.sh\n*** Move to: bin/go.sh\n-old\n+new\n*** End Patch\n");
    dir.ok("apply reply --root root");
    assert_eq!(
        dir.path("root/bin/go.sh")
            .metadata()
            .unwrap()
            .permissions()
            .mode()
            & 0o777,
        0o751
    );
}

#[test]
fn replies_past_the_limits_are_refused_by_name() {
    let dir = scratch();
    dir.write("huge", "x".repeat(17 << 20));
    dir.write(
        "many",
        "a.txt\n<<<<<<< SEARCH\na\n=======\nb\n>>>>>>> REPLACE\n".repeat(10_001),
    );
    dir.fails("apply huge", 1, "16 MiB");
    dir.fails("apply many", 1, "10000 edits");
}

#[test]
fn pack_leaves_out_ignored_and_binary_files() {
    let dir = scratch();
    dir.write(".gitignore", "*.log\n");
    dir.write("src/deep/a.md", "```\ncode\n```\n");
    dir.write("src/b.log", "secret");
    dir.write("src/c.png", b"\x89PNG\0");
    let (prompt, note) = dir.output("pack src --format udiff", 0);
    assert!(
        prompt.contains("src/\n  deep/\n    a.md\n")
            && prompt.contains("## src/deep/a.md\n````\n```\ncode")
            && prompt.contains("unified diff")
    );
    assert!(
        !prompt.contains("secret") && note.contains("c.png") && note.contains("tokens"),
        "{note}"
    );
}

#[test]
fn pack_withholds_keys_unless_named_and_leaves_out_its_own_prompts() {
    let dir = scratch();
    dir.write(".env", "TOKEN=hunter2\n");
    dir.write(".env.example", "TOKEN=yours\n");
    let (prompt, note) = dir.output("pack .", 0);
    assert!(
        !prompt.contains("hunter2") && prompt.contains("yours") && note.contains("keys"),
        "{note}"
    );
    dir.write("prompt.md", &prompt);
    assert_eq!(dir.ok("pack ."), prompt);
    assert!(dir.ok("pack . .env").contains("hunter2"));
}

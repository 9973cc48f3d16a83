use std::collections::BTreeMap;
use std::path::Path;
use std::process::Stdio;

use serde_json::json;

use crate::scratch;

/// The text of every file below the folder.
pub fn tree(root: &Path) -> BTreeMap<String, String> {
    let mut files = BTreeMap::new();
    let walk = ignore::WalkBuilder::new(root)
        .standard_filters(false)
        .build();
    for entry in walk.flatten().filter(|entry| entry.path().is_file()) {
        let name = entry.path().strip_prefix(root).unwrap().to_str().unwrap();
        files.insert(
            name.to_owned(),
            std::fs::read_to_string(entry.path()).unwrap(),
        );
    }
    files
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

#[test]
fn pack_leaves_out_what_a_pattern_matches() {
    let dir = scratch();
    for path in [
        "src/kept.py",
        "src/kept_test.py",
        "docs/deep/page.md",
        "src/docs/inner.md",
    ] {
        dir.write(path, "text\n");
    }
    let prompt = dir.ok("pack . --exclude *_test.py --exclude ./docs");
    let files = Vec::from_iter(prompt.lines().filter_map(|line| line.strip_prefix("## ")));
    assert_eq!(files, ["src/docs/inner.md", "src/kept.py"]);
    dir.fails("pack . --exclude [oops", 1, "[oops");
}

#[test]
fn undo_takes_back_the_last_apply_and_shows_it_first() {
    let dir = scratch();
    dir.write("a.py", "x = 1\n");
    dir.write("reply", replacing("a.py", "x = 1", "x = 2"));
    dir.ok("apply reply");

    assert!(
        dir.ok("apply --undo --dry-run")
            .ends_with("-x = 2\n+x = 1\n")
    );
    assert_eq!(dir.read("a.py"), "x = 2\n");
    assert_eq!(dir.json("apply --undo", 0)["applied"], true);
    assert_eq!(dir.read("a.py"), "x = 1\n");
    dir.fails("apply --undo", 1, "no apply to undo");
    dir.fails("apply reply --undo", 2, "cannot be used with");
}

#[test]
fn code_that_is_taken_for_an_example_is_warned_of() {
    let dir = scratch();
    dir.write("a.py", "def f():\n    return 1\n");
    let edit = replacing("a.py", "return 1", "return 2");
    dir.write(
        "reply",
        format!("{edit}\nTry:\n```python\nprint(f())\n```\n"),
    );
    let (_, warning) = dir.output("apply reply", 0);
    assert!(warning.contains("line 3 of the reply"), "{warning}");
}

#[test]
fn processes_that_apply_at_once_all_have_their_edit_made() {
    let dir = scratch();
    let text: String = (0..8).map(|number| format!("v{number} = 0\n")).collect();
    dir.write("root/a.py", &text);
    let mut children = Vec::new();
    for number in 0..8 {
        let reply = replacing("a.py", &format!("v{number} = 0"), &format!("v{number} = 1"));
        dir.write(&format!("reply{number}"), reply);
        let mut command = dir.command(&format!("apply reply{number} --root root"));
        children.push(
            command
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .spawn()
                .unwrap(),
        );
    }
    for mut child in children {
        assert!(child.wait().unwrap().success());
    }
    assert_eq!(dir.read("root/a.py"), text.replace("= 0", "= 1"));
}

#[test]
fn files_in_memory_take_no_modes_or_links() {
    for mode in ["100755", "120000"] {
        let header = format!("diff --git a/new b/new\nnew file mode {mode}\n");
        let diff = header + "--- /dev/null\n+++ b/new\n@@ -0,0 +1 @@\n+text\n";
        let refusal = repobench::apply(&BTreeMap::new(), &diff, None).unwrap_err();
        assert!(refusal.message.contains("only text"), "{refusal}");
    }
}

#[cfg(unix)]
#[test]
fn a_diff_makes_no_link_that_leads_out_of_the_project() {
    let dir = scratch();
    dir.write("root/a.txt", "a\n");
    for target in ["/etc", "../reply", "sub/../../reply", ".git/hooks"] {
        let header = "diff --git a/l b/l\nnew file mode 120000\n--- /dev/null\n+++ b/l\n";
        let hunk = format!("@@ -0,0 +1 @@\n+{target}\n\\ No newline at end of file\n");
        dir.write("reply", header.to_owned() + &hunk);
        assert_eq!(
            dir.json("apply reply --root root", 1)["reason"],
            "outside-root",
            "{target}"
        );
    }
}

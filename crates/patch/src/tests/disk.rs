//! A folder gets all of a reply or none of it.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::path::Path;
use std::{fs, io};

use tempfile::TempDir;

use crate::disk::root::Root;
use crate::disk::transaction::Transaction;
use crate::refusal::Reason;

const REPLY: &str = "\
*** Begin Patch
*** Update File: a.txt
-one
+uno
*** Delete File: b.txt
*** Add File: new/deep/c.txt
+three
*** Add File: z.txt
+last
*** End Patch
";

fn project() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.txt"), "one\n").unwrap();
    fs::write(folder.path().join("b.txt"), "two\n").unwrap();
    folder
}

/// The text of each entry at the top of the folder, which is empty for a folder.
fn entries(root: &Root) -> BTreeMap<String, String> {
    let mut entries = BTreeMap::new();
    for entry in fs::read_dir(root.folder()).unwrap() {
        let entry = entry.unwrap();
        let name = entry.file_name().into_string().unwrap();
        entries.insert(name, fs::read_to_string(entry.path()).unwrap_or_default());
    }
    entries
}

#[test]
fn a_plan_writes_nothing_and_apply_writes_it_all() {
    let folder = project();
    let root = Root::open(folder.path()).unwrap();
    let before = entries(&root);

    let planned = root.plan_reply(REPLY, None).unwrap();
    assert_eq!(entries(&root), before);

    let applied = root.apply(REPLY, None).unwrap();
    let after = entries(&root);
    assert_eq!(applied.diff(), planned.diff());
    assert_eq!(Vec::from_iter(after.keys()), ["a.txt", "new", "z.txt"]);
    assert_eq!(after["a.txt"], "uno\n");
}

/// Fails on the last file, once the first has been changed.
fn rename_until_disk_is_full(from: &Path, to: &Path) -> io::Result<()> {
    if to.ends_with("z.txt") {
        assert_eq!(fs::read_to_string(to.with_file_name("a.txt"))?, "uno\n");
        return Err(io::ErrorKind::StorageFull.into());
    }
    fs::rename(from, to)
}

#[test]
fn a_write_that_fails_half_way_is_rolled_back() {
    let folder = project();
    let root = Root::open(folder.path()).unwrap();
    let patched = root.plan_reply(REPLY, None).unwrap();
    let before = entries(&root);

    let outcome = Transaction::new(root.folder(), &patched)
        .unwrap()
        .run(rename_until_disk_is_full);
    assert_eq!(outcome.unwrap_err().reason, Reason::Unwritable);
    assert_eq!(entries(&root), before);
}

#[test]
fn a_file_that_changed_since_it_was_read_is_refused() {
    let folder = project();
    let root = Root::open(folder.path()).unwrap();
    let patched = root.plan_reply(REPLY, None).unwrap();
    fs::write(root.folder().join("b.txt"), "typed meanwhile\n").unwrap();
    let before = entries(&root);

    let refusal = root.write(&patched).unwrap_err();
    assert!(
        refusal
            .message
            .contains("`b.txt` changed after it was read")
    );
    assert_eq!(entries(&root), before);
}

/// Stops dead after this many renames, as a killed process does: nothing is cleaned up.
fn write_until_killed(root: &Root, renames: usize) {
    let patched = root.plan_reply(REPLY, None).unwrap();
    let done = Cell::new(0);
    let rename = |from: &Path, to: &Path| {
        if done.get() < renames {
            fs::rename(from, to)?;
            done.set(done.get() + 1);
        }
        if done.get() == renames {
            resume_unwind(Box::new("killed"));
        }
        Ok(())
    };
    let transaction = Transaction::new(root.folder(), &patched).unwrap();
    assert!(catch_unwind(AssertUnwindSafe(|| transaction.run(rename))).is_err());
}

#[test]
fn the_next_command_rolls_back_after_a_kill_at_any_rename() {
    for renames in 0..=4 {
        let folder = project();
        let root = Root::open(folder.path()).unwrap();
        let before = entries(&root);
        write_until_killed(&root, renames);
        assert_ne!(entries(&root), before);

        let root = Root::open(folder.path()).unwrap();
        assert_eq!(entries(&root), before, "after {renames} renames");
    }
}

#[test]
fn a_file_that_is_edited_after_a_kill_keeps_both_its_texts() {
    let folder = project();
    let root = Root::open(folder.path()).unwrap();
    write_until_killed(&root, 3);
    fs::write(folder.path().join("a.txt"), "typed meanwhile\n").unwrap();

    let error = Root::open(folder.path()).err().unwrap().to_string();
    assert!(error.contains("a.txt, which has changed since"), "{error}");
    let texts = Vec::from_iter(entries(&root).into_values());
    assert_eq!(texts, ["one\n", "typed meanwhile\n", "two\n"]);
    assert!(Root::open(folder.path()).is_ok());
}

#[test]
fn a_planted_journal_reaches_nothing_outside_the_root() {
    let outer = tempfile::tempdir().unwrap();
    let inner = outer.path().join("inner");
    fs::create_dir(&inner).unwrap();
    fs::write(outer.path().join(".repobench-1-0.old"), "planted\n").unwrap();
    let swap = r#"{"path":"../made","levels_up":0,"had_file":true,"new":null}"#;
    let journal =
        format!(r#"{{"token":1,"swaps":[{swap}],"new_folders":[],"removes_empty_folders":false}}"#);
    fs::write(inner.join(".repobench-journal"), journal + "\nswapping\n").unwrap();

    assert!(Root::open(&inner).is_err());
    assert!(!outer.path().join("made").exists());
    assert!(outer.path().join(".repobench-1-0.old").exists());
}

#[cfg(unix)]
#[test]
fn deleting_a_link_leaves_its_target_however_the_path_is_spelled() {
    for path in ["s/l", "s\\l", "x/../s/l", "./s//l/", "alias/l"] {
        let folder = project();
        fs::create_dir(folder.path().join("s")).unwrap();
        std::os::unix::fs::symlink("../a.txt", folder.path().join("s/l")).unwrap();
        std::os::unix::fs::symlink("s", folder.path().join("alias")).unwrap();
        let root = Root::open(folder.path()).unwrap();

        let reply = format!("*** Begin Patch\n*** Delete File: {path}\n*** End Patch\n");
        root.apply(&reply, None).unwrap();
        assert_eq!(entries(&root)["a.txt"], "one\n", "{path}");
        assert!(!folder.path().join("s/l").is_symlink(), "{path}");
    }
}

fn raise(folder: &Path, path: &str, number: usize) {
    let reply =
        format!(r#"{{"path":"{path}","search":"v{number} = 0","replace":"v{number} = 1"}}"#);
    Root::open(folder).unwrap().apply(&reply, None).unwrap();
}

#[test]
fn writers_at_once_lose_no_edit_even_from_nested_roots() {
    let folder = tempfile::tempdir().unwrap();
    let (outer, inner) = (folder.path(), &folder.path().join("sub"));
    fs::create_dir(inner).unwrap();
    let text: String = (0..200).map(|number| format!("v{number} = 0\n")).collect();
    fs::write(inner.join("a.py"), &text).unwrap();

    std::thread::scope(|scope| {
        for first in [0, 100] {
            scope.spawn(move || (first..first + 50).for_each(|at| raise(outer, "sub/a.py", at)));
            scope.spawn(move || (first + 50..first + 100).for_each(|at| raise(inner, "a.py", at)));
        }
    });
    let after = fs::read_to_string(inner.join("a.py")).unwrap();
    assert_eq!(after, text.replace("= 0", "= 1"));
}

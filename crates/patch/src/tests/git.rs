//! Real git writes the diff between two random trees. The outcome must be git's own tree, or a
//! refusal that changes nothing.

#![cfg(unix)]

use std::cell::Cell;
use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;
use std::process::Command;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{TestCaseResult, TestRunner};

use super::seeded;
use crate::disk::root::Root;
use crate::disk::undo::UndoRecords;
use crate::mode::Mode;

/// Some are a file in one tree and a folder in the other.
const PATHS: &[&str] = &[
    "a.py",
    "a.py.orig",
    "a/b.py",
    "b/a.py",
    "d",
    "d/d",
    "d/d/x.md",
    "d/e.txt",
    "menü.txt",
    "my notes (old).txt",
    "x b/y - z.rs",
    "say \"hi\".txt",
    " padded ",
    "-dash",
    "dev/null",
    "日本/語.go",
    "log 2024-01-01.txt",
];
const LINK_TARGETS: &[&str] = &["a.py", "d", "./d/e.txt", "missing", "my notes (old).txt"];

/// Many look like the markers of a diff or of another format.
const LINES: &[&str] = &[
    "def first(value):",
    "    return compute(value, 1)",
    "    return compute(value, 2)",
    "total = first(3) + second(4)",
    "}",
    "",
    "  ",
    "\tindented by a tab  ",
    "-- a/a.py",
    "++ b/a.py",
    "- ",
    "@@ -1 +1 @@",
    "diff --git a/d b/d",
    "```",
    "<think>",
    "done.</think>",
    "<<<<<<< SEARCH",
    "=======",
    "*** Begin Patch",
    "# ... rest unchanged ...",
    "\\ No newline at end of file",
    "“quoted” &amp; \u{c}",
    "lone\rreturn",
];

/// Each has git write the diff from `HEAD~` to `HEAD`.
const COMMANDS: &[&str] = &[
    "diff -M HEAD~ HEAD",
    "diff --no-renames -U0 HEAD~ HEAD",
    "diff -C -C -U1 --full-index --binary HEAD~ HEAD",
    "diff -M -B -D --no-prefix --stat -p HEAD~ HEAD",
    "-c core.quotePath=false -c diff.suppressBlankEmpty show -M30 -W",
    "diff -M -R HEAD HEAD~",
    "format-patch -1 -M --stdout",
];
const MESSAGE: &str = "Tidy\n\nIn `a.py`, it was:\n\n```\n-old\n+new\n```\n@@ -1 +1 @@\n";

#[derive(Debug, Clone, PartialEq)]
struct Entry {
    text: String,
    mode: Mode,
}

type Tree = BTreeMap<String, Entry>;

#[derive(Debug, Clone)]
enum Change {
    Put(&'static str, Entry),
    Delete(Index),
    Move(Index, &'static str),
    Copy(Index, &'static str),
    Swap(Index, Index),
    FlipMode(Index),
    FlipLineEnds(Index),
    FlipLastNewline(Index),
    Splice(Index, Index, usize, Vec<&'static str>),
}

fn entry() -> impl Strategy<Value = Entry> {
    let lines = prop::collection::vec(select(LINES), 0..14);
    let line_end = select(&["\n", "\n", "\n", "\r\n"][..]);
    let start = select(&["", "", "", "", "\u{feff}"][..]);
    let mode = select(&[Mode::Plain, Mode::Plain, Mode::Executable][..]);
    let file = (start, lines, line_end, mode).prop_map(|(start, lines, end, mode)| {
        let text = lines
            .iter()
            .fold(start.to_owned(), |text, line| text + line + end);
        Entry { text, mode }
    });
    let link = select(LINK_TARGETS).prop_map(|target| Entry {
        text: target.to_owned(),
        mode: Mode::Link,
    });
    prop_oneof![5 => file, 1 => link]
}

fn change() -> impl Strategy<Value = Change> {
    let file = any::<Index>;
    let lines = prop::collection::vec(select(LINES), 0..3);
    prop_oneof![
        2 => (select(PATHS), entry()).prop_map(|(path, entry)| Change::Put(path, entry)),
        1 => file().prop_map(Change::Delete),
        2 => (file(), select(PATHS)).prop_map(|(from, to)| Change::Move(from, to)),
        1 => (file(), select(PATHS)).prop_map(|(from, to)| Change::Copy(from, to)),
        1 => (file(), file()).prop_map(|(a, b)| Change::Swap(a, b)),
        1 => file().prop_map(Change::FlipMode),
        1 => file().prop_map(Change::FlipLineEnds),
        1 => file().prop_map(Change::FlipLastNewline),
        6 => (file(), file(), 0..3usize, lines).prop_map(|(a, b, c, d)| Change::Splice(a, b, c, d)),
    ]
}

/// Makes room first, for a path cannot be both a file and a folder.
fn put(tree: &mut Tree, path: &str, entry: Entry) {
    let holds = |folder: &str, file: &str| file.starts_with(&format!("{folder}/"));
    tree.retain(|other, _| !holds(other, path) && !holds(path, other));
    tree.insert(path.to_owned(), entry);
}

fn make(change: Change, tree: &mut Tree) {
    let paths: Vec<String> = tree.keys().cloned().collect();
    let path = |index: Index| index.get(&paths).as_str();
    let mut edit = |index, edit: &dyn Fn(&mut Entry)| {
        let file = tree
            .get_mut(path(index))
            .filter(|file| file.mode != Mode::Link);
        file.map(edit);
    };
    match change {
        Change::Put(path, entry) => put(tree, path, entry),
        _ if paths.is_empty() => {}
        Change::FlipMode(file) => edit(file, &flip_mode),
        Change::FlipLineEnds(file) => edit(file, &flip_line_ends),
        Change::FlipLastNewline(file) => edit(file, &flip_last_newline),
        Change::Splice(file, at, removed, added) => {
            edit(file, &|file| splice(file, at, removed, &added))
        }
        Change::Delete(file) => drop(tree.remove(path(file))),
        Change::Move(file, to) => {
            let entry = tree.remove(path(file)).unwrap();
            put(tree, to, entry);
        }
        Change::Copy(file, to) => put(tree, to, tree[path(file)].clone()),
        Change::Swap(a, b) => {
            let first = tree.insert(path(a).to_owned(), tree[path(b)].clone());
            tree.insert(path(b).to_owned(), first.unwrap());
        }
    }
}

fn flip_mode(file: &mut Entry) {
    file.mode = match file.mode {
        Mode::Plain => Mode::Executable,
        _ => Mode::Plain,
    };
}

fn flip_line_ends(file: &mut Entry) {
    file.text = if file.text.contains("\r\n") {
        file.text.replace("\r\n", "\n")
    } else {
        file.text.replace('\n', "\r\n")
    };
}

fn flip_last_newline(file: &mut Entry) {
    file.text = match file.text.strip_suffix('\n') {
        Some(text) => text.to_owned(),
        None => format!("{}\n", file.text),
    };
}

fn splice(file: &mut Entry, at: Index, removed: usize, added: &[&str]) {
    let mut lines: Vec<String> = file.text.split_inclusive('\n').map(str::to_owned).collect();
    let start = at.index(lines.len() + 1);
    let end = lines.len().min(start + removed);
    lines.splice(start..end, added.iter().map(|line| format!("{line}\n")));
    file.text = lines.concat();
}

fn write_tree(folder: &Path, tree: &Tree) {
    let _ = fs::remove_dir_all(folder);
    fs::create_dir(folder).unwrap();
    for (path, Entry { text, mode }) in tree {
        let file = folder.join(path);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        if *mode == Mode::Link {
            symlink(text, file).unwrap();
        } else {
            let bits = if *mode == Mode::Plain { 0o644 } else { 0o755 };
            fs::write(&file, text).unwrap();
            fs::set_permissions(&file, PermissionsExt::from_mode(bits)).unwrap();
        }
    }
}

fn read_tree(folder: &Path, prefix: &str) -> Tree {
    let mut tree = Tree::new();
    for item in fs::read_dir(folder).unwrap().flatten() {
        let path = format!("{prefix}{}", item.file_name().to_str().unwrap());
        let metadata = item.metadata().unwrap();
        if metadata.is_dir() {
            let inner = read_tree(&item.path(), &format!("{path}/"));
            assert!(!inner.is_empty(), "{path} is left empty");
            tree.extend(inner);
            continue;
        }
        let (text, mode) = match fs::read_link(item.path()) {
            Ok(target) => (target.to_str().unwrap().to_owned(), Mode::Link),
            Err(_) if metadata.permissions().mode() & 0o100 == 0 => {
                (fs::read_to_string(item.path()).unwrap(), Mode::Plain)
            }
            Err(_) => (fs::read_to_string(item.path()).unwrap(), Mode::Executable),
        };
        tree.insert(path, Entry { text, mode });
    }
    tree
}

fn git(folder: &Path, arguments: &[&str]) -> String {
    let output = Command::new("git")
        .current_dir(folder.join("work"))
        .envs([
            ("GIT_CONFIG_GLOBAL", "/dev/null"),
            ("GIT_CONFIG_NOSYSTEM", "1"),
        ])
        .args(["--git-dir=../git", "--work-tree=."])
        .args(["-c", "user.name=test", "-c", "user.email=test@example.com"])
        .args(arguments)
        .output()
        .expect("this test needs git");
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

fn commit(folder: &Path, tree: &Tree) {
    write_tree(&folder.join("work"), tree);
    git(folder, &["read-tree", "--empty"]);
    git(folder, &["add", "--all"]);
    git(folder, &["commit", "--allow-empty", "-m", MESSAGE]);
}

#[derive(Default)]
struct Tally {
    applied: Cell<usize>,
    refused: Cell<usize>,
}

fn check_diff(
    folder: &Path,
    diff: &str,
    [before, after]: [&Tree; 2],
    tally: &Tally,
) -> TestCaseResult {
    let project = folder.join("project");
    write_tree(&project, before);
    let root = Root::open(&project).unwrap();
    let records = UndoRecords::in_folder(folder.join("state"));
    let outcome = root
        .plan_reply(diff, None)
        .and_then(|plan| records.write(&root.lock()?, &plan));
    if let Err(refusal) = outcome {
        println!("refused: {refusal}");
        tally.refused.update(|count| count + 1);
        prop_assert_eq!(&read_tree(&project, ""), before, "{}", diff);
        return Ok(());
    }
    tally.applied.update(|count| count + 1);
    prop_assert_eq!(&read_tree(&project, ""), after, "{}", diff);
    if before != after {
        let undone = records.undo(&root.lock().unwrap(), false);
        prop_assert!(undone.is_ok(), "{:?}\n{}", undone, diff);
        prop_assert_eq!(&read_tree(&project, ""), before, "undoing {}", diff);
    }
    Ok(())
}

/// The changes fall in two commits, and the second is also given alone.
fn check_history(
    files: Vec<(&str, Entry)>,
    changes: [Vec<Change>; 2],
    tally: &Tally,
) -> TestCaseResult {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path();
    let mut tree = Tree::new();
    files
        .into_iter()
        .for_each(|(path, entry)| put(&mut tree, path, entry));
    fs::create_dir(folder.join("work")).unwrap();
    git(folder, &["init"]);
    commit(folder, &tree);
    let first = tree.clone();
    let [before, after] = changes.map(|changes| {
        changes
            .into_iter()
            .for_each(|change| make(change, &mut tree));
        commit(folder, &tree);
        tree.clone()
    });
    if before == after {
        return Ok(());
    }
    for command in COMMANDS {
        let diff = git(folder, &Vec::from_iter(command.split(' ')));
        check_diff(folder, &diff, [&before, &after], tally)?;
    }
    let series = git(folder, &["format-patch", "HEAD~2", "-M", "--stdout"]);
    check_diff(folder, &series, [&first, &after], tally)
}

#[test]
fn gits_diff_gives_gits_tree_and_is_undone() {
    let files = prop::collection::vec((select(PATHS), entry()), 1..8);
    let changes = || prop::collection::vec(change(), 1..6);
    let tally = Tally::default();
    let histories = (files, [changes(), changes()]);
    let outcome = TestRunner::new(seeded(80)).run(&histories, |(files, changes)| {
        check_history(files, changes, &tally)
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));

    let (applied, refused) = (tally.applied.get(), tally.refused.get());
    println!("{applied} applied, {refused} refused");
    assert!(refused * 20 < applied + refused, "{refused} are refused");
}

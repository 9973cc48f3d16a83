//! A folder gets all of a reply or none of it.

use std::collections::BTreeMap;
use std::path::Path;
use std::{fs, io};

use tempfile::TempDir;

use crate::disk::root::Root;
use crate::disk::transaction;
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

    let outcome = transaction::write(root.folder(), &patched, rename_until_disk_is_full);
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

//! The last apply is taken back whole, or not at all.

use std::fs;
use std::path::PathBuf;

use tempfile::TempDir;

use crate::disk::root::Root;
use crate::disk::undo::UndoRecords;
use crate::refusal::{Reason, Refusal};

struct Setting {
    root: Root,
    records: UndoRecords,
    folder: TempDir,
}

impl Setting {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join("root")).unwrap();
        fs::write(folder.path().join("root/a.txt"), "one\n").unwrap();
        fs::write(folder.path().join("root/.env"), "KEY=hunter2\n").unwrap();
        Self {
            root: Root::open(&folder.path().join("root")).unwrap(),
            records: UndoRecords::in_folder(folder.path().join("state")),
            folder,
        }
    }

    /// Gives the reason why it cannot be undone.
    fn apply(&self, reply: &str) -> Option<String> {
        let patched = self.root.plan_reply(reply, None).unwrap();
        let locked = self.root.lock().unwrap();
        self.records.write(&locked, &patched).unwrap()
    }

    fn undo(&self) -> Result<(), Refusal> {
        self.records.undo(&self.root.lock()?, false).map(drop)
    }

    fn read(&self, path: &str) -> String {
        fs::read_to_string(self.root.folder().join(path)).unwrap()
    }

    fn record(&self) -> PathBuf {
        let mut records = fs::read_dir(self.folder.path().join("state")).unwrap();
        records.next().unwrap().unwrap().path()
    }
}

const TWO_FILES: &str = r#"[
{"path": "a.txt", "search": "one", "replace": "two"},
{"path": "new/b.txt", "rewrite": "b\n"}]"#;

#[test]
fn only_the_last_apply_is_taken_back_and_only_once() {
    let setting = Setting::new();
    setting.apply(r#"{"path": "a.txt", "rewrite": "one\nmore\n"}"#);
    assert_eq!(setting.apply(TWO_FILES), None);

    setting.undo().unwrap();
    assert_eq!(setting.read("a.txt"), "one\nmore\n");
    assert!(!setting.root.folder().join("new").exists());
    assert_eq!(setting.undo().unwrap_err().reason, Reason::NoEdits);
}

#[test]
fn a_file_that_has_changed_since_refuses_the_whole_undo() {
    let setting = Setting::new();
    setting.apply(TWO_FILES);
    fs::write(setting.root.folder().join("new/b.txt"), "typed\n").unwrap();

    let message = setting.undo().unwrap_err().message;
    assert!(message.contains("`new/b.txt` has changed"), "{message}");
    assert_eq!(setting.read("a.txt"), "two\n");
}

#[test]
fn the_record_holds_no_keys() {
    let setting = Setting::new();
    let warning = setting.apply(r#"{"path": ".env", "search": "KEY", "replace": "TOKEN"}"#);

    assert!(warning.unwrap().contains(".env may hold keys"));
    assert!(
        !fs::read_to_string(setting.record())
            .unwrap()
            .contains("hunter2")
    );
    assert!(setting.undo().unwrap_err().message.contains("`.env`"));
}

#[cfg(unix)]
#[test]
fn only_its_owner_can_read_the_record() {
    use std::os::unix::fs::MetadataExt;
    let setting = Setting::new();
    setting.apply(TWO_FILES);
    let record = setting.record();

    assert_eq!(record.metadata().unwrap().mode() & 0o777, 0o600);
    assert_eq!(
        record.parent().unwrap().metadata().unwrap().mode() & 0o777,
        0o700
    );
}

#[test]
fn no_record_is_kept_inside_the_project() {
    let mut setting = Setting::new();
    setting.records = UndoRecords::in_folder(setting.root.folder().join("state"));

    assert!(
        setting
            .apply(TWO_FILES)
            .unwrap()
            .contains("inside the project")
    );
    assert_eq!(setting.read("a.txt"), "two\n");
    assert!(!setting.root.folder().join("state").exists());
}

#[test]
fn a_record_of_version_1_is_read() {
    let setting = Setting::new();
    setting.apply(TWO_FILES);
    fs::write(setting.record(), include_str!("undo-record-v1.txt")).unwrap();

    setting.undo().unwrap();
    assert_eq!(setting.read("a.txt"), "as recorded\n");
}

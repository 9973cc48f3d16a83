//! Small repositories whose lines say what they must be mined as.
//!
//! `=== path` starts a file. A line that ends in `//= name@path` has that gold, one with `//= own`
//! uses no other file, and one with `//= out` is never hidden. No other line has a gold.

mod go;
mod rust;
mod typescript;

use std::collections::BTreeMap;
use std::fs;

use super::{MineOptions, Repository};
use crate::row::Row;

fn rows_of(repository: &str, options: &MineOptions) -> Vec<Row> {
    let root = tempfile::tempdir().unwrap();
    for (path, text) in files_of(repository) {
        fs::create_dir_all(root.path().join(path).parent().unwrap()).unwrap();
        fs::write(root.path().join(path), text).unwrap();
    }
    let repository = Repository::read(root.path(), options).unwrap();
    assert!(
        repository
            .skipped
            .iter()
            .all(|path| path.contains("broken")),
        "{:?}",
        repository.skipped
    );
    repository.into_rows().map(Result::unwrap).collect()
}

fn files_of(repository: &str) -> impl Iterator<Item = (&str, &str)> {
    repository
        .split("=== ")
        .skip(1)
        .filter_map(|file| file.split_once('\n'))
}

fn check(repository: &str) {
    let options = MineOptions {
        per_file: usize::MAX,
        ..MineOptions::default()
    };
    // Windows editors save the same code in another way.
    let as_on_windows: String = files_of(repository)
        .map(|(path, text)| format!("=== {path}\n\u{feff}{}", text.replace('\n', "\r\n")))
        .collect();
    for saved in [repository, &as_on_windows] {
        let describe = |row: Row| {
            let gold = row.gold().map(|gold| &row.context[gold]);
            let gold = gold.map_or("own".to_owned(), |gold| {
                format!("{}@{}", gold.identifier, gold.path)
            });
            ((row.file_path.clone(), row.line), gold)
        };
        let found = BTreeMap::from_iter(rows_of(saved, &options).into_iter().map(describe));
        assert_eq!(mismatches(repository, &found), Vec::<String>::new());
    }
}

fn mismatches(repository: &str, found: &BTreeMap<(String, u64), String>) -> Vec<String> {
    let mut wrong = Vec::new();
    for (path, text) in files_of(repository) {
        for (number, line) in (1..).zip(text.lines()) {
            let found = found
                .get(&(path.to_owned(), number))
                .map_or("out", String::as_str);
            let wanted = line.split_once("//= ").map(|(_, wanted)| wanted);
            if wanted.map_or(found.contains('@'), |wanted| wanted != found) {
                wrong.push(format!("{path}:{number} is {found}: {line}"));
            }
        }
    }
    wrong
}

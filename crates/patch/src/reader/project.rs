//! The project's files, as the reader asks about them. Each answer is worked out once.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use super::excerpt::Outline;
use crate::file_types::file_name;
use crate::workspace::Workspace;

pub struct Project<'a> {
    workspace: &'a dyn Workspace,
    /// By the spelling of its path.
    files: RefCell<BTreeMap<String, Option<Rc<File>>>>,
    /// Listing a folder on disk is slow, and seldom needed.
    paths_by_name: OnceCell<BTreeMap<String, Vec<String>>>,
}

pub struct File {
    pub path: String,
    /// Empty if the file is not text.
    pub text: String,
    outline: OnceCell<Outline>,
}

impl File {
    pub fn outline(&self) -> &Outline {
        self.outline.get_or_init(|| Outline::of(&self.text))
    }
}

impl<'a> Project<'a> {
    pub fn new(workspace: &'a dyn Workspace) -> Self {
        Self {
            workspace,
            files: RefCell::default(),
            paths_by_name: OnceCell::new(),
        }
    }

    /// The file at just this path.
    pub fn at(&self, path: &str) -> Option<Rc<File>> {
        let mut files = self.files.borrow_mut();
        let file = files.entry(path.to_owned());
        file.or_insert_with(|| self.read(path)).clone()
    }

    fn read(&self, spelling: &str) -> Option<Rc<File>> {
        let path = self.workspace.resolve(spelling).ok()?;
        let text = self.workspace.read(&path).ok()??.into_owned();
        let outline = OnceCell::new();
        Some(Rc::new(File {
            path,
            text,
            outline,
        }))
    }

    /// The file at this path, or else the only one whose path ends so.
    pub fn find(&self, path: &str) -> Option<Rc<File>> {
        self.at(path).or_else(|| match self.ending_in(path)[..] {
            [only] => self.at(only),
            _ => None,
        })
    }

    pub fn ending_in(&self, path: &str) -> Vec<&str> {
        let paths = self.paths_by_name.get_or_init(|| self.list());
        let suffix = format!("/{path}");
        let namesakes = paths.get(file_name(path)).into_iter().flatten();
        let namesakes = namesakes.map(String::as_str);
        namesakes.filter(|known| known.ends_with(&suffix)).collect()
    }

    fn list(&self) -> BTreeMap<String, Vec<String>> {
        let mut by_name: BTreeMap<String, Vec<String>> = BTreeMap::new();
        for path in self.workspace.paths() {
            let name = file_name(&path).to_owned();
            by_name.entry(name).or_default().push(path);
        }
        by_name
    }

    /// Some of the files whose paths pass the test. Reading them all could take long.
    pub fn files_where(&self, test: impl Fn(&str) -> bool) -> impl Iterator<Item = Rc<File>> {
        const MOST_FILES: usize = 200;
        let paths = self
            .paths_by_name
            .get_or_init(|| self.list())
            .values()
            .flatten();
        let paths = paths.filter(move |path| test(path)).take(MOST_FILES);
        paths.filter_map(|path| self.at(path))
    }

    pub fn has_folder(&self, path: &str) -> bool {
        let folder = self.workspace.resolve(path);
        folder.is_ok_and(|folder| self.workspace.has_folder(&folder))
    }

    /// One spelling for each file, whether it exists or not.
    pub fn name_of(&self, path: &str) -> String {
        match self.at(path) {
            Some(file) => file.path.clone(),
            None => self.workspace.resolve(path).unwrap_or(path.to_owned()),
        }
    }
}

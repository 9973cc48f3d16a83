//! Finds and reads the source files of a repository.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tree_sitter::Tree;

use super::{Language, parse};

pub type SourcePath = (String, Language);

const MAX_SOURCE_BYTES: u64 = 2 << 20;

/// The files under `start` that git would not ignore, in a fixed order. Links are not followed.
pub fn project_files(start: &Path) -> impl Iterator<Item = Result<PathBuf, ignore::Error>> + use<> {
    let mut walk = ignore::WalkBuilder::new(start);
    walk.hidden(false)
        .require_git(false)
        .git_global(false)
        .sort_by_file_name(Ord::cmp);
    walk.filter_entry(|entry| entry.file_name() != ".git");
    let is_file = |entry: &ignore::DirEntry| entry.file_type().is_some_and(|kind| kind.is_file());
    walk.build()
        .filter(move |entry| entry.as_ref().map_or(true, is_file))
        .map(|entry| entry.map(ignore::DirEntry::into_path))
}

/// `path` below `root`, with `/` between its parts on every platform.
pub fn relative_name(path: &Path, root: &Path) -> Option<String> {
    let parts: Option<Vec<&str>> = path
        .strip_prefix(root)
        .ok()?
        .iter()
        .map(|part| part.to_str())
        .collect();
    Some(parts?.join("/"))
}

/// A source file's text with `\n` for line ends and no BOM, and its tree; `None` if it is unfit to use.
pub fn read(path: &Path, language: Language) -> Option<(String, Tree)> {
    std::fs::metadata(path)
        .ok()
        .filter(|metadata| metadata.len() <= MAX_SOURCE_BYTES)?;
    let text = std::fs::read_to_string(path)
        .ok()?
        .trim_start_matches('\u{feff}')
        .replace("\r\n", "\n");
    let tree = parse(language, &text).filter(|tree| !tree.root_node().has_error())?;
    Some((text, tree))
}

/// The repository's root, its name, and its source files in these languages by their paths below the root.
pub fn list(root: &Path, languages: &[Language]) -> Result<(PathBuf, String, Vec<SourcePath>)> {
    let root = root
        .canonicalize()
        .ok()
        .filter(|root| root.is_dir())
        .with_context(|| format!("there is no folder {}", root.display()))?;
    let paths = project_files(&root).filter_map(|path| relative_name(&path.ok()?, &root));
    let files: Vec<_> = paths
        .filter_map(|path| {
            Language::of_path(&path)
                .filter(|language| languages.contains(language))
                .map(|language| (path, language))
        })
        .collect();
    let extensions: Vec<String> = languages
        .iter()
        .map(|language| format!(".{}", language.extension()))
        .collect();
    ensure!(
        !files.is_empty(),
        "{} has no source files. Looked for {} outside what .gitignore excludes",
        root.display(),
        extensions.join(", ")
    );
    let name = root
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned();
    Ok((root, name, files))
}

//! Finds and reads the source files of a repository.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use ignore::{DirEntry, WalkBuilder};
use tree_sitter::Tree;

use crate::language::Language;
use crate::new_syntax::with_new_syntax;
use crate::new_typescript::respelled;
use crate::parse::{parse, parse_tsx};

/// A file's path below the repository's root, and its language.
pub type SourcePath = (String, Language);

const MAX_SOURCE_BYTES: u64 = 2 << 20;

/// The files under `start` that git would not ignore, in a fixed order. Links are not followed.
pub fn project_files(start: &Path) -> impl Iterator<Item = Result<PathBuf, ignore::Error>> + use<> {
    WalkBuilder::new(start)
        .hidden(false)
        .require_git(false)
        .git_global(false)
        .sort_by_file_name(Ord::cmp)
        .filter_entry(|entry| entry.file_name() != ".git")
        .build()
        .filter(|entry| entry.as_ref().map_or(true, is_file))
        .map(|entry| entry.map(DirEntry::into_path))
}

fn is_file(entry: &DirEntry) -> bool {
    entry.file_type().is_some_and(|kind| kind.is_file())
}

/// `path` below `root`, with `/` between its parts on every platform.
pub fn relative_name(path: &Path, root: &Path) -> Option<String> {
    let below = path.strip_prefix(root).ok()?;
    let parts: Option<Vec<&str>> = below.iter().map(|part| part.to_str()).collect();
    Some(parts?.join("/"))
}

/// A source file's text with `\n` for line ends and no BOM, and its tree.
/// `None` if it is unfit to use.
pub fn read(path: &Path, language: Language) -> Option<(String, Tree)> {
    let text = read_text(path)?;
    let tree = parse(language, &text).filter(is_sound)?;
    Some((text, tree))
}

/// As `read`, and also for JSX and for syntax that is newer than the grammars.
pub fn read_any_dialect(path: &Path, language: Language) -> Option<(String, Tree)> {
    let text = read_text(path)?;
    let has_jsx = path.extension().is_some_and(|end| end == "tsx");
    let parsed = |text: &str| {
        if has_jsx {
            parse_tsx(text)
        } else {
            parse(language, text)
        }
    };
    let tree = match parsed(&text)? {
        tree if is_sound(&tree) => tree,
        _ if language == Language::TypeScript => parsed(&respelled(&text, has_jsx)?)?,
        tree => with_new_syntax(language, &text, tree)?,
    };
    is_sound(&tree).then_some((text, tree))
}

fn is_sound(tree: &Tree) -> bool {
    !tree.root_node().has_error()
}

pub fn read_text(path: &Path) -> Option<String> {
    if std::fs::metadata(path).ok()?.len() > MAX_SOURCE_BYTES {
        return None;
    }
    let text = std::fs::read_to_string(path)
        .ok()?
        .trim_start_matches('\u{feff}')
        .replace("\r\n", "\n");
    Some(text)
}

/// The repository's root, its name, and its source files in these languages.
pub fn list(root: &Path, languages: &[Language]) -> Result<(PathBuf, String, Vec<SourcePath>)> {
    list_by(root, languages, Language::of_path)
}

/// As `list`, where `language_of` says which paths are sources.
pub fn list_by(
    root: &Path,
    languages: &[Language],
    language_of: impl Fn(&str) -> Option<Language>,
) -> Result<(PathBuf, String, Vec<SourcePath>)> {
    let root = root
        .canonicalize()
        .ok()
        .filter(|root| root.is_dir())
        .with_context(|| format!("there is no folder {}", root.display()))?;
    let mut files = Vec::new();
    for file in project_files(&root).flatten() {
        if let Some(path) = relative_name(&file, &root)
            && let Some(language) = language_of(&path)
            && languages.contains(&language)
        {
            files.push((path, language));
        }
    }
    ensure!(
        !files.is_empty(),
        "{} has no source files. Looked for {} outside what .gitignore excludes",
        root.display(),
        listed_extensions(languages)
    );
    let name = root.file_name().unwrap_or_default();
    let name = name.to_string_lossy().into_owned();
    Ok((root, name, files))
}

fn listed_extensions(languages: &[Language]) -> String {
    let extensions: Vec<String> = languages
        .iter()
        .map(|language| format!(".{}", language.extension()))
        .collect();
    extensions.join(", ")
}

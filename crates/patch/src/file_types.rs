//! What a file's name, or a fence's label, says of its contents.

use Sort::{Data, Document, Script, Source};

#[derive(Clone, Copy, PartialEq)]
pub enum Sort {
    Source,
    Script,
    Data,
    /// Text for people, in which fences, rules and `#` are content.
    Document,
}

struct FileType {
    sort: Sort,
    /// What Markdown calls it, beside its extensions.
    labels: &'static str,
    extensions: &'static str,
}

const fn file_type(sort: Sort, labels: &'static str, extensions: &'static str) -> FileType {
    FileType {
        sort,
        labels,
        extensions,
    }
}

const FILE_TYPES: [FileType; 27] = [
    file_type(Source, "python python3", "py pyi"),
    file_type(Source, "javascript typescript", "js jsx mjs cjs ts tsx"),
    file_type(Source, "c++ objc", "c h cc cpp hpp m"),
    file_type(Source, "rust", "rs"),
    file_type(Source, "golang", "go"),
    file_type(Source, "", "java"),
    file_type(Source, "kotlin", "kt kts"),
    file_type(Source, "csharp c#", "cs"),
    file_type(Source, "ruby", "rb"),
    file_type(Source, "", "swift"),
    file_type(Source, "", "php"),
    file_type(Source, "", "lua"),
    file_type(Source, "", "sql"),
    file_type(Source, "", "css scss"),
    file_type(Source, "", "html vue svelte"),
    file_type(Source, "elixir haskell", "dart ex hs scala zig"),
    file_type(Script, "shell console shell-session", "sh bash zsh"),
    file_type(Script, "powershell", "ps1 bat cmd"),
    file_type(Data, "", "json jsonc"),
    file_type(Data, "", "yaml yml"),
    file_type(Data, "", "toml"),
    file_type(Data, "", "xml svg"),
    file_type(Data, "dotenv", "cfg conf env ini properties"),
    file_type(Data, "", "cmake csv gradle lock mod proto tf"),
    file_type(Data, "udiff", "diff patch"),
    file_type(Document, "markdown", "md mdx markdown"),
    file_type(Document, "text plain plaintext output", "txt rst adoc log"),
];

const LONGEST_EXTENSION: usize = 10;

pub fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

pub fn extension(path: &str) -> Option<&str> {
    let (_, end) = file_name(path).rsplit_once('.')?;
    let is_extension = end.len() <= LONGEST_EXTENSION
        && end.chars().all(char::is_alphanumeric)
        && end.contains(char::is_alphabetic);
    is_extension.then_some(end)
}

fn lists(names: &str, name: &str) -> bool {
    let mut names = names.split_whitespace();
    names.any(|known| known.eq_ignore_ascii_case(name))
}

fn type_of_file(path: &str) -> Option<&'static FileType> {
    let extension = extension(path)?;
    FILE_TYPES
        .iter()
        .find(|known| lists(known.extensions, extension))
}

impl FileType {
    fn has_label(&self, label: &str) -> bool {
        lists(self.labels, label) || lists(self.extensions, label)
    }
}

pub fn sort_of_file(path: &str) -> Option<Sort> {
    type_of_file(path).map(|known| known.sort)
}

pub fn sort_of_label(label: &str) -> Option<Sort> {
    let known = FILE_TYPES.iter().find(|known| known.has_label(label))?;
    Some(known.sort)
}

pub fn is_document(path: &str) -> bool {
    sort_of_file(path) == Some(Document)
}

/// Whether a fence with this label could hold this file.
pub fn label_fits(label: &str, path: &str) -> bool {
    let own_label = extension(path).unwrap_or(file_name(path));
    label.eq_ignore_ascii_case(own_label)
        || type_of_file(path).is_some_and(|known| known.has_label(label))
}

pub fn is_diff_label(label: &str) -> bool {
    label_fits(label, "a.diff")
}

pub fn is_markdown_label(label: &str) -> bool {
    label_fits(label, "a.md")
}

const KEY_FILES: &str = "\
.envrc .netrc .npmrc .pypirc .git-credentials credentials id_rsa id_ecdsa id_ed25519";
const KEY_ENDINGS: [&str; 2] = [".pem", ".key"];
const TEMPLATE_WORDS: [&str; 3] = ["example", "sample", "template"];

/// Whether files of this name usually hold secrets.
pub fn may_hold_keys(path: &str) -> bool {
    let name = file_name(path).to_lowercase();
    let is_template = TEMPLATE_WORDS.iter().any(|word| name.contains(word));
    let is_environment = name.ends_with(".env") || name.starts_with(".env.");
    (is_environment && !is_template)
        || KEY_ENDINGS.iter().any(|ending| name.ends_with(ending))
        || lists(KEY_FILES, &name)
}

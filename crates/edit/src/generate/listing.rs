//! Code as a prompt shows it.

use repobench_patch::internal::fence_for;
use repobench_syntax::Language;

/// A file as a prompt shows it: a heading, then its text in a fence.
pub fn file_listing(heading: &str, path: &str, text: &str) -> String {
    let language = Language::of_path(path).map(|language| language.to_string());
    let language = language.unwrap_or_default();
    let fence = fence_for(text);
    let has_open_line = !text.is_empty() && !text.ends_with('\n');
    let line_end = if has_open_line { "\n" } else { "" };
    format!("## {heading}\n{fence}{language}\n{text}{line_end}{fence}\n\n")
}

/// What follows the listing with which `text` opens.
pub fn after_listing(text: &str) -> Option<&str> {
    let (_heading, fenced) = text.strip_prefix("## ")?.split_once('\n')?;
    let fence = &fenced[..fenced.find(|c| c != '`')?];
    let (_, after) = fenced.split_once(&format!("\n{fence}\n\n"))?;
    Some(after)
}

pub fn fenced(language: Language, code: &str) -> String {
    let fence = fence_for(code);
    let line_end = if code.ends_with('\n') { "" } else { "\n" };
    format!("{fence}{language}\n{code}{line_end}{fence}")
}

/// Names in backticks, with commas between them.
pub fn quoted_list(names: impl Iterator<Item = impl AsRef<str>>) -> String {
    let quoted: Vec<String> = names.map(|name| format!("`{}`", name.as_ref())).collect();
    quoted.join(", ")
}

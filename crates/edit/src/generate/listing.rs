//! Code as a prompt shows it.

use repobench_patch::internal::fence_for;

/// A file as a prompt shows it: a heading, then its text in a fence.
pub fn file_listing(heading: &str, path: &str, text: &str) -> String {
    let language = repobench_syntax::Language::of_path(path)
        .map(|language| language.to_string())
        .unwrap_or_default();
    let (fence, end) = (
        fence_for(text),
        if text.is_empty() || text.ends_with('\n') {
            ""
        } else {
            "\n"
        },
    );
    format!("## {heading}\n{fence}{language}\n{text}{end}{fence}\n\n")
}

pub fn fenced(language: repobench_syntax::Language, code: &str) -> String {
    let fence = repobench_patch::internal::fence_for(code);
    format!(
        "{fence}{language}\n{code}{}{fence}",
        if code.ends_with('\n') { "" } else { "\n" }
    )
}

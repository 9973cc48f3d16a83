//! Teaches a format to a model. The format's own renderer writes the example, so it cannot drift.

use super::format::Format;
use super::{codex_patch, json, search_replace, udiff, whole, xml};
use crate::fence;
use crate::file_change::FileChange;

const EXAMPLE_PATH: &str = "geo/box.py";

const EXAMPLE_BEFORE: &str = "\
def width(box):
    size = measure(box)
    return size

def height(box):
    size = measure(box)
    return size

def area(box):
    print(box)
    return width(box) * height(box)
";

const EXAMPLE_AFTER: &str = "\
import math

def width(box):
    size = measure(box)
    return size

def height(box):
    size = math.ceil(measure(box))
    return size

def area(box):
    return width(box) * height(box)
";

const SEARCH_RULES: &str = "\
- Copy search text exactly from the file, in whole lines with their indentation. It must match in \
exactly one place of that file; if it would match in several, add neighbouring lines until it does \
not.
- Every edit is looked up in the file as it was given, so their order does not matter. Edits may \
quote the same line, but two edits must not change the same line.
- To insert lines, quote a neighbouring line and keep it. To delete lines, leave them out of the \
new text.
";

const COMMON_RULES: &str = "\
- Never write a comment such as \"rest unchanged\" in place of code.
- If one edit cannot be applied, none is. Write each edit once, with no drafts. Text outside the \
edits is ignored.
";

/// The rules for changing existing files, and a worked example.
pub fn tutorial(format: Format) -> String {
    let rules = format.rules();
    let search_rules = if format == Format::Whole {
        ""
    } else {
        SEARCH_RULES
    };
    let file = fence::enclose("", EXAMPLE_BEFORE);
    let change = FileChange::new(EXAMPLE_PATH, EXAMPLE_BEFORE, EXAMPLE_AFTER);
    let reply = format.render([&change]);
    format!(
        "{rules}\n\n\
         {search_rules}{COMMON_RULES}\n\
         Example. Given the file {EXAMPLE_PATH}:\n\n\
         {file}\n\
         this reply adds an import, changes `height` but not its twin `width`, \
         and deletes a line of `area`:\n\n\
         {reply}"
    )
}

impl Format {
    /// Text for a prompt that teaches a model this format: its rules, a worked example, and how to
    /// create files and, where the format can, delete and rename them.
    pub fn instructions(self) -> String {
        format!("{}\n{}\n", tutorial(self), self.file_rules())
    }

    fn rules(self) -> &'static str {
        match self {
            Self::Xml => xml::RULES,
            Self::Selectors => xml::SELECTOR_RULES,
            Self::SearchReplace => search_replace::RULES,
            Self::Udiff => udiff::RULES,
            Self::Patch => codex_patch::RULES,
            Self::Json => json::RULES,
            Self::Whole => whole::RULES,
        }
    }

    /// How to create, delete and rename files, which the benchmark never asks for.
    #[doc(hidden)]
    pub fn file_rules(self) -> &'static str {
        match self {
            Self::Xml | Self::Selectors => xml::FILE_RULES,
            Self::SearchReplace => search_replace::FILE_RULES,
            Self::Udiff => udiff::FILE_RULES,
            Self::Patch => codex_patch::FILE_RULES,
            Self::Json => json::FILE_RULES,
            Self::Whole => whole::FILE_RULES,
        }
    }
}

//! Teaches a format to a model. The example is written by the format's own renderer, so it cannot drift.

use super::Format;
use super::render::FileChange;

const BEFORE: &str = "\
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

const LOCATING: &str = "\
- Copy search text exactly from the file, in whole lines with their indentation. It must match in exactly one place of that file; if it \
would match in several, add neighbouring lines until it does not.
- Every edit is looked up in the file as it was given, so their order does not matter. Edits may quote the same line, \
but two edits must not change the same line.
- To insert lines, quote a neighbouring line and keep it. To delete lines, leave them out of the new text.
";

pub fn tutorial(format: Format) -> String {
    let after = format!("import math\n\n{BEFORE}")
        .replace("    print(box)\n", "")
        .replace(
            "height(box):\n    size = measure(box)",
            "height(box):\n    size = math.ceil(measure(box))",
        );
    let example = format.render(&[FileChange::new("geo/box.py", BEFORE, &after)]);
    format!(
        "{}\n\n{}- Never write a comment such as \"rest unchanged\" in place of code.\n\
         - If one edit cannot be applied, none is. Write each edit once, with no drafts. Text outside the edits is ignored.\n\n\
         Example. Given the file geo/box.py:\n\n```\n{BEFORE}```\n\n\
         this reply adds an import, changes `height` but not its twin `width`, and deletes a line of `area`:\n\n{example}",
        format.rules(),
        if format == Format::Whole {
            ""
        } else {
            LOCATING
        },
    )
}

//! What the words on a page mean.

use repobench_common::Reason;
use repobench_run::Benchmark;

pub const INTERVAL: &str = "A 95% interval is the range in which the figure would probably lie with very many more such tasks.";

/// As it is shown. Its code in records is `incomplete`, which a reader would take to be about the run.
pub fn reason_label(reason: Reason) -> String {
    match reason {
        Reason::Incomplete => "missing-edit".to_owned(),
        _ => reason.to_string(),
    }
}

pub fn meaning_of(reason: Reason) -> &'static str {
    match reason {
        Reason::NoEdits => "The answer changes nothing.",
        Reason::Malformed => "The reply breaks the edit format that it was told to use.",
        Reason::Truncated => "The reply was cut off before its end.",
        Reason::NotFound => "An edit looks for text that is not in the file.",
        Reason::Ambiguous => "An edit fits several places.",
        Reason::Overlap => "Two edits change the same line in different ways.",
        Reason::Placeholder => "A comment such as \"rest unchanged\" stands in for code.",
        Reason::OutsideRoot => "An edit names a path outside the project.",
        Reason::NoSuchFile => "An edit names a file that does not exist.",
        Reason::TooMuchEcho => "The reply quotes more unchanged lines than the prompt allows.",
        Reason::WrongFile => "A file changed that had to stay, such as a look-alike copy.",
        Reason::BrokenSyntax => "The edited file no longer parses.",
        Reason::Collateral => "Code changed that had to stay.",
        Reason::Incomplete => "Some of the edits that were asked for are missing.",
        Reason::WrongChange => "An edit is in the right place, with the wrong content.",
        Reason::Refused => "The model or its provider's filter declined to answer.",
        Reason::ContextOverflow => "The prompt does not fit the model's context.",
        Reason::OutOfTurns => "The model used all its turns, and the files were not right yet.",
        Reason::OutOfTime => "The agent used all its time, and the files were not right yet.",
        _ => "The edits could not be carried out.",
    }
}

/// A benchmark, as someone who has never met it needs it told.
pub struct Primer {
    pub title: &'static str,
    /// The name of its headline figure.
    pub figure: &'static str,
    pub about: &'static str,
}

impl Primer {
    pub fn of(benchmark: Benchmark) -> Self {
        match benchmark {
            Benchmark::Edit => Self {
                title: "Editing code",
                figure: "score",
                about: "Each task asks for exact edits in a project full of look-alikes, and passes only if every file ends up right. Easy, medium and hard tasks are worth 1, 3 and 6 points. The score is the share of the points, from 0 to 100.",
            },
            Benchmark::Reach => Self {
                title: "Following a chain of edits",
                figure: "reach",
                about: "Each task is a log of trivial steps, each of which depends on all before it. The reach is the number of steps at which half the tasks pass; more is better. A model that may reason for longer gets further, so compare reaches only at one output limit. The tasks grow until a model fails about half, so its number of failures says little.",
            },
            Benchmark::Retrieve => Self {
                title: "Finding the snippet that a line needs",
                figure: "acc@1",
                about: "Each task hides a line that uses one snippet from another file, the gold, and a retriever ranks the candidates. acc@1 is the percentage of tasks with the gold in first place; acc@3 and acc@5, among the first three and five.",
            },
            Benchmark::Complete | Benchmark::Pipeline => Self {
                title: "Predicting the next line",
                figure: "EM",
                about: "Each task shows the start of a file and snippets from other files, and the model writes the next line. EM, Exact Match, is the percentage of lines that are exactly right, spacing aside. ES, Edit Similarity, is how alike the lines are, from 0 to 100, by insertions and deletions (indel) or with substitutions too (Levenshtein). ID match is the percentage of lines with the right identifiers in the right order, and ID F1 is how far the two sets of identifiers overlap. CodeBLEU, for Python and Java, also weighs syntax and data flow.",
            },
        }
    }
}

/// Of a facet's value that does not explain itself.
pub fn meaning_of_value(value: &str) -> Option<&'static str> {
    Some(match value {
        "cross_file_first" => "The line is the file's first use of something from another file.",
        "cross_file_random" => "The line is a later use of something from another file.",
        "in_file" => "The line uses nothing from another file.",
        "append-function" => "Add functions above a file's footer.",
        "apply-patch" => "Carry out a unified diff.",
        "fix-braces" => "Repair missing or surplus braces.",
        "insert-guard" => "Add a check after a stated line.",
        "move-function" => "Move functions with their comments.",
        "pick-file" => "Edit the copies that a setting picks.",
        "remove-calls" => "Delete the calls of one function.",
        "rename-symbol" => "Rename an export and its uses.",
        "replace-body" => "Replace the bodies of functions.",
        "swap-args" => "Swap two arguments of some calls.",
        "replay-edits" => "Follow a line editor's commands.",
        "replay-refactors" => "Follow renames, swaps and moves.",
        "noisy-history" => "Follow an agent's log, with undo and stale reads.",
        _ => return None,
    })
}

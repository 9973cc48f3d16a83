//! Wrong answers, each one slip away from the right one. All must fail, for the right reason.

use repobench_common::Dice;
use repobench_common::Reason::{
    self, BrokenSyntax, Collateral, Incomplete, NoEdits, NotFound, TooMuchEcho, WrongChange,
    WrongFile,
};
use repobench_patch::Format;
use repobench_patch::internal::diff::Hunk;
use repobench_patch::internal::{FileChange, diff, indent_of, is_blank, join_lines};
use repobench_syntax as syntax;
use repobench_syntax::{Language, is_comment};

use super::specimen::{Piece, Specimen};
use super::{Probe, is_quoted_in_full};
use crate::generate::look_alikes::{file_name, look_alikes};
use crate::generate::stale::StaleSlice;

/// Further than this from every edit, a change is no part of one.
const OUTSIDE: usize = 8;
const ANY_CHANGE: &[Reason] = &[Collateral, WrongChange, BrokenSyntax, Incomplete];

pub fn probes(specimen: &Specimen, stale_slices: &[StaleSlice], dice: &mut Dice) -> Vec<Probe> {
    let mut probes = vec![Probe::of_reply(
        "no edit",
        dice.pick(&["", "Done. I made all the changes."]).to_owned(),
        &[NoEdits],
    )];
    probes.extend(left_out(specimen, dice));
    probes.extend(on_look_alike(specimen, dice));
    probes.extend(in_decoy(specimen, dice));
    probes.extend(from_stale_slice(specimen, stale_slices));
    probes.extend(changed_tokens(specimen, dice));
    probes.extend(if specimen.task.language == Language::Python {
        reindented(specimen, dice)
    } else {
        brace_moved(specimen, dice)
    });
    probes.extend(whole_file(specimen));
    probes
}

/// The old text with each of `edits`, which are in order, made.
fn with_edits<'a>(old: &[&str], new: &[&str], edits: impl IntoIterator<Item = &'a Hunk>) -> String {
    let (mut lines, mut at) = (Vec::new(), 0);
    for edit in edits {
        lines.extend([&old[at..edit.old.start], &new[edit.new.clone()]].concat());
        at = edit.old.end;
    }
    join_lines(lines.iter().chain(&old[at..]))
}

/// An oracle that owes nothing to the grader: texts with other characters than spacing differ.
fn really_differ(a: &str, b: &str) -> bool {
    let marks = |text| str::bytes(text).filter(|byte| !byte.is_ascii_whitespace());
    !marks(a).eq(marks(b))
}

fn left_out(specimen: &Specimen, dice: &mut Dice) -> Option<Probe> {
    let change = specimen.change;
    let skipped = &change.edits[dice.below(change.edits.len())];
    let text = with_edits(
        &change.old,
        &change.new,
        change.edits.iter().filter(|edit| *edit != skipped),
    );
    let is_only_edit = specimen.changes.len() == 1 && change.edits.len() == 1;
    let parses = || syntax::syntax_error_line(specimen.task.language, &text).is_none();
    // Half of a move can be drawn as several diffs, so which lines count as tried is open.
    let is_move = specimen.task.family == crate::Family::MoveFunction;
    let fails_as: &[Reason] = if is_move {
        ANY_CHANGE
    } else if parses() {
        &[Incomplete]
    } else {
        &[Incomplete, BrokenSyntax]
    };
    (!is_only_edit && really_differ(&text, specimen.text))
        .then(|| specimen.probe("one edit left out", text, fails_as))
}

fn on_look_alike(specimen: &Specimen, dice: &mut Dice) -> Option<Probe> {
    let change = specimen.change;
    let mut edits = change.edits.clone();
    let moved = dice.below(edits.len());
    let length = edits[moved].old.len();
    let is_clear = |start: &usize| {
        change
            .edits
            .iter()
            .all(|edit| start + length + 3 < edit.old.start || edit.old.end + 3 < *start)
    };
    let start = dice
        .shuffled(look_alikes(&change.old, &edits[moved].old, &change.old))
        .into_iter()
        .find(is_clear)?;
    edits[moved].old = start..start + length;
    edits.sort_by_key(|edit| edit.old.start);
    let text = with_edits(&change.old, &change.new, &edits);
    really_differ(&text, specimen.text)
        .then(|| specimen.probe("edit made on a look-alike", text, ANY_CHANGE))
}

fn in_decoy(specimen: &Specimen, dice: &mut Dice) -> Option<Probe> {
    let (task, change) = (specimen.task, specimen.change);
    let is_decoy = |path: &&String| {
        !task.expected.contains_key(*path) && file_name(path) == file_name(change.path)
    };
    let decoy = dice.shuffled(task.files.keys().filter(is_decoy)).pop()?;
    let (lines, edit) = (
        diff::lines(&task.files[decoy]),
        &change.edits[dice.below(change.edits.len())],
    );
    let start = look_alikes(&change.old, &edit.old, &lines)
        .into_iter()
        .min_by_key(|start| start.abs_diff(edit.old.start))?;
    let text = with_edits(
        &lines,
        &change.new,
        [&Hunk {
            old: start..start + edit.old.len(),
            new: edit.new.clone(),
        }],
    );
    really_differ(&text, &task.files[decoy])
        .then(|| specimen.probe_on("edit made in a decoy file too", decoy, text, &[WrongFile]))
}

fn from_stale_slice(specimen: &Specimen, slices: &[StaleSlice]) -> Option<Probe> {
    let slice = slices
        .first()
        .filter(|_| is_quoted_in_full(specimen.format()))?;
    let edited = format!("{}edited\n", slice.text);
    let mut change = FileChange::new(&slice.path, &slice.text, &edited);
    change.anchor(change.old.len());
    let reply = specimen.format().render(
        specimen
            .changes
            .iter()
            .filter(|other| other.path != slice.path)
            .chain([&change]),
    );
    Some(Probe::of_reply(
        "search text from a stale slice",
        reply,
        &[NotFound],
    ))
}

type Slip = fn(&Piece, &str) -> Option<String>;

const SLIPS: [([&str; 2], Slip); 4] = [
    (
        [
            "name changed inside the edit",
            "name changed outside the edit",
        ],
        |token, text| {
            token
                .kind
                .ends_with("identifier")
                .then(|| format!("{text}x"))
        },
    ),
    (
        [
            "operator changed inside the edit",
            "operator changed outside the edit",
        ],
        |token, text| {
            let swaps = [
                ("+", "-"),
                ("-", "+"),
                ("*", "/"),
                ("+=", "-="),
                ("-=", "+="),
                ("<=", "<"),
                (">=", ">"),
                ("==", "!="),
                ("&&", "||"),
                ("and", "or"),
            ];
            let is_operation = ["binary", "assignment", "expression", "operator"]
                .iter()
                .any(|word| token.parent.contains(word))
                && !token.parent.contains("unary");
            swaps
                .iter()
                .find(|(from, _)| *from == text && is_operation)
                .map(|(_, to)| (*to).to_owned())
        },
    ),
    (
        [
            "literal changed inside the edit",
            "literal changed outside the edit",
        ],
        |token, text| {
            let is_number = text.bytes().all(|byte| byte.is_ascii_digit());
            let is_string = token.kind.contains("string")
                && text.len() > 2
                && text.starts_with('"')
                && !text.starts_with("\"\"");
            (is_number.then(|| format!("71{text}")))
                .or_else(|| is_string.then(|| format!("\" {}", &text[1..])))
        },
    ),
    (
        [
            "comment word changed inside the edit",
            "comment word changed outside the edit",
        ],
        |token, text| {
            let at = text
                .lines()
                .next()?
                .find(char::is_alphabetic)
                .filter(|_| is_comment(&token.kind))?;
            Some(format!("{}un{}", &text[..at], &text[at..]))
        },
    ),
];

fn changed_tokens(specimen: &Specimen, dice: &mut Dice) -> Vec<Probe> {
    let mut probes = Vec::new();
    let is_move = specimen.task.family == crate::Family::MoveFunction;
    let distances: Vec<usize> = (0..=specimen.change.new.len())
        .map(|row| specimen.distance(row))
        .collect();
    let tokens = dice.shuffled(&specimen.tokens);
    for (kinds, slip) in SLIPS {
        for (kind, is_inside) in kinds.into_iter().zip([true, false]) {
            let mut placed = tokens.iter().filter(|token| {
                if is_inside {
                    distances[token.row] == 0
                } else {
                    distances[token.row] > OUTSIDE
                }
            });
            let Some((token, new)) =
                placed.find_map(|token| Some((token, slip(token, specimen.source(token))?)))
            else {
                continue;
            };
            let text = specimen.spliced(token.bytes.clone(), &new);
            // In real code, a word that the grammar calls a name may be a keyword.
            let fails_as: &[Reason] = if specimen.task.source.is_some()
                && syntax::syntax_error_line(specimen.task.language, &text).is_some()
            {
                ANY_CHANGE
            } else if is_move {
                &[Collateral, WrongChange]
            } else if is_inside {
                &[WrongChange]
            } else {
                &[Collateral]
            };
            probes.push(specimen.probe(kind, text, fails_as));
        }
    }
    probes
}

/// A closing brace goes below the statement that followed it.
fn brace_moved(specimen: &Specimen, dice: &mut Dice) -> Option<Probe> {
    let mut lines = specimen.change.new.clone();
    let follows_brace =
        |statement: &&Piece| statement.row > 0 && lines[statement.row - 1].trim() == "}";
    let row = specimen
        .near_edit(dice, specimen.statements.iter().filter(follows_brace))?
        .row;
    lines.swap(row - 1, row);
    Some(specimen.probe("brace moved", join_lines(lines), ANY_CHANGE))
}

fn reindented(specimen: &Specimen, dice: &mut Dice) -> Option<Probe> {
    let statement = specimen.near_edit(dice, specimen.statements.iter())?;
    let margin = indent_of(specimen.change.new[statement.row]);
    let start = statement.bytes.start - margin.len();
    // The only statement of a block may stand at any depth, so it has to leave the block.
    let has_sibling_above = specimen.statements.iter().any(|above| {
        above.row + 1 == statement.row && indent_of(specimen.change.new[above.row]) == margin
    });
    let new_margin = match (has_sibling_above, dice.chance(50)) {
        (true, true) => format!("{margin}    "),
        (true, false) => margin[..margin.len().saturating_sub(4)].to_owned(),
        (false, _) => String::new(),
    };
    let text = specimen.spliced(start..statement.bytes.start, &new_margin);
    Some(specimen.probe(
        "Python line indented or dedented",
        text,
        &[Collateral, WrongChange, BrokenSyntax],
    ))
}

fn whole_file(specimen: &Specimen) -> Option<Probe> {
    let task = specimen.task;
    let mut changes = crate::task::changes(&task.files, &task.expected);
    let largest = changes.iter_mut().max_by_key(|change| change.old.len())?;
    largest.anchor(largest.old.len());
    let changed: usize = largest.edits.iter().map(|edit| edit.old.len()).sum();
    let is_over = largest.old.iter().filter(|line| !is_blank(line)).count()
        > task.echo_limits.block + changed;
    (is_over && task.format != Format::Whole).then(|| {
        Probe::of_reply(
            "whole file echoed",
            task.format.render(&changes),
            &[TooMuchEcho],
        )
    })
}

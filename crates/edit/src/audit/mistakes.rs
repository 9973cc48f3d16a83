//! Wrong answers, each one step away from the right one. All must fail, for the right reason.

use repobench_common::Dice;
use repobench_common::Reason::{
    self, BrokenSyntax, Collateral, Incomplete, NoEdits, NotFound, TooMuchEcho, WrongChange,
    WrongFile,
};
use repobench_patch::Format;
use repobench_patch::internal::diff::Hunk;
use repobench_patch::internal::{FileChange, diff, is_blank, join_lines};
use repobench_syntax::Language;

use super::probe::{ANY_FLAW, Probe};
use super::slips::slips;
use super::specimen::{Piece, Specimen};
use crate::generate::{StaleSlice, are_copies, look_alikes};
use crate::task::Task;

/// A misplaced edit has more lines than this between it and every needed one.
const CLEARANCE: usize = 3;
const PYTHON_INDENT: &str = "    ";

pub fn mistakes(specimen: &Specimen, stale_slices: &[StaleSlice], dice: &mut Dice) -> Vec<Probe> {
    let mut probes = vec![no_edit(dice)];
    probes.extend(left_out(specimen, dice));
    probes.extend(on_look_alike(specimen, dice));
    probes.extend(in_decoy(specimen, dice));
    probes.extend(from_stale_slice(specimen, stale_slices));
    probes.extend(slips(specimen, dice));
    probes.extend(match specimen.task.language {
        Language::Python => reindented(specimen, dice),
        _ => brace_moved(specimen, dice),
    });
    probes.extend(whole_file(specimen.task));
    probes
}

/// The old text with each of `edits`, which are in order, made.
fn with_edits(old: &[&str], new: &[&str], edits: &[Hunk]) -> String {
    let mut lines: Vec<&str> = Vec::new();
    let mut next_row = 0;
    for edit in edits {
        lines.extend(&old[next_row..edit.old.start]);
        lines.extend(&new[edit.new.clone()]);
        next_row = edit.old.end;
    }
    lines.extend(&old[next_row..]);
    join_lines(lines)
}

/// An oracle that owes nothing to the grader: texts with other characters than spacing differ.
fn really_differ(a: &str, b: &str) -> bool {
    !without_spacing(a).eq(without_spacing(b))
}

fn without_spacing(text: &str) -> impl Iterator<Item = u8> {
    text.bytes().filter(|byte| !byte.is_ascii_whitespace())
}

fn no_edit(dice: &mut Dice) -> Probe {
    let reply = dice.pick(&["", "Done. I made all the changes."]);
    Probe::of_reply("no edit", reply.to_owned(), &[NoEdits])
}

fn left_out(specimen: &Specimen, dice: &mut Dice) -> Option<Probe> {
    let change = specimen.change;
    let mut edits = change.edits.clone();
    edits.remove(dice.below(edits.len()));
    let text = with_edits(&change.old, &change.new, &edits);
    let was_only_edit = specimen.changes.len() == 1 && edits.is_empty();
    if was_only_edit || !really_differ(&text, specimen.text) {
        return None;
    }
    let fails_as: &[Reason] = if specimen.has_ambiguous_diff() {
        ANY_FLAW
    } else if specimen.parses(&text) {
        &[Incomplete]
    } else {
        &[Incomplete, BrokenSyntax]
    };
    Some(specimen.probe("one edit left out", text, fails_as))
}

fn on_look_alike(specimen: &Specimen, dice: &mut Dice) -> Option<Probe> {
    let change = specimen.change;
    let mut edits = change.edits.clone();
    let misplaced = &mut edits[dice.below(change.edits.len())];
    let length = misplaced.old.len();
    let start = dice
        .shuffled(look_alikes(&change.old, &misplaced.old, &change.old))
        .into_iter()
        .find(|&start| is_clear_of_edits(change, start, start + length))?;
    misplaced.old = start..start + length;
    edits.sort_by_key(|edit| edit.old.start);
    let text = with_edits(&change.old, &change.new, &edits);
    // In real code, the look-alike may read as the edit would leave it.
    if !really_differ(&text, specimen.text) || text == specimen.task.files[change.path] {
        return None;
    }
    Some(specimen.probe("edit made on a look-alike", text, ANY_FLAW))
}

fn is_clear_of_edits(change: &FileChange, start: usize, end: usize) -> bool {
    let mut edits = change.edits.iter();
    edits.all(|edit| end + CLEARANCE < edit.old.start || edit.old.end + CLEARANCE < start)
}

fn in_decoy(specimen: &Specimen, dice: &mut Dice) -> Option<Probe> {
    let Specimen { task, change, .. } = specimen;
    let decoy = dice.shuffled(decoys_of(task, change.path)).pop()?;
    let decoy_text = &task.files[decoy];
    let decoy_lines = diff::lines(decoy_text);
    let mut edit = dice.pick(&change.edits);
    let start = look_alikes(&change.old, &edit.old, &decoy_lines)
        .into_iter()
        .min_by_key(|start| start.abs_diff(edit.old.start))?;
    edit.old = start..start + edit.old.len();
    let text = with_edits(&decoy_lines, &change.new, &[edit]);
    if !really_differ(&text, decoy_text) {
        return None;
    }
    Some(specimen.probe_on("edit made in a decoy file too", decoy, text, &[WrongFile]))
}

fn decoys_of<'a>(task: &'a Task, target: &str) -> impl Iterator<Item = &'a String> {
    let paths = task.files.keys();
    paths.filter(move |path| !task.expected.contains_key(*path) && are_copies(path, target))
}

fn from_stale_slice(specimen: &Specimen, slices: &[StaleSlice]) -> Option<Probe> {
    let slice = slices.first()?;
    let quotes_every_line = !matches!(specimen.task.format, Format::Whole | Format::Selectors);
    if !quotes_every_line {
        return None;
    }
    let edited = format!("{}edited\n", slice.text);
    let mut change = FileChange::new(&slice.path, &slice.text, &edited);
    change.anchor(change.old.len());
    let kind = "search text from a stale slice";
    Some(Probe::of_reply(
        kind,
        specimen.reply_with(&change),
        &[NotFound],
    ))
}

/// A closing brace goes below the statement that followed it.
fn brace_moved(specimen: &Specimen, dice: &mut Dice) -> Option<Probe> {
    let mut lines = specimen.change.new.clone();
    let statement = specimen.statement_near_edit(dice, |piece| follows_brace(piece, &lines))?;
    lines.swap(statement.row - 1, statement.row);
    Some(specimen.probe("brace moved", join_lines(lines), ANY_FLAW))
}

fn follows_brace(statement: &Piece, lines: &[&str]) -> bool {
    statement.row > 0 && lines[statement.row - 1].trim() == "}"
}

fn reindented(specimen: &Specimen, dice: &mut Dice) -> Option<Probe> {
    let statement = specimen.statement_near_edit(dice, |_| true)?;
    let margin = specimen.margin(statement.row);
    let goes_deeper = dice.chance(50);
    let new_margin = if !has_sibling_above(specimen, statement) {
        // The only statement of a block may stand at any depth, so it has to leave the block.
        String::new()
    } else if goes_deeper {
        format!("{margin}{PYTHON_INDENT}")
    } else {
        margin[..margin.len().saturating_sub(PYTHON_INDENT.len())].to_owned()
    };
    let start = statement.bytes.start;
    let text = specimen.spliced(start - margin.len()..start, &new_margin);
    let fails_as = &[Collateral, WrongChange, BrokenSyntax];
    Some(specimen.probe("Python line indented or dedented", text, fails_as))
}

fn has_sibling_above(specimen: &Specimen, statement: &Piece) -> bool {
    let margin = specimen.margin(statement.row);
    let mut statements = specimen.statements.iter();
    statements.any(|above| above.row + 1 == statement.row && specimen.margin(above.row) == margin)
}

fn whole_file(task: &Task) -> Option<Probe> {
    let limits = task.goal().echo_limits?;
    let mut changes = task.changes();
    let largest = changes.iter_mut().max_by_key(|change| change.old.len())?;
    let filled_lines = largest.old.iter().filter(|line| !is_blank(line)).count();
    let changed_lines: usize = largest.edits.iter().map(|edit| edit.old.len()).sum();
    if filled_lines <= limits.block + changed_lines {
        return None;
    }
    largest.anchor(largest.old.len());
    let reply = task.format.render(&changes);
    Some(Probe::of_reply("whole file echoed", reply, &[TooMuchEcho]))
}

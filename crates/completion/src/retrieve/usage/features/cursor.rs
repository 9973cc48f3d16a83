//! What kind of place the hidden line is in. It is the same for all candidates.

use repobench_syntax::Language;

use super::sheet::{Sheet, share};
use crate::retrieve::usage::code::{Code, Line};
use crate::retrieve::usage::survey::Survey;

const LINES_OF_A_STATEMENT: usize = 12;

pub fn note(survey: &Survey, sheet: &mut Sheet) {
    let language = survey.question.language;
    sheet.note("always", 1.0);
    sheet.note("python", language == Language::Python);
    sheet.note("java", language == Language::Java);
    sheet.note("typescript", language == Language::TypeScript);
    sheet.note("go", language == Language::Go);
    sheet.note("rust", language == Language::Rust);
    note_progress(survey, sheet);
    note_last_line(&survey.code, sheet);
    note_surroundings(&survey.code, sheet);
}

fn note_progress(survey: &Survey, sheet: &mut Sheet) {
    let candidates = survey.candidates.len();
    let unused = survey
        .candidates
        .iter()
        .filter(|one| one.uses.is_empty())
        .count();
    let uses: usize = survey.candidates.iter().map(|one| one.uses.len()).sum();
    sheet.count("candidates", candidates);
    sheet.count("unused_candidates", unused);
    sheet.note("share_unused", share(unused, candidates));
    sheet.count("uses_of_all", uses);
    sheet.count("lines_so_far", survey.code.lines.len());
    sheet.count("declarations_so_far", survey.code.declarations.len());
    sheet.count("lines_in_body", survey.code.body().len());
}

fn note_last_line(code: &Code, sheet: &mut Sheet) {
    let none = Line::default();
    let last = code.back(1).unwrap_or(&none);
    let starts = |words: &[&str]| words.contains(&last.first_word());
    sheet.note("after_blank", code.gap.contains(&""));
    sheet.note("after_two_blanks", code.gap.ends_with(&["", ""]));
    sheet.note(
        "after_comment",
        code.gap.last().is_some_and(|line| !line.is_empty()),
    );
    sheet.note("after_margin", last.indent == 0);
    sheet.count("indentation", last.indent);
    sheet.note("after_open_parenthesis", last.text.ends_with(['(', '[']));
    sheet.note("after_open_block", last.text.ends_with(['{', ':']));
    sheet.note("after_comma", last.text.ends_with(','));
    sheet.note("after_semicolon", last.text.ends_with(';'));
    sheet.note("after_close", last.text.starts_with(['}', ')', ']']));
    sheet.note("after_decorator", last.text.starts_with(['@', '#']));
    sheet.note("after_declaration", last.is_declaration());
    sheet.note("after_condition", starts(&["if", "elif", "else"]));
    sheet.note(
        "after_catch",
        starts(&["except", "catch"]) || last.words.contains("err"),
    );
    sheet.note(
        "after_case",
        starts(&["case", "match", "switch"]) || last.text.contains(" => "),
    );
    sheet.note("after_exit", starts(&["return", "raise", "throw", "break"]));
    sheet.note("after_assignment", last.text.contains("= "));
}

fn note_surroundings(code: &Code, sheet: &mut Sheet) {
    let open_call = opener(code.last(LINES_OF_A_STATEMENT), '(', ')');
    let open_block = opener(code.body(), '{', '}');
    let declares_data = |line: &Line| {
        ["struct", "interface", "type", "enum", "class"]
            .iter()
            .any(|word| line.words.contains(word))
    };
    sheet.note("in_parameters", open_call.is_some_and(Line::is_declaration));
    sheet.note(
        "in_arguments",
        open_call.is_some_and(|line| !line.is_declaration()),
    );
    sheet.note("in_block", open_block.is_some());
    sheet.note("in_fields", open_block.is_some_and(declares_data));
    sheet.note("under_type", code.body().first().is_some_and(declares_data));
    sheet.note(
        "in_test",
        code.body()
            .first()
            .is_some_and(|line| line.text.to_lowercase().contains("test")),
    );
}

/// The last line whose bracket is still open.
fn opener<'l, 'a>(lines: &'l [Line<'a>], open: char, close: char) -> Option<&'l Line<'a>> {
    let mut depth = 0;
    lines.iter().rfind(|line| {
        depth += line.opened(open, close);
        depth > 0
    })
}

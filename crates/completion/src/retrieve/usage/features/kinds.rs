//! What kind of thing a candidate is.

use repobench_syntax::identifiers;

use super::sheet::{Sheet, share};
use crate::paths::{count_shared_parts, parent};
use crate::retrieve::usage::candidate::Candidate;
use crate::retrieve::usage::survey::Survey;

pub fn note(survey: &Survey, candidate: &Candidate, sheet: &mut Sheet) {
    note_definition(candidate, sheet);
    note_name(candidate, sheet);
    note_home(survey, candidate, sheet);
}

fn note_definition(candidate: &Candidate, sheet: &mut Sheet) {
    let says = |words: &[&str]| identifiers(candidate.opening).any(|word| words.contains(&word));
    let signature = candidate.signature.trim_start();
    let text = &candidate.snippet.snippet;
    let is_function = says(&["def", "func", "fn", "function"])
        || (signature.starts_with('(') && !says(&["class", "struct"]));
    sheet.note("is_function", is_function);
    sheet.note(
        "is_class",
        says(&["class", "struct"]) || signature.starts_with("struct"),
    );
    sheet.note(
        "is_interface",
        says(&["interface", "trait"]) || signature.starts_with("interface"),
    );
    sheet.note(
        "is_abstract",
        says(&["abstract"]) || signature.contains("ABC"),
    );
    sheet.note("is_enum", says(&["enum"]) || signature.contains("Enum"));
    sheet.note("is_alias", says(&["type"]) && !text.contains('{'));
    sheet.note(
        "is_value",
        says(&["const", "var", "static", "let"]) || signature.starts_with(['=', ':']),
    );
    sheet.note(
        "is_annotation",
        candidate.opening.contains("@interface") || candidate.head.contains("decorator"),
    );
    sheet.note("is_generic", signature.starts_with(['<', '[']));
    sheet.note(
        "gives_boolean",
        identifiers(signature)
            .last()
            .is_some_and(|word| word.starts_with("bool")),
    );
    sheet.count("parameters", signature.matches(',').count());
    sheet.count("lines_of_definition", text.lines().count());
}

fn note_name(candidate: &Candidate, sheet: &mut Sheet) {
    let name = candidate.name;
    let has_stem = |stems: &[&str]| {
        stems
            .iter()
            .any(|stem| candidate.name_stems.contains(*stem))
    };
    sheet.note(
        "named_as_type",
        name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase),
    );
    sheet.note("named_as_constant", !name.contains(char::is_lowercase));
    sheet.note(
        "named_as_error",
        has_stem(&["error", "err", "excep", "warni"]),
    );
    sheet.note(
        "named_as_maker",
        has_stem(&["new", "creat", "make", "get", "build"]),
    );
    sheet.note(
        "named_as_question",
        has_stem(&["is", "has", "check", "asser", "valid"]),
    );
    sheet.note("named_as_base", has_stem(&["base", "abstr", "mixin"]));
    sheet.note(
        "named_as_settings",
        has_stem(&["optio", "confi", "conte", "param", "prop"]),
    );
    sheet.count("words_in_name", candidate.name_stems.len());
}

fn note_home(survey: &Survey, candidate: &Candidate, sheet: &mut Sheet) {
    let path = &candidate.snippet.path;
    let own = survey.question.file_path;
    let shared_folders = count_shared_parts(path, own);
    let neighbours = survey
        .candidates
        .iter()
        .filter(|other| other.snippet.path == *path);
    let used_neighbours = neighbours
        .clone()
        .filter(|other| !other.uses.is_empty())
        .count();
    let import = survey
        .imports
        .first_mention(candidate.name)
        .map(|word| word.line);
    sheet.note("imported_by_name", import.is_some());
    sheet.note(
        "imported_for_types",
        import.is_some_and(|line| line.contains("type ") || line.starts_with("    from")),
    );
    sheet.note(
        "imported_to_export",
        import.is_some_and(|line| line.starts_with("pub")),
    );
    sheet.note(
        "shared_folders",
        share(shared_folders, own.matches('/').count()),
    );
    sheet.note("in_same_folder", parent(path) == parent(own));
    sheet.count("neighbours", neighbours.clone().count());
    sheet.note(
        "neighbours_used",
        share(used_neighbours, neighbours.count()),
    );
}

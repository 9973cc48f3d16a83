//! Chooses the lines of a file to hide, and builds their rows.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use jiff::tz::TimeZone;
use repobench_common::Dice;
use repobench_model::tokens::estimate;
use repobench_patch::internal::join_lines;

use super::{Repository, Source, Target, Usage, history};
use crate::row::{Layout, level_of};
use crate::{Row, Setting, Snippet, last_lines, prompt};

const CROPPED_LINES: usize = 120;
const LONGEST_LINE: usize = 400;

/// The rows that could be hidden in each setting, each with its gold.
fn hideable(source: &Source, usage: &Usage) -> BTreeMap<Setting, Vec<(usize, Option<Target>)>> {
    let mut by_row: BTreeMap<usize, BTreeSet<Target>> = BTreeMap::new();
    let mut first_rows: BTreeMap<Target, usize> = BTreeMap::new();
    for &(row, target) in &usage.uses {
        by_row.entry(row).or_default().insert(target);
        first_rows
            .entry(target)
            .and_modify(|first| *first = row.min(*first))
            .or_insert(row);
    }
    let doubtful = BTreeSet::from_iter(
        usage
            .doubtful_rows
            .iter()
            .copied()
            .chain(source.import_rows.iter().cloned().flatten()),
    );
    let mut settings: BTreeMap<Setting, Vec<_>> = BTreeMap::new();
    for &row in source
        .code_rows
        .iter()
        .filter(|row| !doubtful.contains(row))
    {
        let (setting, gold) = match by_row.get(&row).map(Vec::from_iter).as_deref() {
            None => (Setting::InFile, None),
            Some(&[&gold]) if first_rows[&gold] == row => (Setting::CrossFileFirst, Some(gold)),
            Some(&[&gold]) => (Setting::CrossFileRandom, Some(gold)),
            // With two right answers, one of them would be scored as wrong.
            Some(_) => continue,
        };
        settings.entry(setting).or_default().push((row, gold));
    }
    settings
}

pub fn of_file(repository: &Repository, file: usize, usage: &Usage) -> Result<Vec<Row>> {
    let (source, options) = (&repository.sources[file], &repository.options);
    let candidates = BTreeSet::from_iter(
        usage
            .imported
            .iter()
            .chain(usage.uses.iter().map(|(_, target)| target))
            .copied(),
    );
    if candidates.is_empty() {
        return Ok(Vec::new());
    }
    let definition = |&(file, index): &Target| {
        (
            &repository.sources[file].path,
            &repository.sources[file].definitions[index],
        )
    };
    let lines: Vec<&str> = source.text.lines().collect();
    let is_import = BTreeSet::from_iter(source.import_rows.iter().cloned().flatten());
    let import_statement = is_import
        .iter()
        .filter_map(|&row| lines.get(row).copied())
        .collect::<Vec<_>>()
        .join("\n");
    let dates = if options.since.is_some() || options.dated {
        Some(history::line_dates(&repository.root, &source.path)?)
    } else {
        None
    };
    let date_of = |row: usize| dates.as_ref()?.get(row).copied();
    let is_new_enough = |row: usize| {
        dates.is_none()
            || date_of(row).is_some_and(|date| {
                options
                    .since
                    .is_none_or(|day| date.to_zoned_datetime(TimeZone::UTC).date() >= day)
            })
    };
    let mut dice = Dice::keyed(&format!("mine {} {}", options.seed, source.path));
    let mut rows = Vec::new();
    for (setting, places) in hideable(source, usage) {
        let to_row = |(row, gold): (usize, Option<Target>)| {
            let next_line = lines[row];
            let all_code = join_lines(
                (0..row)
                    .filter(|row| !is_import.contains(row))
                    .map(|row| lines[row]),
            );
            let reveals = |text: &str| {
                memchr::memmem::find(text.as_bytes(), next_line.trim().as_bytes()).is_some()
            };
            if reveals(&all_code)
                || reveals(&import_statement)
                || candidates
                    .iter()
                    .any(|target| reveals(&definition(target).1.snippet))
            {
                return None;
            }
            let order = Dice::keyed(&format!("order {} {} {row}", options.seed, source.path))
                .shuffled(&candidates);
            let mut row = Row {
                repo_name: repository.name.clone(),
                file_path: source.path.clone(),
                context: order
                    .iter()
                    .map(|target| definition(target))
                    .map(|(path, found)| Snippet {
                        identifier: found.name.clone(),
                        path: path.clone(),
                        snippet: found.snippet.clone(),
                    })
                    .collect(),
                import_statement: import_statement.clone(),
                token_num: 0,
                cropped_code: last_lines(&all_code, CROPPED_LINES + 1).to_owned(),
                all_code,
                next_line: next_line.to_owned(),
                gold_snippet_index: order
                    .iter()
                    .position(|target| Some(**target) == gold)
                    .map_or(-1, |index| index as i64),
                created_at: date_of(row)
                    .map(|date| date.to_string())
                    .unwrap_or_default(),
                level: String::new(),
                language: source.language,
                setting,
                line: row as u64 + 1,
                layout: Layout::Snippets,
            };
            let mark = source.language.line_comment();
            let snippet_tokens = candidates.iter().map(definition).map(|(path, found)| {
                found.tokens.get_or_init(|| {
                    estimate(&format!("{mark} Path: {path}\n{}\n\n", found.snippet))
                })
            });
            row.token_num = (snippet_tokens.sum::<usize>()
                + estimate(&format!(
                    "{mark} Repo Name: {}\n{}",
                    row.repo_name,
                    prompt::file_part(&row)
                ))) as u64;
            row.level = level_of(row.token_num).to_owned();
            Some(row)
        };
        let is_fit =
            |(row, _): &(usize, _)| lines[*row].len() <= LONGEST_LINE && is_new_enough(*row);
        rows.extend(
            dice.shuffled(places)
                .into_iter()
                .filter(is_fit)
                .filter_map(to_row)
                .take(options.per_file),
        );
    }
    rows.sort_by_key(|row| row.line);
    Ok(rows)
}

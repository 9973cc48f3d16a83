//! Scores prediction files: RepoBench's, of v1.1 and of the paper, and LongBench's.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use rayon::prelude::*;
use repobench_common::jsonl;
use repobench_syntax::Language;
use serde::Deserialize;
use serde_json::Value;

use super::extract::{Rules, longbench_line};
use super::metrics::{Scores, Similarity, Tally};
use super::row::Hints;

#[derive(Deserialize)]
struct Prediction {
    #[serde(alias = "data_idx")]
    idx: Option<Value>,
    pred: Option<String>,
    gt: Option<String>,
    generated: Option<String>,
    label: Option<String>,
    answers: Option<Vec<String>>,
    language: Option<String>,
}

struct Scored {
    idx: Option<String>,
    rules: Rules,
    is_of_the_paper: bool,
    tally: Tally,
}

fn score_line(
    line: &jsonl::Line,
    language: Option<Language>,
    hinted: Option<Language>,
    similarity: Option<Similarity>,
) -> Result<Scored> {
    let Prediction {
        idx,
        pred,
        gt,
        generated,
        label,
        answers,
        language: named,
    } = line.parse()?;
    let language = language
        .or(named.and_then(|name| name.parse().ok()))
        .or(hinted);
    let is_of_the_paper = generated.is_some();
    let (rules, tally) = match (pred.or(generated), gt.or(label), answers) {
        (Some(prediction), Some(gold), _) => {
            let language = language.with_context(|| {
                format!("{}: CodeBLEU needs the language, and the path does not name it. Give --language", line.place)
            })?;
            (
                Rules::RepoBench,
                Tally::of(
                    &prediction,
                    &gold,
                    Some(language),
                    similarity.unwrap_or(Similarity::Indel),
                    Rules::RepoBench,
                ),
            )
        }
        (Some(completion), None, Some(answers)) if !answers.is_empty() => {
            let tally = |gold: &String| {
                Tally::of(
                    longbench_line(&completion),
                    gold,
                    language,
                    similarity.unwrap_or(Similarity::Difflib),
                    Rules::LongBench,
                )
            };
            (
                Rules::LongBench,
                answers
                    .iter()
                    .map(tally)
                    .max_by(|a, b| a.es.total_cmp(&b.es))
                    .unwrap_or_default(),
            )
        }
        _ => bail!(
            "{}: a prediction needs `pred` with `gt` or `answers`, or `generated` with `label`",
            line.place
        ),
    };
    Ok(Scored {
        idx: idx.map(|idx| idx.to_string()),
        rules,
        is_of_the_paper,
        tally,
    })
}

fn files_at(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let mut files = std::fs::read_dir(path)?
        .map(|entry| Ok(entry?.path()))
        .collect::<Result<Vec<_>>>()?;
    files.retain(|file| {
        file.extension()
            .is_some_and(|end| end.eq_ignore_ascii_case("jsonl"))
    });
    files.sort();
    ensure!(
        !files.is_empty(),
        "{} holds no .jsonl files of predictions",
        path.display()
    );
    Ok(files)
}

pub fn score(
    path: &Path,
    language: Option<Language>,
    similarity: Option<Similarity>,
) -> Result<Scores> {
    let mut by_setting: BTreeMap<String, Tally> = BTreeMap::new();
    let mut rules = None;
    for file in files_at(path)? {
        let hinted = Hints::of_path(&std::path::absolute(&file)?.to_string_lossy()).language;
        let name = file.file_stem().unwrap_or_default().to_string_lossy();
        let tally = by_setting
            .entry(
                Hints::of_path(&name)
                    .setting
                    .map_or_else(|| name.to_string(), |setting| setting.to_string()),
            )
            .or_default();
        let mut seen = std::collections::HashSet::new();
        let mut latest: BTreeMap<String, Tally> = BTreeMap::new();
        for batch in jsonl::batches(jsonl::lines(&file)?, 4_096) {
            for scored in batch?
                .par_iter()
                .map(|line| score_line(line, language, hinted, similarity))
                .collect::<Vec<_>>()
            {
                let scored = scored?;
                ensure!(
                    *rules.get_or_insert(scored.rules) == scored.rules,
                    "{} mixes LongBench's predictions with RepoBench's",
                    path.display()
                );
                // Of a repeated `idx`, the paper's script keeps the last and v1.1's the first.
                match scored.idx {
                    Some(idx) if scored.is_of_the_paper => drop(latest.insert(idx, scored.tally)),
                    Some(idx) if !seen.insert(idx.clone()) => {}
                    _ => tally.add(&scored.tally),
                }
            }
        }
        latest.values().for_each(|last| tally.add(last));
    }
    let rules = rules.with_context(|| format!("{} holds no predictions", path.display()))?;
    Ok(Scores::of(
        &by_setting,
        similarity.unwrap_or(Similarity::default_of(rules)),
        rules,
    ))
}

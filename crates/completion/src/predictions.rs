//! Scores prediction files: RepoBench's, of v1.1 and of the paper, and LongBench's.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use rayon::prelude::*;
use repobench_common::jsonl;
use repobench_syntax::Language;
use serde::Deserialize;
use serde_json::Value;

use crate::extract::{Rules, longbench_line};
use crate::hints::Hints;
use crate::metrics::scores::Scores;
use crate::metrics::similarity::Similarity;
use crate::metrics::tally::Tally;
use crate::row::LANGUAGES;

const LINES_IN_BATCH: usize = 4_096;

/// The fields of every layout: v1.1 has `pred` and `gt`, the paper `generated` and `label`, and
/// LongBench `pred` and `answers`.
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
    /// An export says so if its run was scored as LongBench does.
    rules: Option<Rules>,
}

struct Scored {
    idx: Option<String>,
    rules: Rules,
    is_of_the_paper: bool,
    tally: Tally,
}

struct Scorer<'a> {
    /// The file or folder that is scored.
    path: &'a Path,
    language: Option<Language>,
    similarity: Option<Similarity>,
    /// Those of the first prediction, which all others must share.
    rules: Option<Rules>,
}

pub fn score(
    path: &Path,
    language: Option<Language>,
    similarity: Option<Similarity>,
) -> Result<Scores> {
    let mut scorer = Scorer {
        path,
        language,
        similarity,
        rules: None,
    };
    let mut by_setting: BTreeMap<String, Tally> = BTreeMap::new();
    for file in files_at(path)? {
        scorer.add_file(&file, by_setting.entry(setting_name(&file)).or_default())?;
    }
    let Some(rules) = scorer.rules else {
        bail!("{} holds no predictions", path.display());
    };
    Ok(Scores::of(
        &by_setting,
        scorer.similarity_under(rules),
        rules,
    ))
}

fn files_at(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let mut files = files_in(path)?;
    // An export in several languages has a folder for each.
    for folder in LANGUAGES.map(|language| path.join(language.to_string())) {
        if folder.is_dir() {
            files.extend(files_in(&folder)?);
        }
    }
    files.sort();
    ensure!(
        !files.is_empty(),
        "{} holds no .jsonl files of predictions",
        path.display()
    );
    Ok(files)
}

fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in std::fs::read_dir(folder)? {
        let file = entry?.path();
        let extension = file.extension().unwrap_or_default();
        if extension.eq_ignore_ascii_case("jsonl") {
            files.push(file);
        }
    }
    Ok(files)
}

/// The setting that the file is named after, or else its bare name.
fn setting_name(file: &Path) -> String {
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    match Hints::of_path(&stem).setting {
        Some(setting) => setting.to_string(),
        None => stem.into_owned(),
    }
}

impl Scorer<'_> {
    fn similarity_under(&self, rules: Rules) -> Similarity {
        self.similarity.unwrap_or(Similarity::default_of(rules))
    }

    /// Of a repeated `idx`, the paper's script keeps the last and v1.1's the first.
    fn add_file(&mut self, file: &Path, total: &mut Tally) -> Result<()> {
        let hints = Hints::of_path(&std::path::absolute(file)?.to_string_lossy());
        let mut seen = HashSet::new();
        let mut latest: BTreeMap<String, Tally> = BTreeMap::new();
        for lines in jsonl::batches(jsonl::lines(file)?, LINES_IN_BATCH) {
            let batch: Vec<Result<Scored>> = lines?
                .par_iter()
                .map(|line| self.score_line(line, hints))
                .collect();
            for scored in batch {
                let scored = scored?;
                self.settle_rules(scored.rules)?;
                if scored.is_of_the_paper
                    && let Some(idx) = scored.idx
                {
                    latest.insert(idx, scored.tally);
                } else if scored.idx.is_none_or(|idx| seen.insert(idx)) {
                    total.add(&scored.tally);
                }
            }
        }
        for tally in latest.values() {
            total.add(tally);
        }
        Ok(())
    }

    fn settle_rules(&mut self, rules: Rules) -> Result<()> {
        ensure!(
            *self.rules.get_or_insert(rules) == rules,
            "{} mixes LongBench's predictions with RepoBench's",
            self.path.display()
        );
        Ok(())
    }

    fn score_line(&self, line: &jsonl::Line, hints: Hints) -> Result<Scored> {
        let fields: Prediction = line.parse()?;
        let named = fields.language.and_then(|name| name.parse().ok());
        let language = self.language.or(named).or(hints.language);
        let is_of_the_paper = fields.generated.is_some();
        let predicted = fields.pred.or(fields.generated);
        let gold = fields.gt.or(fields.label);
        let rules = if gold.is_some() {
            fields.rules.unwrap_or_default()
        } else {
            Rules::LongBench
        };
        let similarity = self.similarity_under(rules);
        let tally = match (predicted, gold, fields.answers) {
            (Some(predicted), Some(gold), _) => {
                ensure!(
                    language.is_some(),
                    "{}: CodeBLEU needs the language, and the path does not name it. \
                     Give --language",
                    line.place
                );
                Tally::of(&predicted, &gold, language, similarity, rules)
            }
            (Some(completion), None, Some(answers)) if !answers.is_empty() => {
                let predicted = longbench_line(&completion);
                answers
                    .iter()
                    .map(|gold| Tally::of(predicted, gold, language, similarity, rules))
                    .max_by(|a, b| a.es.total_cmp(&b.es))
                    .unwrap_or_default()
            }
            _ => bail!(
                "{}: a prediction needs `pred` with `gt` or `answers`, or `generated` with `label`",
                line.place
            ),
        };
        Ok(Scored {
            idx: fields.idx.map(|idx| idx.to_string()),
            rules,
            is_of_the_paper,
            tally,
        })
    }
}

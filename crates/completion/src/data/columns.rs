//! Maps the columns of every published layout onto a row.

use std::str::FromStr;

use anyhow::{Context, Result, bail, ensure};
use repobench_syntax::Language;
use serde::Deserialize;
use serde_json::Value;

use crate::hints::Hints;
use crate::level::level_of;
use crate::row::{LANGUAGES, Layout, NO_GOLD, Row, Setting, Snippet};

/// Numbers are floats, for pandas writes `3.0` once a column has a gap.
#[derive(Deserialize)]
pub struct Columns {
    repo_name: Option<String>,
    file_path: Option<String>,
    context: Option<Value>,
    import_statement: Option<String>,
    token_num: Option<f64>,
    cropped_code: Option<String>,
    code: Option<String>,
    all_code: Option<String>,
    next_line: Option<String>,
    #[serde(alias = "golden_snippet_index")]
    gold_snippet_index: Option<f64>,
    created_at: Option<Value>,
    level: Option<String>,
    language: Option<String>,
    setting: Option<String>,
    line: Option<f64>,
    suffix: Option<String>,
    commit: Option<String>,
    input: Option<String>,
    answers: Option<Vec<String>>,
}

impl Columns {
    pub fn into_row(mut self, hints: Hints) -> Result<Row> {
        let is_longbench = self.answers.is_some();
        if let Some(answers) = self.answers.take() {
            self.fill_in_for_longbench(answers)?;
        }
        let mut context = Vec::new();
        let layout = match required(self.context.take(), "context")? {
            Value::String(text) if is_longbench => Layout::LongBench(text),
            Value::String(text) => Layout::Commented(text),
            Value::Array(items) => {
                context = items.into_iter().map(snippet_of).collect::<Result<_>>()?;
                Layout::Snippets
            }
            _ => bail!("`context` is neither a list nor a text"),
        };
        let file_path = required(self.file_path.take(), "file_path")?;
        let next_line = required(self.next_line.take(), "next_line")?;
        let language = self.language(&file_path, hints)?;
        let setting = self.setting(hints)?;
        let gold_snippet_index = if setting != Setting::InFile && layout == Layout::Snippets {
            self.gold_among(context.len())?
        } else {
            NO_GOLD
        };
        let level = self.level(hints);
        let created_at = match self.created_at {
            Some(Value::String(time)) => time,
            _ => String::new(),
        };
        Ok(Row {
            repo_name: required(self.repo_name, "repo_name")?,
            file_path,
            context,
            import_statement: required(self.import_statement, "import_statement")?,
            token_num: self.token_num.unwrap_or(0.0) as u64,
            cropped_code: required(self.cropped_code.or(self.code), "cropped_code")?,
            all_code: self.all_code.unwrap_or_default(),
            next_line,
            gold_snippet_index,
            created_at,
            level,
            language,
            setting,
            line: self.line.unwrap_or(0.0) as u64,
            suffix: self.suffix,
            commit: self.commit.unwrap_or_default(),
            layout,
        })
    }

    /// LongBench has other names for two columns, and lacks the rest.
    fn fill_in_for_longbench(&mut self, answers: Vec<String>) -> Result<()> {
        self.next_line = Some(answers.into_iter().next().context("`answers` is empty")?);
        self.code = Some(required(self.input.take(), "input")?);
        self.repo_name = Some(String::new());
        self.file_path = Some(String::new());
        self.import_statement = Some(String::new());
        self.setting = Some(Setting::CrossFileFirst.to_string());
        Ok(())
    }

    fn language(&self, file_path: &str, hints: Hints) -> Result<Language> {
        let language = match &self.language {
            Some(name) => parse_name(name, "language")?,
            None => Language::of_mined_path(file_path)
                .or(hints.language)
                .context("the row's language is unknown. Give --language")?,
        };
        ensure!(
            LANGUAGES.contains(&language),
            "rows are Python, Java, TypeScript, Go or Rust, not {language}"
        );
        Ok(language)
    }

    fn setting(&self, hints: Hints) -> Result<Setting> {
        if let Some(name) = &self.setting {
            return parse_name(name, "setting");
        }
        match hints.setting {
            Some(setting) => Ok(setting),
            None if self.gold_snippet_index == Some(NO_GOLD as f64) => Ok(Setting::InFile),
            None => bail!(
                "neither a `setting` column nor the file's name gives the setting. \
                 Name it with --setting"
            ),
        }
    }

    fn gold_among(&self, candidates: usize) -> Result<i64> {
        let index = required(self.gold_snippet_index, "gold_snippet_index")?;
        ensure!(
            (0.0..candidates as f64).contains(&index) && index.fract() == 0.0,
            "gold_snippet_index is {index}, but the row has {candidates} snippets"
        );
        Ok(index as i64)
    }

    fn level(&self, hints: Hints) -> String {
        if let Some(level) = &self.level {
            return level.trim().to_lowercase();
        }
        let by_size = self.token_num.map(|tokens| level_of(tokens as u64));
        hints.level.or(by_size).unwrap_or_default().to_owned()
    }
}

fn required<T>(value: Option<T>, column: &str) -> Result<T> {
    value.with_context(|| format!("the column `{column}` is missing"))
}

fn parse_name<T: FromStr>(name: &str, column: &str) -> Result<T> {
    let parsed = name.trim().parse().ok();
    parsed.with_context(|| format!("unknown {column} `{name}`"))
}

fn snippet_of(item: Value) -> Result<Snippet> {
    match item {
        Value::String(snippet) => Ok(Snippet {
            snippet,
            ..Snippet::default()
        }),
        other => serde_json::from_value(other).context("an item of `context` is not a snippet"),
    }
}

//! One question of RepoBench, in the v1.1 layout, and how the other layouts map onto it.

use anyhow::{Context, Result, bail, ensure};
use repobench_syntax::Language;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use strum::{Display, EnumString, VariantArray};

/// What kind of line is hidden.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    Display,
    EnumString,
    VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
#[non_exhaustive]
pub enum Setting {
    /// The file's first use of something from another file.
    #[strum(to_string = "cross_file_first", serialize = "cff")]
    CrossFileFirst,
    /// A later use.
    #[strum(to_string = "cross_file_random", serialize = "cfr")]
    CrossFileRandom,
    /// A line that uses nothing from another file.
    #[strum(to_string = "in_file", serialize = "if")]
    InFile,
}

/// The definition of one name that a file takes from another.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Snippet {
    /// The name.
    #[serde(default)]
    pub identifier: String,
    /// The file that defines it.
    #[serde(default)]
    pub path: String,
    /// Its source.
    pub snippet: String,
}

/// A hidden line, the code before it, and the snippets that it may need.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Row {
    /// The repository.
    pub repo_name: String,
    /// The file that holds the hidden line.
    pub file_path: String,
    /// The candidates.
    pub context: Vec<Snippet>,
    /// The file's imports.
    pub import_statement: String,
    /// The size of the prompt in GPT-4 tokens.
    pub token_num: u64,
    /// Up to 120 lines before the hidden one, without the imports.
    pub cropped_code: String,
    /// All the lines before the hidden one, without the imports.
    pub all_code: String,
    /// The hidden line.
    pub next_line: String,
    /// The candidate that the hidden line uses, or -1.
    pub gold_snippet_index: i64,
    /// When the code was written, if known.
    pub created_at: String,
    /// The class of `token_num`, from `2k` to `128k`.
    pub level: String,
    /// Python or Java.
    pub language: Language,
    /// What kind of line is hidden.
    pub setting: Setting,
    /// The number of the hidden line in its file, from 1; 0 if unknown.
    pub line: u64,
    #[serde(skip)]
    pub(crate) layout: Layout,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub enum Layout {
    #[default]
    Snippets,
    /// The paper's RepoBench-C, whose context is one commented text.
    Commented(String),
    LongBench(String),
}

pub const LEVELS: [(&str, u64); 9] = [
    ("2k", 1_600),
    ("4k", 3_600),
    ("8k", 7_200),
    ("12k", 10_800),
    ("16k", 14_400),
    ("24k", 21_600),
    ("32k", 28_800),
    ("64k", 57_600),
    ("128k", 100_000),
];

pub fn level_of(tokens: u64) -> &'static str {
    LEVELS
        .iter()
        .find(|(_, below)| tokens < *below)
        .map_or("128k", |(name, _)| name)
}

/// What a file's path or the command line says about rows that do not say it themselves.
#[derive(Clone, Copy, Default)]
pub struct Hints {
    pub language: Option<Language>,
    pub setting: Option<Setting>,
    pub level: Option<&'static str>,
}

impl Hints {
    /// The innermost part of the path wins.
    pub fn of_path(path: &str) -> Self {
        let mut hints = Self::default();
        for part in path.to_lowercase().split(['/', '\\']) {
            let words: Vec<&str> = part.split(|c: char| !c.is_alphanumeric()).collect();
            let spelled_out = Setting::VARIANTS
                .iter()
                .copied()
                .find(|setting| part.replace('-', "_").contains(&setting.to_string()));
            hints.language = [Language::Python, Language::Java]
                .into_iter()
                .find(|language| words.contains(&language.to_string().as_str()))
                .or(hints.language);
            hints.setting = spelled_out
                .or_else(|| words.iter().find_map(|word| word.parse().ok()))
                .or(hints.setting);
            hints.level = LEVELS
                .iter()
                .map(|(name, _)| *name)
                .find(|name| *name == part)
                .or(hints.level);
        }
        hints
    }
}

/// The columns of every layout. Numbers are floats, for pandas writes `3.0` once a column has a gap.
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
    input: Option<String>,
    answers: Option<Vec<String>>,
}

fn required<T>(value: Option<T>, column: &str) -> Result<T> {
    value.with_context(|| format!("the column `{column}` is missing"))
}

impl Columns {
    pub fn into_row(mut self, hints: Hints) -> Result<Row> {
        let is_longbench = self.answers.is_some();
        if let Some(answers) = self.answers.take() {
            self.next_line = Some(answers.into_iter().next().context("`answers` is empty")?);
            self.code = Some(required(self.input, "input")?);
            (self.repo_name, self.file_path, self.import_statement) = (
                Some(String::new()),
                Some(String::new()),
                Some(String::new()),
            );
            self.setting = Some(Setting::CrossFileFirst.to_string());
        }
        let (context, layout) = match required(self.context, "context")? {
            Value::String(text) => (
                Vec::new(),
                if is_longbench {
                    Layout::LongBench(text)
                } else {
                    Layout::Commented(text)
                },
            ),
            Value::Array(items) => (
                items.into_iter().map(snippet).collect::<Result<_>>()?,
                Layout::Snippets,
            ),
            _ => bail!("`context` is neither a list nor a text"),
        };
        let (file_path, next_line) = (
            required(self.file_path, "file_path")?,
            required(self.next_line, "next_line")?,
        );
        let named = self
            .language
            .map(|name| {
                name.trim()
                    .parse()
                    .ok()
                    .with_context(|| format!("unknown language `{name}`"))
            })
            .transpose()?;
        let language = named
            .or(Language::of_path(&file_path))
            .or(hints.language)
            .context("the row's language is unknown. Give --language")?;
        ensure!(
            [Language::Python, Language::Java].contains(&language),
            "RepoBench rows are Python or Java, not {language}"
        );
        let named = self
            .setting
            .map(|name| {
                name.trim()
                    .parse()
                    .ok()
                    .with_context(|| format!("unknown setting `{name}`"))
            })
            .transpose()?;
        let setting = named
            .or(hints.setting)
            .or((self.gold_snippet_index == Some(-1.0)).then_some(Setting::InFile));
        let setting = setting
            .context("neither a `setting` column nor the file's name gives the setting. Name it with --setting")?;
        let has_gold = setting != Setting::InFile && layout == Layout::Snippets;
        let gold_snippet_index = if has_gold {
            required(self.gold_snippet_index, "gold_snippet_index")?
        } else {
            -1.0
        };
        let candidates = context.len();
        ensure!(
            !has_gold
                || ((0.0..candidates as f64).contains(&gold_snippet_index)
                    && gold_snippet_index.fract() == 0.0),
            "gold_snippet_index is {gold_snippet_index}, but the row has {candidates} snippets"
        );
        let level = self.level.map(|level| level.trim().to_lowercase()).or(hints
            .level
            .or(self.token_num.map(|tokens| level_of(tokens as u64)))
            .map(str::to_owned));
        Ok(Row {
            repo_name: required(self.repo_name, "repo_name")?,
            import_statement: required(self.import_statement, "import_statement")?,
            cropped_code: required(self.cropped_code.or(self.code), "cropped_code")?,
            all_code: self.all_code.unwrap_or_default(),
            token_num: self.token_num.unwrap_or(0.0) as u64,
            created_at: self
                .created_at
                .as_ref()
                .and_then(Value::as_str)
                .unwrap_or_default()
                .to_owned(),
            level: level.unwrap_or_default(),
            line: self.line.unwrap_or(0.0) as u64,
            file_path,
            context,
            next_line,
            gold_snippet_index: gold_snippet_index as i64,
            language,
            setting,
            layout,
        })
    }
}

fn snippet(item: Value) -> Result<Snippet> {
    match item {
        Value::String(snippet) => Ok(Snippet {
            snippet,
            ..Snippet::default()
        }),
        other => serde_json::from_value(other).context("an item of `context` is not a snippet"),
    }
}

impl Row {
    pub(crate) fn gold(&self) -> Option<usize> {
        usize::try_from(self.gold_snippet_index).ok()
    }
}

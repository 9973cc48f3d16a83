//! The few fields of a task that reports group by. Its prompt and files are never held.

use anyhow::Result;
use repobench_common::jsonl;
use repobench_completion::{Rules, Setting};
use repobench_edit::reach::ReachFamily;
use repobench_edit::{Difficulty, Family};
use repobench_patch::Format;
use repobench_run::{Benchmark, Fingerprint};
use repobench_syntax::Language;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

pub enum Facets {
    Edit(EditFacets),
    Reach(ReachFacets),
    Line(LineFacets),
    Rank(RankFacets),
}

#[derive(Deserialize)]
pub struct EditFacets {
    pub id: Box<str>,
    pub language: Language,
    pub edition: u32,
    /// A sealed task has none.
    #[serde(default)]
    pub seed: u64,
    pub family: Family,
    pub difficulty: Difficulty,
    pub format: Format,
    #[serde(default = "usual_scale")]
    pub scale: u32,
    pub source: Option<Box<str>>,
    /// Of a task from a repository, whose id says nothing of what the repository held that day.
    #[serde(skip)]
    pub content_digest: Option<Box<str>>,
}

fn usual_scale() -> u32 {
    1
}

#[derive(Deserialize)]
struct Content {
    files: Value,
    expected: Value,
}

impl EditFacets {
    fn read(line: &jsonl::Line) -> Result<Self> {
        let mut task: Self = line.parse()?;
        if task.source.is_some() {
            let Content { files, expected } = line.parse()?;
            let mut fingerprint = Fingerprint::default();
            fingerprint.add(&files.to_string(), &expected.to_string());
            task.content_digest = Some(fingerprint.hex().into());
        }
        Ok(task)
    }
}

#[derive(Deserialize)]
pub struct ReachFacets {
    pub id: Box<str>,
    pub language: Language,
    pub edition: u32,
    pub seed: u64,
    pub family: ReachFamily,
    pub format: Format,
    pub steps: u32,
}

#[derive(Deserialize)]
pub struct LineFacets {
    pub id: Box<str>,
    pub language: Language,
    pub setting: Setting,
    pub level: Box<str>,
    pub rules: Rules,
    pub repo_name: Box<str>,
    pub file_path: Box<str>,
    pub next_line: Box<str>,
}

#[derive(Deserialize)]
pub struct RankFacets {
    pub id: Box<str>,
    pub language: Language,
    pub setting: Setting,
    pub difficulty: Box<str>,
    /// Older runs do not have it.
    #[serde(default)]
    pub repo_name: Box<str>,
    pub file_path: Box<str>,
    pub candidates: Vec<IgnoredAny>,
    pub gold: usize,
    pub next_line: Box<str>,
}

impl Facets {
    pub(crate) fn read(benchmark: Benchmark, line: &jsonl::Line) -> Result<Self> {
        Ok(match benchmark {
            Benchmark::Edit => Self::Edit(EditFacets::read(line)?),
            Benchmark::Reach => Self::Reach(line.parse()?),
            Benchmark::Complete | Benchmark::Pipeline => Self::Line(line.parse()?),
            Benchmark::Retrieve => Self::Rank(line.parse()?),
        })
    }

    pub fn edit(&self) -> Option<&EditFacets> {
        if let Self::Edit(task) = self {
            Some(task)
        } else {
            None
        }
    }

    pub fn reach(&self) -> Option<&ReachFacets> {
        if let Self::Reach(task) = self {
            Some(task)
        } else {
            None
        }
    }

    pub fn line(&self) -> Option<&LineFacets> {
        if let Self::Line(task) = self {
            Some(task)
        } else {
            None
        }
    }

    pub fn rank(&self) -> Option<&RankFacets> {
        if let Self::Rank(task) = self {
            Some(task)
        } else {
            None
        }
    }

    pub fn id(&self) -> &str {
        match self {
            Self::Edit(task) => &task.id,
            Self::Reach(task) => &task.id,
            Self::Line(task) => &task.id,
            Self::Rank(task) => &task.id,
        }
    }

    pub fn format(&self) -> Option<Format> {
        match self {
            Self::Edit(task) => Some(task.format),
            Self::Reach(task) => Some(task.format),
            Self::Line(_) | Self::Rank(_) => None,
        }
    }

    pub fn seed(&self) -> Option<u64> {
        match self {
            Self::Edit(task) => Some(task.seed),
            Self::Reach(task) => Some(task.seed),
            Self::Line(_) | Self::Rank(_) => None,
        }
    }

    /// The line that a row hides.
    pub fn next_line(&self) -> Option<&str> {
        match self {
            Self::Edit(_) | Self::Reach(_) => None,
            Self::Line(task) => Some(&task.next_line),
            Self::Rank(task) => Some(&task.next_line),
        }
    }

    /// The id that the task has in every format.
    pub fn id_across_formats(&self) -> &str {
        let id = self.id();
        let bare = self
            .format()
            .and_then(|format| id.strip_suffix(&format!("-{format}")));
        bare.unwrap_or(id)
    }

    /// The repository and file of a row.
    pub fn origin(&self) -> Option<(&str, &str)> {
        match self {
            Self::Edit(_) | Self::Reach(_) => None,
            Self::Line(task) => Some((&task.repo_name, &task.file_path)),
            Self::Rank(task) => Some((&task.repo_name, &task.file_path)),
        }
    }

    /// Tasks with the same are no independent evidence: one task's formats, or one file's rows.
    pub fn cluster(&self) -> String {
        match self.origin() {
            Some((repository, file)) if !file.is_empty() => format!("{repository}\n{file}"),
            _ => self.id_across_formats().to_owned(),
        }
    }

    /// It is the same in two runs just if they were asked the same, in whatever format or mode.
    pub fn identity(&self) -> String {
        let id = self.id_across_formats();
        match self {
            Self::Edit(task) => {
                let content = task.content_digest.as_deref().unwrap_or_default();
                format!("{id}\n{}\n{content}", task.edition)
            }
            Self::Reach(task) => format!("{id}\n{}", task.edition),
            Self::Line(LineFacets { next_line, .. }) | Self::Rank(RankFacets { next_line, .. }) => {
                format!("{id}\n{next_line}")
            }
        }
    }

    /// Each facet's name and value, for filters and columns.
    pub fn named(&self) -> Vec<(&'static str, String)> {
        match self {
            Self::Edit(task) => vec![
                ("family", task.family.to_string()),
                ("difficulty", task.difficulty.to_string()),
                ("language", task.language.to_string()),
                ("format", task.format.to_string()),
                ("scale", task.scale.to_string()),
                ("seed", task.seed.to_string()),
                (
                    "repository",
                    task.source.as_deref().unwrap_or("generated").to_owned(),
                ),
            ],
            Self::Reach(task) => vec![
                ("family", task.family.to_string()),
                ("steps", task.steps.to_string()),
                ("language", task.language.to_string()),
                ("format", task.format.to_string()),
            ],
            Self::Line(task) => vec![
                ("language", task.language.to_string()),
                ("setting", task.setting.to_string()),
                ("level", task.level.to_string()),
            ],
            Self::Rank(task) => vec![
                ("difficulty", task.difficulty.to_string()),
                ("language", task.language.to_string()),
                ("setting", task.setting.to_string()),
            ],
        }
    }
}

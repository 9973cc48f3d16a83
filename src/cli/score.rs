//! `repobench score`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use repobench_completion::metrics::{CodeBleu, Similarity};
use repobench_completion::predictions;
use repobench_report::metrics_table;
use repobench_run::RunFolder;
use repobench_syntax::Language;

use super::choices::one_of;
use super::output::{Status, print, print_json};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  repobench score results/deepseek-coder-python")]
pub struct Score {
    /// A folder with a file for each setting, or one file
    path: PathBuf,
    /// python, java, typescript, go or rust [default: from the rows or the path]
    #[arg(long, value_parser = repobench_common::names::one_of::<Language>)]
    language: Option<Language>,
    /// indel, difflib or levenshtein [default: indel; difflib for LongBench]
    #[arg(long, value_parser = one_of::<Similarity>())]
    similarity: Option<Similarity>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

impl Score {
    pub fn execute(self) -> Result<Status> {
        ensure!(
            !RunFolder::is_at(&self.path),
            "{} is a run. `repobench report` shows its scores, \
             and its --export writes prediction files",
            self.path.display()
        );
        let scores = predictions::score(&self.path, self.language, self.similarity)?;
        if self.json {
            print_json(&scores)?;
            return Ok(Status::Done);
        }
        let overall = "weighted mean".to_owned();
        let rows = scores.settings.iter().chain([(&overall, &scores.overall)]);
        print(&metrics_table("Scores", "setting", scores.similarity, rows).terminal())?;
        if let Some(parts) = &scores.overall.codebleu_parts {
            print(&describe_parts(parts))?;
        }
        Ok(Status::Done)
    }
}

fn describe_parts(parts: &CodeBleu) -> String {
    format!(
        "CodeBLEU's parts: n-gram {:.2}, weighted n-gram {:.2}, syntax {:.2}, dataflow {:.2}\n",
        parts.ngram, parts.weighted_ngram, parts.syntax, parts.dataflow
    )
}

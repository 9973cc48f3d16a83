use std::path::PathBuf;

use anyhow::{Context, Result};
use repobench_report::views::{View, overview};
use repobench_report::{Results, Summary, compare, export, html};

use super::launch::print_one_or_all;
use super::{Done, print, print_json, tell, wrong_usage};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  repobench report runs/* --html report.html")]
pub struct Report {
    /// Run folders, or folders of them
    #[arg(required = true, value_name = "RUN")]
    runs: Vec<PathBuf>,
    /// Also write one self-contained page, with every prompt and reply
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Also write a completion run's official prediction files to this folder
    #[arg(long, value_name = "DIR")]
    export: Option<PathBuf>,
    /// Print JSON
    #[arg(long, group = "style")]
    json: bool,
    /// Print Markdown
    #[arg(long, group = "style")]
    markdown: bool,
    /// Print CSV, with a row for each answer
    #[arg(long, group = "style")]
    csv: bool,
}

/// A folder that is no run stands for the runs in it, as a run of several models leaves them.
pub fn load_runs(paths: &[PathBuf]) -> Result<Vec<Results>> {
    let is_run = |path: &PathBuf| path.join("manifest.json").exists();
    let expand = |path: &PathBuf| {
        let mut inner: Vec<PathBuf> = std::fs::read_dir(path)
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path())
            .filter(is_run)
            .collect();
        inner.sort();
        if is_run(path) || inner.is_empty() {
            vec![path.clone()]
        } else {
            inner
        }
    };
    // `runs/*` may take in a report that was saved there.
    let is_stray = |path: &&PathBuf| path.is_file() && paths.iter().any(|other| other.is_dir());
    paths
        .iter()
        .filter(is_stray)
        .for_each(|path| tell(&format!("note: {} is a file, not a run", path.display())));
    paths
        .iter()
        .filter(|path| !is_stray(path))
        .flat_map(expand)
        .map(|path| Results::load(&path))
        .collect()
}

impl Report {
    pub fn execute(self) -> Result<Done> {
        let runs = load_runs(&self.runs)?;
        let summaries: Vec<Summary> = runs.iter().map(Summary::of).collect();
        let pairs: Vec<(&Results, &Summary)> = runs.iter().zip(&summaries).collect();
        match (&self.export, &runs[..]) {
            (Some(folder), [only]) => export::predictions(only, folder)?,
            (Some(_), _) => wrong_usage("--export takes one run"),
            (None, _) => {}
        }
        if let Some(path) = &self.html {
            std::fs::write(path, html::report(&pairs)?)
                .with_context(|| format!("cannot write {}", path.display()))?;
            tell(&format!("wrote {}", path.display()));
        }
        let views = pairs
            .iter()
            .map(|(results, summary)| View::of(results, summary));
        let side_by_side = (runs.len() > 1).then(|| overview(&Vec::from_iter(&summaries)));
        if self.json {
            print_one_or_all(&summaries)?;
        } else if self.csv {
            export::csv(&runs, std::io::stdout().lock())?;
        } else if self.markdown {
            print(
                &side_by_side
                    .map(|table| table.markdown())
                    .into_iter()
                    .chain(views.map(|view| view.markdown()))
                    .collect::<Vec<_>>()
                    .join("\n"),
            )?;
        } else {
            print(
                &views
                    .map(|view| view.terminal())
                    .chain(side_by_side.map(|table| table.terminal()))
                    .collect::<Vec<_>>()
                    .join("\n"),
            )?;
        }
        Ok(summaries.iter().all(|summary| summary.complete))
    }
}

#[derive(clap::Args)]
#[command(after_help = "Example:\n  repobench compare runs/FIRST runs/SECOND")]
pub struct Compare {
    #[arg(value_name = "RUN_A")]
    a: PathBuf,
    #[arg(value_name = "RUN_B")]
    b: PathBuf,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

impl Compare {
    pub fn execute(self) -> Result<Done> {
        let comparison = compare::compare(&Results::load(&self.a)?, &Results::load(&self.b)?)?;
        if self.json {
            print_json(&comparison)
        } else {
            print(&comparison.view().terminal())
        }
        .map(|()| true)
    }
}

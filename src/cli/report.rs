//! `repobench report` and `repobench compare`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use repobench_report::{
    PaperTables, Results, Summary, Table, View, compare, export, html, name_apart, overviews,
};

use super::gate::Gate;
use super::output::{Status, print, print_json, print_one_or_all, tell, wrong_usage};
use super::stored_runs::load_runs;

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
    /// Print CSV, with a row for each answer or, with --tables, for each figure
    #[arg(long, group = "style")]
    csv: bool,
    /// Print the --tables as LaTeX
    #[arg(long, group = "style")]
    latex: bool,
    /// For retrieve, complete and pipeline: print tables across the runs, as in the paper
    #[arg(long)]
    tables: bool,
    #[command(flatten)]
    gate: Gate,
}

impl Report {
    pub fn execute(self) -> Result<Status> {
        self.gate.guard(self.report())
    }

    fn report(&self) -> Result<Status> {
        let runs = load_runs(&self.runs)?;
        let summaries = Summary::of_all(&runs);
        if let Some(folder) = &self.export {
            let [only] = &runs[..] else {
                wrong_usage("--export takes one run");
            };
            export::predictions(only, folder)?;
        }
        if let Some(path) = &self.html {
            write_page(path, &html::report(&runs, &summaries)?)?;
        }
        if self.tables || self.latex {
            self.print_tables(&PaperTables::of(&runs)?)?;
        } else if self.json {
            print_one_or_all(&summaries)?;
        } else if self.csv {
            export::csv(&runs, std::io::stdout().lock())?;
        } else if self.markdown {
            print(&markdown(&runs, &summaries))?;
        } else {
            print(&terminal(&runs, &summaries))?;
        }
        Ok(self.gate.status_of(&summaries))
    }

    fn print_tables(&self, paper: &PaperTables) -> Result<()> {
        let each =
            |form: fn(&Table) -> String| Vec::from_iter(paper.tables.iter().map(form)).join("\n");
        if self.json {
            print_json(&paper.cells)
        } else if self.csv {
            paper.write_csv(std::io::stdout().lock())
        } else if self.latex {
            print(&paper.latex())
        } else if self.markdown {
            print(&each(Table::markdown))
        } else {
            print(&each(Table::terminal))
        }
    }
}

fn write_page(path: &Path, page: &str) -> Result<()> {
    fs::write(path, page).with_context(|| format!("cannot write {}", path.display()))?;
    tell(&format!("wrote {}", path.display()));
    Ok(())
}

/// A document is read from the top, so the overview comes first.
fn markdown(runs: &[Results], summaries: &[Summary]) -> String {
    let mut parts = Vec::new();
    if runs.len() > 1 {
        parts.extend(overviews(runs, summaries).iter().map(Table::markdown));
    }
    for (results, summary) in runs.iter().zip(summaries) {
        parts.push(View::of(results, summary).markdown());
    }
    parts.join("\n")
}

/// A terminal shows the end, so the overview comes last.
fn terminal(runs: &[Results], summaries: &[Summary]) -> String {
    let mut parts = Vec::new();
    for (results, summary) in runs.iter().zip(summaries) {
        parts.push(View::of(results, summary).terminal());
    }
    if runs.len() > 1 {
        parts.extend(overviews(runs, summaries).iter().map(Table::terminal));
    }
    parts.join("\n")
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
    pub fn execute(self) -> Result<Status> {
        let mut runs = [Results::load(&self.a)?, Results::load(&self.b)?];
        name_apart(&mut runs);
        let comparison = compare(&runs[0], &runs[1])?;
        if self.json {
            print_json(&comparison)?;
        } else {
            print(&comparison.view().terminal())?;
        }
        Ok(Status::Done)
    }
}

//! What is said when a run ends.

use std::path::Path;

use anyhow::Result;
use repobench_model::DEFAULT_MODEL;
use repobench_report::{Results, Summary, View, printable};
use repobench_run::{Benchmark, Stop};

use super::output::{print, tell};

/// How an attempt at a run ended.
#[derive(Default)]
pub struct AttemptEnd {
    pub stop: Option<Stop>,
    pub had_cost_limit: bool,
}

pub struct Conclusion {
    pub results: Results,
    pub summary: Summary,
}

/// With `json`, stdout is left to the caller, and only the notes are told.
pub fn conclude(path: &Path, ending: &AttemptEnd, json: bool) -> Result<Conclusion> {
    if let Some(stop) = &ending.stop {
        tell(&format!("stopped: {stop}"));
    }
    let results = Results::load(path)?;
    let summary = Summary::of(&results);
    let view = View::of(&results, &summary);
    let is_first_try = results.folder.manifest.quick && results.benchmark() == Benchmark::Edit;
    let advice = (is_first_try && summary.complete).then(|| after_quick_run(&results));
    if json {
        view.notes.iter().chain(&advice).for_each(|note| tell(note));
    } else {
        print(&format!(
            "{}\n{}",
            view.terminal(),
            printable(&advice.unwrap_or_default())
        ))?;
    }
    if !summary.complete {
        tell_how_to_finish(&results, ending, json);
    }
    Ok(Conclusion { results, summary })
}

fn tell_how_to_finish(results: &Results, ending: &AttemptEnd, json: bool) {
    if !json {
        let mut text = format!("The run is incomplete. {}.", results.folder.how_to_finish());
        if let Some(fault) = results.faults.last().filter(|_| ending.stop.is_none()) {
            text += &format!(" The last fault: {fault}");
        }
        tell(&text);
    }
    if ending.had_cost_limit {
        tell("`resume` has no cost limit unless you give it --max-cost again.");
    }
}

fn after_quick_run(results: &Results) -> String {
    let tasks = results.outcomes.len();
    let passed = results
        .outcomes
        .iter()
        .filter(|outcome| outcome.passed)
        .count();
    let out = results.folder.path.display();
    let measure = if results.folder.manifest.model == DEFAULT_MODEL {
        "repobench run edit --model PROVIDER/NAME --seeds 0..5"
    } else {
        "the same command, with --seeds 0..5 in place of --quick"
    };
    format!(
        "What the score means: the model made exactly the edits asked for in {passed} of {tasks} \
         tasks.\nThat shows that the benchmark runs. It is too few tasks to judge a model by.\n\n\
         Next, to read each reply and its verdict:\n  repobench report {out} --html report.html\n\
         To measure a model:\n  {measure}\n"
    )
}

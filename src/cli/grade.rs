//! `repobench grade`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use repobench_common::jsonl;
use repobench_edit::EDITION;
use repobench_report::counted;
use repobench_run::{
    EditSource, Entry, Event, Graded, Manifest, Plan, Replies, RunFolder, UNNAMED,
};

use super::output::{Status, tell, wrong_usage};

const EXAMPLE: &str = "\
Example:
  repobench grade tasks.jsonl replies/ --model chat-site/NAME --out runs/pasted";

#[derive(clap::Args)]
#[command(after_help = EXAMPLE)]
pub struct Grade {
    /// The tasks, as `generate` wrote them
    tasks: PathBuf,
    /// JSON Lines with `id` and `reply`, a batch API's result file, or a folder with a file ID.txt
    /// for each reply
    replies: PathBuf,
    /// The name to store the run under. Without one, it cannot be submitted
    #[arg(long, value_name = "NAME", default_value = UNNAMED)]
    model: String,
    /// Also store a run, for `report`, `compare` and `submit`
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

impl Grade {
    pub fn execute(self) -> Result<Status> {
        if self.tasks == self.replies && self.tasks == Path::new("-") {
            wrong_usage("only one of TASKS and REPLIES can come from stdin");
        }
        let entries = self.grade()?;
        let graded: Vec<&Graded> = entries.iter().filter_map(Entry::graded).collect();
        for one in &graded {
            jsonl::write(&mut std::io::stdout().lock(), &one.verdict)?;
        }
        for entry in &entries {
            if let Event::Fault(fault) = &entry.event {
                tell(&format!(
                    "{} is not graded: {}",
                    entry.question.id, fault.message
                ));
            }
        }
        tell_total(&graded, entries.len());
        Ok(Status::done_if(graded.len() == entries.len()))
    }

    fn grade(&self) -> Result<Vec<Entry>> {
        let replies = Replies::read(&self.replies)?;
        let Some(out) = &self.out else {
            return replies.grade(&self.tasks, None);
        };
        let plan = Plan::Edit {
            edition: EDITION,
            source: EditSource::File(self.tasks.clone()),
        };
        let mut folder = RunFolder::create(out, Manifest::new(plan, self.model.clone(), None))?;
        replies
            .grade(&self.tasks, Some(&mut folder))
            .inspect_err(|_| folder.discard())
    }
}

fn tell_total(graded: &[&Graded], tasks: usize) {
    let silent = graded
        .iter()
        .filter(|one| one.answer.reply.is_empty())
        .count();
    if silent > 0 {
        tell(&format!(
            "A missing or empty reply fails {}",
            counted(silent, "task")
        ));
    }
    let missing = tasks - graded.len();
    if missing > 0 {
        tell(&format!(
            "Incomplete, so no score: the provider failed on {missing} of {tasks} tasks"
        ));
        return;
    }
    let passed: Vec<&Graded> = graded
        .iter()
        .copied()
        .filter(|one| one.verdict.passed())
        .collect();
    tell(&format!(
        "{} of {tasks} tasks passed: {} of {} points",
        passed.len(),
        points(&passed),
        points(graded)
    ));
}

fn points(graded: &[&Graded]) -> u64 {
    graded
        .iter()
        .map(|one| u64::from(one.verdict.max_points()))
        .sum()
}

//! Writes a run's tasks. A retriever answers its own as they are written.

use std::fs::File;
use std::io::{BufWriter, Write};

use anyhow::{Context, Result, ensure};
use indicatif::{ProgressBar, ProgressFinish};
use repobench_common::{Ending, jsonl};
use repobench_edit::EDITION;
use repobench_edit::reach::REACH_EDITION;
use repobench_model::Answer;

use crate::entry::{Entry, Question};
use crate::folder::RunFolder;
use crate::plan::Plan;
use crate::planning::{TaskSink, make_tasks};
use crate::task::Task;
use crate::task_file::OneBenchmark;

const CANNOT_WRITE: &str = "cannot write the run's tasks";

pub fn prepare(folder: &mut RunFolder, is_open: &dyn Fn(&Question) -> bool) -> Result<()> {
    check_edition(&folder.manifest.plan)?;
    let mut writer = TaskWriter {
        folder,
        is_open,
        out: folder.tasks_writer()?,
        spinner: ProgressBar::new_spinner().with_finish(ProgressFinish::AndClear),
        written: 0,
        benchmark: OneBenchmark::default(),
    };
    let prepared = make_tasks(&folder.manifest, &mut writer)?;
    writer.out.flush().context(CANNOT_WRITE)?;
    let is_reach = writer.benchmark.is_reach();
    folder.manifest.set_prepared(prepared, is_reach);
    folder.save_manifest()
}

/// Whether this version makes the tasks that the plan stands for.
pub fn check_edition(plan: &Plan) -> Result<()> {
    let (edition, ours) = match *plan {
        Plan::Edit { edition, .. } => (edition, EDITION),
        Plan::Reach { edition, .. } => (edition, REACH_EDITION),
        Plan::Retrieve { .. } | Plan::Complete { .. } | Plan::Pipeline { .. } => return Ok(()),
    };
    ensure!(
        edition == ours,
        "the run is of edition {edition}, and this version generates edition {ours}. \
         Start a new run"
    );
    Ok(())
}

struct TaskWriter<'a> {
    benchmark: OneBenchmark,
    folder: &'a RunFolder,
    is_open: &'a dyn Fn(&Question) -> bool,
    out: BufWriter<File>,
    spinner: ProgressBar,
    written: usize,
}

impl TaskSink for TaskWriter<'_> {
    fn wants_ranking(&self, id: &str) -> bool {
        (self.is_open)(&Question::new(id, 0))
    }

    fn take(&mut self, task: Task, ranking: Option<Vec<usize>>) -> Result<()> {
        self.benchmark.admit(&task)?;
        let setup = &self.folder.manifest.setup;
        if let Some(assignment) = task.assignment().filter(|_| !setup.is_plain()) {
            // A task that does not suit the mode is refused before anything is paid for.
            setup.messages(assignment, task.messages())?;
        }
        self.written += 1;
        self.spinner
            .set_message(format!("{} tasks prepared", self.written));
        jsonl::write(&mut self.out, &task).context(CANNOT_WRITE)?;
        let Some(ranking) = ranking else {
            return Ok(());
        };
        let answer = Answer::of(serde_json::to_string(&ranking)?, Ending::Stop);
        let verdict = task.grade(&answer);
        let question = Question::new(task.id(), 0);
        self.folder
            .append(&Entry::answered(question, answer, verdict))
    }
}

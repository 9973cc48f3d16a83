//! Writes a run's tasks. A retriever answers its own as they are written.

use std::fs::File;
use std::io::{BufWriter, Write};

use anyhow::{Context, Result, ensure};
use indicatif::{ProgressBar, ProgressFinish};
use repobench_common::{Ending, jsonl};
use repobench_edit::EDITION;
use repobench_model::Answer;

use crate::entry::{Entry, Question};
use crate::folder::RunFolder;
use crate::plan::Plan;
use crate::planning::{TaskSink, make_tasks};
use crate::task::Task;

const CANNOT_WRITE: &str = "cannot write the run's tasks";

pub fn prepare(folder: &mut RunFolder, is_open: &dyn Fn(&Question) -> bool) -> Result<()> {
    if let Plan::Edit { edition, .. } = folder.manifest.plan {
        ensure!(
            edition == EDITION,
            "the run is of edition {edition}, and this version generates edition {EDITION}. \
             Start a new run"
        );
    }
    let mut writer = TaskWriter {
        folder,
        is_open,
        out: folder.tasks_writer()?,
        spinner: ProgressBar::new_spinner().with_finish(ProgressFinish::AndClear),
        written: 0,
    };
    let prepared = make_tasks(&folder.manifest, &mut writer)?;
    writer.out.flush().context(CANNOT_WRITE)?;
    folder.manifest.prepared = Some(prepared);
    folder.save_manifest()
}

struct TaskWriter<'a> {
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

use std::path::PathBuf;

use anyhow::Result;
use repobench_common::jsonl;
use repobench_edit::EDITION;
use repobench_report::counted;
use repobench_run::replies::Replies;
use repobench_run::{EditSource, Manifest, Plan, RunFolder, UNNAMED};

use super::{Done, tell, wrong_usage};

#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  repobench grade tasks.jsonl replies/ --model chat-site/NAME --out runs/pasted"
)]
pub struct Grade {
    /// The tasks, as `generate` wrote them
    tasks: PathBuf,
    /// JSON Lines with `id` and `reply`, a batch API's result file, or a folder with a file ID.txt for each reply
    replies: PathBuf,
    /// The name to store the run under. Without one, it cannot be submitted
    #[arg(long, value_name = "NAME", default_value = UNNAMED)]
    model: String,
    /// Also store a run, for `report`, `compare` and `submit`
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

impl Grade {
    pub fn execute(self) -> Result<Done> {
        if self.tasks == self.replies && self.tasks.as_os_str() == "-" {
            wrong_usage("only one of TASKS and REPLIES can come from stdin");
        }
        let replies = Replies::read(&self.replies)?;
        let manifest = Manifest::new(
            Plan::Edit {
                edition: EDITION,
                source: EditSource::File(self.tasks.clone()),
            },
            self.model,
            None,
        );
        let mut folder = self
            .out
            .map(|out| RunFolder::create(&out, manifest))
            .transpose()?;
        let entries = replies
            .grade(&self.tasks, folder.as_mut())
            .inspect_err(|_| folder.iter().for_each(RunFolder::discard))?;
        let verdicts = || entries.iter().filter_map(|entry| entry.verdict.as_ref());
        verdicts().try_for_each(|verdict| jsonl::write(&mut std::io::stdout().lock(), verdict))?;
        entries
            .iter()
            .filter_map(|entry| Some((&entry.id, entry.error.as_ref()?)))
            .for_each(|(id, fault)| tell(&format!("{id} is not graded: {fault}")));
        let silent = entries
            .iter()
            .filter(|entry| entry.error.is_none() && entry.answer.reply.is_empty())
            .count();
        if silent > 0 {
            tell(&format!(
                "A missing or empty reply fails {}",
                counted(silent, "task")
            ));
        }
        let sum = |field: &str| {
            verdicts()
                .filter_map(|verdict| verdict[field].as_u64())
                .sum::<u64>()
        };
        let (passed, graded) = (
            verdicts()
                .filter(|verdict| verdict["passed"] == true)
                .count(),
            verdicts().count(),
        );
        tell(&match entries.len() - graded {
            0 => format!(
                "{passed} of {graded} tasks passed: {} of {} points",
                sum("points"),
                sum("max_points")
            ),
            missing => format!(
                "Incomplete, so no score: the provider failed on {missing} of {} tasks",
                entries.len()
            ),
        });
        Ok(graded == entries.len())
    }
}

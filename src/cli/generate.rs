//! `repobench generate`.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use repobench_common::{Message, jsonl};
use repobench_edit::Task;
use repobench_model::{Prompt, Settings, batch};
use serde_json::json;

use super::arguments::{NO_TASKS, TaskChoice};
use super::config::ModelChoice;
use super::output::{Status, wrong_usage};

const EXAMPLES: &str = "\
Examples:
  repobench generate --seed 7 --prompt-dir prompts > tasks.jsonl
  repobench generate --seed 7 --batch --model openai/NAME > requests.jsonl";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Generate {
    /// Leave only `id` and `messages`, so that the file holds no answers
    #[arg(long)]
    prompts_only: bool,
    /// Also write each prompt to DIR/ID.txt, to paste into a chat site
    #[arg(long, value_name = "DIR")]
    prompt_dir: Option<PathBuf>,
    /// Print the request file of the batch API of --model, an openai/ or anthropic/ one, instead of
    /// the tasks
    #[arg(long, requires = "model", conflicts_with = "prompts_only")]
    batch: bool,
    #[command(flatten)]
    choice: TaskChoice,
    #[command(flatten)]
    models: ModelChoice,
}

impl Generate {
    pub fn execute(self) -> Result<Status> {
        let batch_model = self.batch_model()?;
        let mut out = io::stdout().lock();
        let mut count = 0;
        for generated in self.choice.generate(self.choice.seeds_or_fresh())? {
            count += 1;
            if let Some(folder) = &self.prompt_dir {
                write_prompt(folder, &generated.task)
                    .with_context(|| format!("cannot write to {}", folder.display()))?;
            }
            self.write_record(&mut out, generated.task, batch_model.as_ref())?;
        }
        ensure!(count > 0, NO_TASKS);
        Ok(Status::Done)
    }

    fn batch_model(&self) -> Result<Option<Settings>> {
        if !self.batch {
            return Ok(None);
        }
        let mut models = self.models.resolve()?;
        if models.len() > 1 {
            wrong_usage("a batch file is for one --model");
        }
        Ok(models.pop())
    }

    fn write_record(
        &self,
        out: &mut impl Write,
        task: Task,
        batch_model: Option<&Settings>,
    ) -> Result<()> {
        if let Some(settings) = batch_model {
            let request = batch::request(settings, &task.id, &Prompt::Chat(task.messages))?;
            jsonl::write(out, &request)?;
        } else if self.prompts_only {
            jsonl::write(out, &json!({ "id": task.id, "messages": task.messages }))?;
        } else {
            repobench_run::Task::Edit(task).write(out)?;
        }
        Ok(())
    }
}

fn write_prompt(folder: &Path, task: &Task) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    let path = folder.join(format!("{}.txt", task.id));
    fs::write(path, Message::joined(&task.messages) + "\n")
}

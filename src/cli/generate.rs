//! `repobench generate`.

use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result, ensure};
use repobench_common::{Message, jsonl};
use repobench_edit::Generated;
use repobench_model::{Prompt, Settings, batch};
use repobench_run::{Task, generate_reach};
use serde_json::json;

use super::arguments::{NO_TASKS, ReachSwitch, TaskChoice};
use super::config::ModelChoice;
use super::output::{Status, wrong_usage};

const EXAMPLES: &str = "\
Examples:
  repobench generate --seed 7 --prompt-dir prompts > tasks.jsonl
  repobench generate --seed 7 --batch --model openai/NAME > requests.jsonl
  repobench generate --reach --steps 16,64,256 --seeds 0..10 > curriculum.jsonl";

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
    reach: ReachSwitch,
    #[command(flatten)]
    models: ModelChoice,
}

impl Generate {
    pub fn execute(self) -> Result<Status> {
        let batch_model = self.batch_model()?;
        if self.reach.reach {
            self.write_reach_tasks(batch_model.as_ref())?;
        } else {
            self.write_edit_tasks(batch_model.as_ref())?;
        }
        Ok(Status::Done)
    }

    fn write_edit_tasks(&self, batch_model: Option<&Settings>) -> Result<()> {
        let mut count = 0;
        for Generated { task, .. } in self.choice.generate(self.choice.seeds_or_fresh())? {
            self.write(&Task::Edit(task), batch_model)?;
            count += 1;
        }
        ensure!(count > 0, NO_TASKS);
        Ok(())
    }

    fn write_reach_tasks(&self, batch_model: Option<&Settings>) -> Result<()> {
        if self.reach.steps.is_empty() {
            wrong_usage("--reach needs --steps, such as --steps 16,64,256");
        }
        let selection = self.choice.reach_selection(&self.reach.steps);
        for task in generate_reach(self.choice.seeds_or_fresh(), &selection) {
            self.write(&Task::Reach(task), batch_model)?;
        }
        Ok(())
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

    fn write(&self, task: &Task, batch_model: Option<&Settings>) -> Result<()> {
        let id = task.id();
        let messages = task.messages();
        if let Some(folder) = &self.prompt_dir {
            write_prompt(folder, id, messages)
                .with_context(|| format!("cannot write to {}", folder.display()))?;
        }
        let out = &mut io::stdout().lock();
        if let Some(settings) = batch_model {
            jsonl::write(
                out,
                &batch::request(settings, id, &Prompt::Chat(messages.to_vec()))?,
            )?;
        } else if self.prompts_only {
            jsonl::write(out, &json!({ "id": id, "messages": messages }))?;
        } else {
            task.write(out)?;
        }
        Ok(())
    }
}

fn write_prompt(folder: &Path, id: &str, messages: &[Message]) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    fs::write(
        folder.join(format!("{id}.txt")),
        Message::joined(messages) + "\n",
    )
}

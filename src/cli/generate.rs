use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use repobench_common::{Message, jsonl};
use repobench_model::{Prompt, batch};
use repobench_run::EditSource;
use serde_json::json;

use super::arguments::TaskChoice;
use super::config::ModelChoice;
use super::{Done, wrong_usage};

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  repobench generate --seed 7 --prompt-dir prompts > tasks.jsonl\n  repobench generate --seed 7 --batch --model openai/NAME > requests.jsonl"
)]
pub struct Generate {
    /// Leave only `id` and `messages`, so that the file holds no answers
    #[arg(long)]
    prompts_only: bool,
    /// Also write each prompt to DIR/ID.txt, to paste into a chat site
    #[arg(long, value_name = "DIR")]
    prompt_dir: Option<PathBuf>,
    /// Print the request file of the batch API of --model, an openai/ or anthropic/ one, instead of the tasks
    #[arg(long, requires = "model", conflicts_with = "prompts_only")]
    batch: bool,
    #[command(flatten)]
    choice: TaskChoice,
    #[command(flatten)]
    models: ModelChoice,
}

impl Generate {
    pub fn execute(self) -> Result<Done> {
        let models = if self.batch {
            self.models.resolve()?
        } else {
            Vec::new()
        };
        if models.len() > 1 {
            wrong_usage("a batch file is for one --model");
        }
        let (mut out, mut count) = (std::io::stdout().lock(), 0);
        for generated in EditSource::generated(
            self.choice.seeds_or_fresh(),
            &self.choice.selection(),
            self.choice.from.as_deref(),
        )? {
            let task = generated.task;
            count += 1;
            if let Some(folder) = &self.prompt_dir {
                let written = std::fs::create_dir_all(folder).and_then(|()| {
                    std::fs::write(
                        folder.join(format!("{}.txt", task.id)),
                        Message::joined(&task.messages) + "\n",
                    )
                });
                written.with_context(|| format!("cannot write to {}", folder.display()))?;
            }
            match models.first() {
                Some(settings) => jsonl::write(
                    &mut out,
                    &batch::request(settings, &task.id, &Prompt::Chat(task.messages))?,
                )?,
                None if self.prompts_only => jsonl::write(
                    &mut out,
                    &json!({ "id": task.id, "messages": task.messages }),
                )?,
                None => jsonl::write(&mut out, &task)?,
            }
        }
        ensure!(
            count > 0,
            "the repository supplies none of the chosen tasks"
        );
        Ok(true)
    }
}

//! The flags that say how `edit` and `reach` put their tasks to a model.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use repobench_common::tools::Toolset;
use repobench_model::{Provider, Settings};
use repobench_run::{MOST_TURNS, Mode, OUR_PROMPT, Setup, TURNS_WITH_TOOLS};

use crate::cli::choices::one_of;
use crate::cli::output::{tell, wrong_usage};

#[derive(clap::Args)]
#[group(id = "mode")]
#[command(next_help_heading = "Mode")]
pub struct ModeChoice {
    /// The most turns. A reply that cannot be applied goes back to the model, with the reason
    /// [default: 1, and 100 with --tools]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(MOST_TURNS)))]
    turns: Option<u32>,
    /// The model reads and edits the files through these tools
    #[arg(long, value_parser = one_of::<Toolset>())]
    pub tools: Option<Toolset>,
    /// Your own system prompt, in which {{default}} stands for ours. The run is then not standard
    #[arg(long, value_name = "FILE")]
    system_prompt: Option<PathBuf>,
}

impl ModeChoice {
    /// One for each model.
    pub fn setups(&self, models: &[Settings], names_a_format: bool) -> Result<Vec<Setup>> {
        let modes: Vec<Mode> = models
            .iter()
            .map(|settings| self.mode_of(settings))
            .collect();
        let uses_format = modes.iter().any(|mode| mode.has_format());
        if names_a_format && !modes.iter().all(|mode| mode.has_format()) {
            wrong_usage(
                "--format does not apply to --tools or to an agent, which edit the files themselves",
            );
        }
        let system_prompt = self.system_prompt.as_deref().map(read_prompt).transpose()?;
        if uses_format
            && system_prompt
                .as_ref()
                .is_some_and(|text| !text.contains(OUR_PROMPT))
        {
            tell(&format!(
                "note: the system prompt holds no {OUR_PROMPT}, so it must teach the reply's format itself"
            ));
        }
        let setup = |mode| Setup {
            mode,
            system_prompt: system_prompt.clone(),
        };
        Ok(modes.into_iter().map(setup).collect())
    }

    fn mode_of(&self, settings: &Settings) -> Mode {
        if settings.is(Provider::Agent) {
            self.check_suits_an_agent(settings);
            return Mode::Agent;
        }
        match (self.tools, self.turns) {
            (Some(_), _) if !settings.takes_tools() => wrong_usage(&format!(
                "{} cannot be offered tools: they need a provider's chat API. Serve the model with \
                 llama.cpp or Ollama, or run a program as agent/NAME",
                settings.model
            )),
            (Some(toolset), turns) => Mode::Tools {
                toolset,
                turns: turns.unwrap_or(TURNS_WITH_TOOLS),
            },
            (None, Some(turns @ 2..)) => Mode::Turns { turns },
            (None, _) => Mode::OneReply,
        }
    }

    /// A run must not be named for a setting that never reached the model.
    fn check_suits_an_agent(&self, settings: &Settings) {
        let flags = [
            ("--turns", self.turns.is_some()),
            ("--tools", self.tools.is_some()),
            ("--base-url", settings.base_url.is_some()),
            ("--api", settings.api.is_some()),
            ("--effort", settings.effort.is_some()),
            ("--max-output-tokens", settings.max_output_tokens.is_some()),
            ("--temperature", settings.temperature.is_some()),
            ("--top-p", settings.top_p.is_some()),
            ("--extra-body", settings.extra_body.is_some()),
        ];
        if let Some((flag, _)) = flags.into_iter().find(|(_, is_given)| *is_given) {
            wrong_usage(&format!(
                "{flag} does not apply to {}, which talks to its model itself. Set that in --command",
                settings.model
            ));
        }
    }
}

fn read_prompt(path: &Path) -> Result<String> {
    let text = std::fs::read_to_string(path).with_context(|| {
        format!(
            "cannot read the system prompt {} as UTF-8 text",
            path.display()
        )
    })?;
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    ensure!(
        !text.trim().is_empty(),
        "the system prompt {} is empty",
        path.display()
    );
    Ok(text.trim().to_owned())
}

//! `run complete` and `run pipeline`.

use std::path::PathBuf;

use anyhow::Result;
use repobench_completion::retrieve::{Method, OwnCommand};
use repobench_completion::{DEFAULT_TOKENIZER, DataOptions, Infill, PromptOptions, Strategy};
use repobench_model::{Api, Provider, Settings, block_on, hub};
use repobench_run::Plan;

use super::model_run::ModelRun;
use super::retrieval::Retrieval;
use crate::cli::output::{Status, wrong_usage};

const QUICK_ROWS: usize = 6;
const QUICK_BUDGET: usize = 1_024;
const OFFICIAL_OUTPUT: u32 = 128;
const OFFICIAL_TEMPERATURE: f64 = 0.2;
const OFFICIAL_TOP_P: f64 = 0.95;

#[derive(clap::Args)]
pub struct RunPipeline {
    /// Needed by best-first and best-last
    #[arg(long)]
    retriever: Option<Method>,
    #[arg(long, default_value_t = Strategy::BestLast)]
    strategy: Strategy,
    #[command(flatten)]
    retrieval: Retrieval,
    #[command(flatten)]
    lines: LineOptions,
}

#[derive(clap::Args)]
pub struct LineOptions {
    /// The most tokens of a prompt [default: 15800 for complete, 6400 for pipeline, less if a local
    /// model needs it]
    #[arg(long, value_name = "TOKENS")]
    budget: Option<usize>,
    /// The tokenizer that measures the budget [default: a local model's own, else GPT-2's]
    #[arg(long)]
    tokenizer: Option<String>,
    /// The official script's defaults: levels 2k to 16k, December 2023, temperature 0.2, top-p 0.95
    #[arg(long, value_parser = ["official"])]
    preset: Option<String>,
    /// Show the file below the hidden line too: through the provider's API, or in a model's template
    #[arg(long, value_name = "api|TEMPLATE", ignore_case = true)]
    infill: Option<Infill>,
    /// End a raw prompt before its last newline, which many tokenizers join to the indentation
    #[arg(long)]
    no_final_newline: bool,
    /// Write the official prediction files to this folder
    #[arg(long, value_name = "DIR")]
    export: Option<PathBuf>,
    #[command(flatten)]
    data: DataOptions,
    #[command(flatten)]
    run: ModelRun,
}

impl RunPipeline {
    pub fn execute(mut self) -> Result<Status> {
        let strategy = self.strategy;
        if strategy.needs_retriever() && self.retriever.is_none() {
            wrong_usage(&format!("--strategy {strategy} needs --retriever"));
        }
        let command = self.take_retrievers_command()?;
        let tokenizer = self.lines.tokenizer.as_deref().unwrap_or(DEFAULT_TOKENIZER);
        let method = self.retriever.filter(|_| strategy.needs_retriever());
        let retriever = method.map(|method| self.retrieval.options(method, tokenizer, command));
        self.lines
            .start(Some(strategy), |data, prompt| Plan::Pipeline {
                data,
                prompt,
                retriever: retriever.clone(),
            })
    }

    /// `--command` is the retriever's, unless that has a flag of its own or is no command.
    fn take_retrievers_command(&mut self) -> Result<Option<OwnCommand>> {
        let Some(method) = self.retriever else {
            return Ok(None);
        };
        let models = &mut self.lines.run.models;
        let shares_flag = method == Method::Cmd && self.retrieval.retriever_command.is_none();
        let line = models.settings.command.take_if(|_| shares_flag);
        let lacks_command = |model: &Settings| model.is(Provider::Cmd) && model.command.is_none();
        if line.is_some() && models.resolve()?.iter().any(lacks_command) {
            wrong_usage(
                "the model and the retriever both need a command. \
                 Give the retriever's with --retriever-command",
            );
        }
        Ok(self
            .retrieval
            .command(method, line, models.settings.timeout))
    }
}

impl LineOptions {
    pub fn complete(self) -> Result<Status> {
        self.start(None, |data, prompt| Plan::Complete { data, prompt })
    }

    fn start(
        &self,
        strategy: Option<Strategy>,
        plan: impl Fn(DataOptions, PromptOptions) -> Plan,
    ) -> Result<Status> {
        let mut manifests = Vec::new();
        for mut settings in self.run.models.resolve()? {
            let mut data = self.data.clone();
            if self.preset.is_some() {
                data.use_official_filters()
                    .unwrap_or_else(|error| wrong_usage(&error.to_string()));
                settings.sample_by_default(OFFICIAL_TEMPERATURE, OFFICIAL_TOP_P);
            }
            self.choose_api(&mut settings);
            let prompt = self.prompt_options(strategy, &settings)?;
            // A chat model may reason first, so it keeps the generous limit.
            if !prompt.chat || settings.is(Provider::Local) {
                settings.max_output_tokens.get_or_insert(OFFICIAL_OUTPUT);
            }
            manifests.push(
                self.run
                    .manifest(plan(data, prompt), settings, Some(QUICK_ROWS)),
            );
        }
        self.run.start(manifests, self.export.as_deref())
    }

    /// Infill and a prompt without its newline are raw text, which no chat API takes.
    fn choose_api(&self, settings: &mut Settings) {
        let (flag, api) = match self.infill {
            Some(Infill::Api) => ("--infill", Api::Infill),
            Some(_) => ("--infill", Api::Completions),
            None if self.no_final_newline => ("--no-final-newline", Api::Completions),
            None => return,
        };
        let model = &settings.model;
        let has_only_chat = settings.is(Provider::Anthropic) || settings.is(Provider::Google);
        if has_only_chat || settings.api.is_some_and(Api::takes_messages) {
            wrong_usage(&format!(
                "{flag} sends raw text, and {model} is asked through a chat API"
            ));
        }
        if api == Api::Infill && !settings.may_have_infill_api() {
            wrong_usage(&format!(
                "{model} has no infill API. Name its template, as in --infill qwen"
            ));
        }
        settings.api = Some(api);
    }

    fn prompt_options(
        &self,
        strategy: Option<Strategy>,
        settings: &Settings,
    ) -> Result<PromptOptions> {
        let (provider, name) = settings.provider()?;
        let mut chat = provider != Provider::Control;
        let mut tokenizer = DEFAULT_TOKENIZER;
        let mut budget = PromptOptions::default_budget(strategy);
        if provider == Provider::Local {
            let model = block_on(hub::describe(name))?;
            chat = model.is_chat;
            tokenizer = name;
            // The official cut can overshoot its budget, and a chat template adds to it.
            budget = budget.min(model.context * 7 / 8);
        }
        if self.run.quick {
            budget = QUICK_BUDGET;
        }
        Ok(PromptOptions {
            chat: settings.api.map_or(chat, Api::takes_messages),
            strategy,
            budget: self.budget.unwrap_or(budget),
            tokenizer: self.tokenizer.as_deref().unwrap_or(tokenizer).to_owned(),
            infill: match self.infill {
                Some(Infill::Api) if provider == Provider::LlamaCpp => Some(Infill::ApiWithFiles),
                other => other,
            },
            no_final_newline: self.no_final_newline,
        })
    }
}

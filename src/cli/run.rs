//! The four benchmarks' options, and the plans that they make.

use std::path::PathBuf;

use anyhow::Result;
use repobench_completion::retrieve::{DEFAULT_ENCODER, Method, RetrieverOptions};
use repobench_completion::{DEFAULT_TOKENIZER, DataOptions, PromptOptions, Strategy};
use repobench_edit::{Difficulty, EDITION, Family};
use repobench_model::{Api, Provider, Settings, block_on, hub};
use repobench_run::{Attempt, EditSource, Manifest, Plan};

use super::arguments::TaskChoice;
use super::launch::{Asking, Common};
use super::{Done, wrong_usage};

const QUICK_TASKS: usize = 3;
/// The embedded model writes about ten tokens a second.
const QUICK_LOCAL_OUTPUT: u32 = 160;
const QUICK_ROWS: usize = 6;
const QUICK_BUDGET: usize = 1_024;
const OFFICIAL_OUTPUT: u32 = 128;

#[derive(clap::Subcommand)]
#[command(defer = true)]
pub enum Run {
    /// Can it make many exact edits, in a given format, in noisy context?
    #[command(
        after_help = "Examples:\n  repobench run edit --quick\n  repobench run edit --model openai-compatible/NAME --base-url http://127.0.0.1:8080/v1\n  repobench run edit --model anthropic/NAME,google/NAME --seeds 0..5 --format xml,udiff"
    )]
    Edit {
        /// Ask the tasks of a file that `generate` wrote
        #[arg(long, value_name = "FILE", conflicts_with = "choice")]
        tasks: Option<PathBuf>,
        #[command(flatten)]
        choice: TaskChoice,
        #[command(flatten)]
        asking: Asking,
    },
    /// Which snippet from another file does the next line need?
    #[command(
        after_help = "Example:\n  repobench run retrieve --data path/to/repo --retriever usage"
    )]
    Retrieve {
        #[arg(long)]
        retriever: Method,
        #[command(flatten)]
        retrieval: Retrieval,
        /// The tokenizer of jaccard and edit: a hub name, a folder or a tokenizer.json
        #[arg(long, default_value = DEFAULT_TOKENIZER)]
        tokenizer: String,
        /// The same as --encoder-url
        #[arg(long, value_name = "URL")]
        base_url: Option<String>,
        /// Accepted as in any run; retrieval uses all cores
        #[arg(long, hide = true)]
        concurrency: Option<u16>,
        #[command(flatten)]
        data: DataOptions,
        #[command(flatten)]
        common: Common,
    },
    /// What is the next line, given the cross-file snippets?
    #[command(
        after_help = "Example:\n  repobench run complete --data hf://tianyang/repobench_python_v1.1 --preset official \\\n    --model openai-compatible/NAME --base-url URL --api completions --export predictions"
    )]
    Complete(Lines),
    /// Retrieve, then complete
    #[command(
        after_help = "Example:\n  repobench run pipeline --data path/to/repo --retriever usage --model ollama/NAME"
    )]
    Pipeline {
        /// Needed by best-first and best-last
        #[arg(long)]
        retriever: Option<Method>,
        #[arg(long, default_value_t = Strategy::BestLast)]
        strategy: Strategy,
        #[command(flatten)]
        retrieval: Retrieval,
        #[command(flatten)]
        lines: Lines,
    },
}

#[derive(clap::Args)]
pub struct Retrieval {
    /// How many lines before the hidden one make the query
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u16).range(1..))]
    query_lines: u16,
    /// For dense: local/NAME for a BERT or RoBERTa encoder, or openai/NAME or openai-compatible/NAME for an endpoint
    #[arg(long, default_value = DEFAULT_ENCODER)]
    encoder: String,
    /// The address of the encoder's endpoint
    #[arg(long, value_name = "URL")]
    encoder_url: Option<String>,
}

#[derive(clap::Args)]
pub struct Lines {
    /// The most tokens of a prompt [default: 15800 for complete, 6400 for pipeline, less if a local model needs it]
    #[arg(long, value_name = "TOKENS")]
    budget: Option<usize>,
    /// The tokenizer that measures the budget [default: a local model's own, else GPT-2's]
    #[arg(long)]
    tokenizer: Option<String>,
    /// The official script's defaults: levels 2k to 16k, December 2023, temperature 0.2, top-p 0.95
    #[arg(long, value_parser = ["official"])]
    preset: Option<String>,
    /// Write the official prediction files to this folder
    #[arg(long, value_name = "DIR")]
    export: Option<PathBuf>,
    #[command(flatten)]
    data: DataOptions,
    #[command(flatten)]
    asking: Asking,
}

impl Retrieval {
    fn options(&self, method: Method, tokenizer: &str) -> RetrieverOptions {
        let has_provider = Settings::named(&self.encoder).provider().is_ok();
        let encoder = if has_provider {
            self.encoder.clone()
        } else {
            format!("local/{}", self.encoder)
        };
        RetrieverOptions {
            method,
            query_lines: self.query_lines.into(),
            tokenizer: tokenizer.to_owned(),
            encoder,
            encoder_url: self.encoder_url.clone(),
        }
    }
}

impl Run {
    pub fn execute(self) -> Result<Done> {
        match self {
            Self::Edit {
                tasks,
                choice,
                asking,
            } => edit(tasks, &choice, &asking),
            Self::Retrieve {
                retriever,
                retrieval,
                tokenizer,
                base_url,
                data,
                common,
                ..
            } => {
                let mut retriever = retrieval.options(retriever, &tokenizer);
                retriever.encoder_url = retriever.encoder_url.or(base_url);
                let label = retriever.label();
                common.start(
                    vec![Manifest::new(
                        Plan::Retrieve { data, retriever },
                        label,
                        None,
                    )],
                    Attempt::default(),
                    None,
                )
            }
            Self::Complete(lines) => {
                lines.execute(None, |data, prompt| Plan::Complete { data, prompt })
            }
            Self::Pipeline {
                retriever,
                strategy,
                retrieval,
                lines,
            } => {
                if strategy.needs_retriever() && retriever.is_none() {
                    wrong_usage(&format!("--strategy {strategy} needs --retriever"));
                }
                let tokenizer = lines.tokenizer.as_deref().unwrap_or(DEFAULT_TOKENIZER);
                let retriever = retriever
                    .filter(|_| strategy.needs_retriever())
                    .map(|method| retrieval.options(method, tokenizer));
                lines.execute(Some(strategy), |data, prompt| Plan::Pipeline {
                    data,
                    prompt,
                    retriever: retriever.clone(),
                })
            }
        }
    }
}

fn edit(tasks: Option<PathBuf>, choice: &TaskChoice, asking: &Asking) -> Result<Done> {
    if asking.common.shard.is_some() && tasks.is_none() && choice.given_seeds().is_none() {
        wrong_usage("--shard needs --seed or --seeds, so that all shards have the same tasks");
    }
    let models = asking.models.resolve()?;
    let mut selection = choice.selection();
    if asking.quick && selection.difficulties.is_empty() {
        selection.difficulties = vec![Difficulty::Easy];
    }
    if asking.quick && selection.families.is_empty() {
        selection.families = vec![Family::RemoveCalls, Family::InsertGuard, Family::SwapArgs];
    }
    let source = tasks.map_or_else(
        || EditSource::Seeds {
            seeds: choice.seeds_or_fresh(),
            selection,
            repository: choice.from.clone(),
        },
        EditSource::File,
    );
    let quick_limit = Some(QUICK_TASKS).filter(|_| matches!(source, EditSource::File(_)));
    let manifest = |mut settings: Settings| {
        if asking.quick && settings.is(Provider::Local) {
            settings.max_output_tokens.get_or_insert(QUICK_LOCAL_OUTPUT);
        }
        asking.manifest(
            Plan::Edit {
                edition: EDITION,
                source: source.clone(),
            },
            settings,
            quick_limit,
        )
    };
    asking.start(models.into_iter().map(manifest).collect(), None)
}

impl Lines {
    fn execute(
        &self,
        strategy: Option<Strategy>,
        plan: impl Fn(DataOptions, PromptOptions) -> Plan,
    ) -> Result<Done> {
        let mut manifests = Vec::new();
        for mut settings in self.asking.models.resolve()? {
            let mut data = self.data.clone();
            if self.preset.is_some() {
                data.use_official_filters();
                (settings.temperature, settings.top_p) = (
                    settings.temperature.or(Some(0.2)),
                    settings.top_p.or(Some(0.95)),
                );
            }
            let (provider, name) = settings.provider()?;
            let local = (provider == Provider::Local)
                .then(|| block_on(hub::describe(name)))
                .transpose()?;
            let tokenizer = self
                .tokenizer
                .as_deref()
                .or(local.as_ref().map(|_| name))
                .unwrap_or(DEFAULT_TOKENIZER)
                .to_owned();
            let is_base_model =
                provider == Provider::Control || local.as_ref().is_some_and(|model| !model.is_chat);
            let chat = settings
                .api
                .map_or(!is_base_model, |api| api != Api::Completions);
            // A chat model may reason first, so it keeps the generous limit.
            if !chat || local.is_some() {
                settings.max_output_tokens.get_or_insert(OFFICIAL_OUTPUT);
            }
            // The official cut can overshoot its budget, and a chat template adds to it.
            let room = local.map_or(usize::MAX, |model| model.context * 7 / 8);
            let usual = if self.asking.quick {
                QUICK_BUDGET
            } else {
                PromptOptions::default_budget(strategy).min(room)
            };
            let prompt = PromptOptions {
                chat,
                strategy,
                budget: self.budget.unwrap_or(usual),
                tokenizer,
            };
            manifests.push(
                self.asking
                    .manifest(plan(data, prompt), settings, Some(QUICK_ROWS)),
            );
        }
        self.asking.start(manifests, self.export.as_deref())
    }
}

//! `run retrieve`, and the retriever's options, which a pipeline takes too.

use std::time::Duration;

use anyhow::Result;
use repobench_completion::retrieve::{
    DEFAULT_ENCODER, DEFAULT_QUERY_LINES, Method, OwnCommand, RetrieverOptions,
};
use repobench_completion::{DEFAULT_TOKENIZER, DataOptions};
use repobench_model::Settings;
use repobench_run::{Attempt, Manifest, Plan};

use super::launch::Launch;
use crate::cli::output::{Status, wrong_usage};

const COMMAND_SECONDS: f64 = 600.0;

#[derive(clap::Args)]
pub struct RunRetrieve {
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
    /// For cmd: a shell command that reads rows and prints scores, as JSON Lines
    #[arg(long, value_name = "CMD", conflicts_with = "retriever_command")]
    command: Option<String>,
    /// For cmd: the seconds that it may take over one row [default: 600]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<f64>,
    /// Accepted as in any run; retrieval uses all cores
    #[arg(long, hide = true)]
    concurrency: Option<u16>,
    #[command(flatten)]
    data: DataOptions,
    #[command(flatten)]
    launch: Launch,
}

#[derive(clap::Args)]
pub struct Retrieval {
    /// How many lines before the hidden one make the query
    #[arg(long, value_name = "N", default_value_t = DEFAULT_QUERY_LINES)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..))]
    query_lines: u16,
    /// For dense: local/NAME for a BERT, RoBERTa, GPT-2 or CodeGen model, or openai/NAME or
    /// openai-compatible/NAME for an endpoint
    #[arg(long, default_value = DEFAULT_ENCODER)]
    encoder: String,
    /// The address of the encoder's endpoint
    #[arg(long, value_name = "URL")]
    encoder_url: Option<String>,
    /// The retriever's command, for when --command is the model's
    #[arg(long, value_name = "CMD")]
    pub retriever_command: Option<String>,
}

fn seconds(text: &str) -> Result<f64, &'static str> {
    let seconds = text.parse().ok();
    seconds
        .filter(|&seconds| Duration::try_from_secs_f64(seconds).is_ok())
        .ok_or("expected a number, 0 or more")
}

impl RunRetrieve {
    pub fn execute(self) -> Result<Status> {
        let command = self
            .retrieval
            .command(self.retriever, self.command, self.timeout);
        let mut retriever = self
            .retrieval
            .options(self.retriever, &self.tokenizer, command);
        retriever.encoder_url = retriever.encoder_url.or(self.base_url);
        let name = retriever.label();
        let manifest = Manifest::new(
            Plan::Retrieve {
                data: self.data,
                retriever,
            },
            name,
            None,
        );
        self.launch.start(vec![manifest], Attempt::default(), None)
    }
}

impl Retrieval {
    /// `line` is what --command gave, if that is meant for the retriever.
    pub fn command(
        &self,
        method: Method,
        line: Option<String>,
        timeout: Option<f64>,
    ) -> Option<OwnCommand> {
        match (method, self.retriever_command.clone().or(line)) {
            (Method::Cmd, Some(line)) => Some(OwnCommand {
                line,
                seconds: timeout.unwrap_or(COMMAND_SECONDS),
            }),
            (Method::Cmd, None) => wrong_usage(
                "--retriever cmd needs --command, a program that reads rows and prints scores",
            ),
            (_, Some(_)) => wrong_usage("a retriever's command needs --retriever cmd"),
            (_, None) => None,
        }
    }

    pub fn options(
        &self,
        method: Method,
        tokenizer: &str,
        command: Option<OwnCommand>,
    ) -> RetrieverOptions {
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
            command,
        }
    }
}

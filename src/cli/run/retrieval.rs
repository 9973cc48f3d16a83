//! `run retrieve`, and the retriever's options, which a pipeline takes too.

use anyhow::Result;
use repobench_completion::retrieve::{
    DEFAULT_ENCODER, DEFAULT_QUERY_LINES, Method, RetrieverOptions,
};
use repobench_completion::{DEFAULT_TOKENIZER, DataOptions};
use repobench_model::Settings;
use repobench_run::{Attempt, Manifest, Plan};

use super::launch::Launch;
use crate::cli::output::Status;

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
    /// For dense: local/NAME for a BERT or RoBERTa encoder, or openai/NAME or
    /// openai-compatible/NAME for an endpoint
    #[arg(long, default_value = DEFAULT_ENCODER)]
    encoder: String,
    /// The address of the encoder's endpoint
    #[arg(long, value_name = "URL")]
    encoder_url: Option<String>,
}

impl RunRetrieve {
    pub fn execute(self) -> Result<Status> {
        let mut retriever = self.retrieval.options(self.retriever, &self.tokenizer);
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
    pub fn options(&self, method: Method, tokenizer: &str) -> RetrieverOptions {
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

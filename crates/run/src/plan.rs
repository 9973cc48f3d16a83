//! Which tasks a run consists of. A plan is stored with its run, to make them again after a crash.

use repobench_completion::retrieve::RetrieverOptions;
use repobench_completion::{DataOptions, PromptOptions};
use serde::{Deserialize, Serialize};
use strum::{Display, EnumDiscriminants};

use crate::edit_source::EditSource;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, EnumDiscriminants)]
#[serde(tag = "benchmark", rename_all = "lowercase")]
#[strum_discriminants(
    name(Benchmark),
    derive(Display, Serialize, Deserialize),
    strum(serialize_all = "lowercase"),
    serde(rename_all = "lowercase")
)]
pub enum Plan {
    Edit {
        edition: u32,
        source: EditSource,
    },
    Retrieve {
        data: DataOptions,
        retriever: RetrieverOptions,
    },
    Complete {
        data: DataOptions,
        prompt: PromptOptions,
    },
    Pipeline {
        data: DataOptions,
        prompt: PromptOptions,
        retriever: Option<RetrieverOptions>,
    },
}

impl Plan {
    pub fn benchmark(&self) -> Benchmark {
        self.into()
    }
}

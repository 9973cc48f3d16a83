//! Which tasks a run consists of. A plan is stored with its run, to make them again after a crash.

use repobench_completion::retrieve::RetrieverOptions;
use repobench_completion::{DataOptions, PromptOptions};
use repobench_edit::reach::{Ladder, REACH_EDITION};
use serde::{Deserialize, Serialize};
use strum::{Display, EnumDiscriminants};

use crate::edit_source::EditSource;
use crate::reach_source::ReachSource;
use crate::round::Entrance;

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
    Reach {
        edition: u32,
        source: ReachSource,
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

    pub fn ladder(&self) -> Option<&Ladder> {
        match self {
            Self::Reach {
                source: ReachSource::Ladder(ladder),
                ..
            } => Some(ladder),
            _ => None,
        }
    }

    pub fn data(&self) -> Option<&DataOptions> {
        match self {
            Self::Retrieve { data, .. }
            | Self::Complete { data, .. }
            | Self::Pipeline { data, .. } => Some(data),
            Self::Edit { .. } | Self::Reach { .. } => None,
        }
    }

    pub fn prompt(&self) -> Option<&PromptOptions> {
        match self {
            Self::Complete { prompt, .. } | Self::Pipeline { prompt, .. } => Some(prompt),
            _ => None,
        }
    }

    pub fn round(&self) -> Option<&Entrance> {
        match self {
            Self::Edit {
                source: EditSource::Round(entrance),
                ..
            } => Some(entrance),
            _ => None,
        }
    }

    /// A file is read only once, for it may be a pipe. So a plan for one starts as `edit`, and this
    /// is called when its tasks turn out to be of `reach`.
    pub(crate) fn note_reach_tasks(&mut self) {
        if let Self::Edit {
            source: EditSource::File(path),
            ..
        } = self
        {
            *self = Self::Reach {
                edition: REACH_EDITION,
                source: ReachSource::File(path.clone()),
            };
        }
    }

    /// The oldest layout of a run folder that holds it, so that older releases read what they can.
    pub(crate) fn format_version(&self) -> u32 {
        match self {
            Self::Edit { source, .. }
                if source.repositories().len() > 1 || self.round().is_some() =>
            {
                3
            }
            Self::Complete { prompt, .. } | Self::Pipeline { prompt, .. }
                if !prompt.reading().is_whole() =>
            {
                3
            }
            Self::Retrieve { retriever, .. }
            | Self::Pipeline {
                retriever: Some(retriever),
                ..
            } if retriever.command.is_some() => 3,
            Self::Reach { .. } => 2,
            Self::Edit { .. }
            | Self::Retrieve { .. }
            | Self::Complete { .. }
            | Self::Pipeline { .. } => 1,
        }
    }
}

//! The forms in which models take a gap and the files round it.

use repobench_model::{Gap, OtherFile, Prompt};
use serde::{Deserialize, Serialize};
use strum::Display;

use crate::row::Row;

/// The templates' own tokens, and those that end a text. A server may pass them on as text.
pub const MARKERS: [&str; 25] = [
    "<|fim_prefix|>",
    "<|fim_suffix|>",
    "<|fim_middle|>",
    "<|fim_pad|>",
    "<|repo_name|>",
    "<|file_sep|>",
    "<|file_separator|>",
    "<|endoftext|>",
    "<|im_end|>",
    "<eos>",
    "<fim_prefix>",
    "<fim_suffix>",
    "<fim_middle>",
    "<fim_pad>",
    "<repo_name>",
    "<file_sep>",
    "<｜fim▁begin｜>",
    "<｜fim▁hole｜>",
    "<｜fim▁end｜>",
    "<｜end▁of▁sentence｜>",
    "<|EOT|>",
    "[PREFIX]",
    "[MIDDLE]",
    "[SUFFIX]",
    "</s>",
];
const ZERO_WIDTH_SPACE: char = '\u{200b}';

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, Display, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Infill {
    /// The provider's own infill API
    Api,
    /// The API of a server that takes other files apart from the prefix.
    #[value(skip)]
    #[strum(to_string = "api")]
    ApiWithFiles,
    /// Qwen2.5-Coder's and Qwen3-Coder's tokens
    #[value(alias = "qwen-coder")]
    Qwen,
    /// CodeGemma's
    Codegemma,
    /// StarCoder2's
    #[value(alias = "starcoder")]
    Starcoder2,
    /// DeepSeek-Coder's
    #[value(alias = "deepseek-coder")]
    Deepseek,
    /// Codestral's
    Codestral,
}

impl Infill {
    pub(super) fn prompt(self, row: &Row, gap: Gap) -> Prompt {
        let others: String = gap
            .files
            .iter()
            .map(|file| self.other_file(row, file))
            .collect();
        let comment = row.language.line_comment();
        let repository = self.as_text(&row.repo_name);
        let path = self.as_text(&row.file_path);
        let prefix = self.as_text(&gap.prefix);
        let suffix = self.as_text(&gap.suffix);
        Prompt::Raw(match self {
            Self::ApiWithFiles => return Prompt::Infill(gap),
            Self::Api => {
                return Prompt::Infill(Gap {
                    prefix: format!("{others}{comment} Path: {path}\n{prefix}"),
                    suffix,
                    files: Vec::new(),
                });
            }
            Self::Qwen => format!(
                "<|repo_name|>{repository}\n{others}<|file_sep|>{path}\n\
                 <|fim_prefix|>{prefix}<|fim_suffix|>{suffix}<|fim_middle|>"
            ),
            Self::Codegemma => format!(
                "{others}{path}\n<|fim_prefix|>{prefix}<|fim_suffix|>{suffix}<|fim_middle|>"
            ),
            Self::Starcoder2 => format!(
                "<repo_name>{repository}{others}<file_sep>\
                 <fim_prefix>{path}\n{prefix}<fim_suffix>{suffix}<fim_middle>"
            ),
            Self::Deepseek => format!(
                "<｜fim▁begin｜>{others}{comment}{path}\n{prefix}<｜fim▁hole｜>{suffix}<｜fim▁end｜>"
            ),
            Self::Codestral => format!("[SUFFIX]{suffix}[PREFIX]{others}+++++ {path}\n{prefix}"),
        })
    }

    pub(super) fn other_file(self, row: &Row, file: &OtherFile) -> String {
        let comment = row.language.line_comment();
        let path = self.as_text(&file.filename);
        let text = self.as_text(&file.text);
        match self {
            Self::Api | Self::ApiWithFiles => format!("{comment} Path: {path}\n{text}\n"),
            Self::Qwen => format!("<|file_sep|>{path}\n{text}"),
            Self::Codegemma => format!("{path}\n{text}<|file_separator|>"),
            Self::Starcoder2 => format!("<file_sep>{path}\n{text}"),
            Self::Deepseek => format!("{comment}{path}\n{text}\n"),
            Self::Codestral => format!("+++++ {path}\n{text}\n"),
        }
    }

    /// Code that spells one of the template's tokens must not open a second gap.
    fn as_text(self, code: &str) -> String {
        let own = match self {
            Self::Api | Self::ApiWithFiles => return code.to_owned(),
            Self::Qwen | Self::Codegemma => &["<|"][..],
            Self::Starcoder2 => &["<f", "<r", "<|"],
            Self::Deepseek => &["<｜"],
            Self::Codestral => &["["],
        };
        let is_own = |marker: &&&str| own.iter().any(|start| marker.starts_with(start));
        MARKERS
            .iter()
            .filter(is_own)
            .fold(code.to_owned(), |text, marker| {
                let (first, rest) = marker.split_at(1);
                text.replace(marker, &format!("{first}{ZERO_WIDTH_SPACE}{rest}"))
            })
    }
}

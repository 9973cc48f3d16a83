//! The providers, and where each is found.

use strum::{Display, EnumString, VariantNames};

#[derive(Debug, Clone, Copy, PartialEq, Display, EnumString, VariantNames)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Provider {
    OpenAi,
    Anthropic,
    Google,
    OpenRouter,
    Ollama,
    #[strum(serialize = "openai-compatible")]
    Compatible,
    Local,
    Cmd,
    Control,
}

impl Provider {
    /// The variables that may hold the key, the first that is set winning.
    pub fn key_variables(self) -> &'static [&'static str] {
        match self {
            Self::OpenAi => &["OPENAI_API_KEY"],
            Self::Anthropic => &["ANTHROPIC_API_KEY"],
            Self::Google => &["GOOGLE_API_KEY", "GEMINI_API_KEY"],
            Self::OpenRouter => &["OPENROUTER_API_KEY"],
            Self::Ollama => &["OLLAMA_API_KEY"],
            Self::Compatible => &[
                "VLLM_API_KEY",
                "LLAMA_API_KEY",
                "LM_API_TOKEN",
                "OPENAI_API_KEY",
            ],
            Self::Local | Self::Cmd | Self::Control => &[],
        }
    }

    pub fn url_variable(self) -> Option<&'static str> {
        match self {
            Self::OpenAi | Self::Compatible => Some("OPENAI_BASE_URL"),
            Self::Anthropic => Some("ANTHROPIC_BASE_URL"),
            Self::Google => Some("GOOGLE_GEMINI_BASE_URL"),
            Self::Ollama => Some("OLLAMA_HOST"),
            _ => None,
        }
    }

    pub fn default_url(self) -> Option<&'static str> {
        match self {
            Self::OpenAi => Some("https://api.openai.com/v1"),
            Self::Anthropic => Some("https://api.anthropic.com"),
            Self::Google => Some("https://generativelanguage.googleapis.com"),
            Self::OpenRouter => Some("https://openrouter.ai/api/v1"),
            Self::Ollama => Some("http://localhost:11434"),
            _ => None,
        }
    }
}

//! The providers, and where each is found.

use strum::{Display, EnumString, VariantNames};

#[derive(Debug, Clone, Copy, PartialEq, Display, EnumString, VariantNames)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Provider {
    OpenAi,
    Anthropic,
    Google,
    OpenRouter,
    Azure,
    DeepSeek,
    Mistral,
    Groq,
    Xai,
    Together,
    Ollama,
    Vllm,
    LmStudio,
    LlamaCpp,
    #[strum(serialize = "openai-compatible")]
    Compatible,
    Local,
    Cmd,
    Agent,
    Control,
}

pub struct Access {
    pub default_url: Option<&'static str>,
    /// The path of the API, for an address that names only a host.
    pub path: &'static str,
    pub url_variable: Option<&'static str>,
    /// The variables that may hold the key, the first that is set winning.
    pub key_variables: &'static [&'static str],
}

impl Provider {
    #[rustfmt::skip]
    pub(crate) fn access(self) -> Access {
        let (default_url, path, url_variable, key_variables): (&str, &str, &str, &[&str]) = match self {
            Self::OpenAi     => ("https://api.openai.com/v1", "/v1", "OPENAI_BASE_URL", &["OPENAI_API_KEY"]),
            Self::Anthropic  => ("https://api.anthropic.com", "", "ANTHROPIC_BASE_URL", &["ANTHROPIC_API_KEY"]),
            Self::Google     => ("https://generativelanguage.googleapis.com", "", "GOOGLE_GEMINI_BASE_URL", &["GOOGLE_API_KEY", "GEMINI_API_KEY"]),
            Self::OpenRouter => ("https://openrouter.ai/api/v1", "", "", &["OPENROUTER_API_KEY"]),
            Self::Azure      => ("", "/openai/v1", "AZURE_OPENAI_ENDPOINT", &["AZURE_OPENAI_API_KEY"]),
            Self::DeepSeek   => ("https://api.deepseek.com/v1", "/v1", "", &["DEEPSEEK_API_KEY"]),
            Self::Mistral    => ("https://api.mistral.ai/v1", "/v1", "", &["MISTRAL_API_KEY"]),
            Self::Groq       => ("https://api.groq.com/openai/v1", "/openai/v1", "", &["GROQ_API_KEY"]),
            Self::Xai        => ("https://api.x.ai/v1", "/v1", "", &["XAI_API_KEY"]),
            Self::Together   => ("https://api.together.xyz/v1", "/v1", "", &["TOGETHER_API_KEY"]),
            Self::Ollama     => ("http://localhost:11434", "", "OLLAMA_HOST", &["OLLAMA_API_KEY"]),
            Self::Vllm       => ("http://localhost:8000/v1", "/v1", "", &["VLLM_API_KEY"]),
            Self::LmStudio   => ("http://localhost:1234/v1", "/v1", "", &["LM_API_TOKEN"]),
            Self::LlamaCpp   => ("http://localhost:9931/v1", "/v1", "", &["LLAMA_API_KEY"]),
            Self::Compatible => ("", "/v1", "OPENAI_BASE_URL", &["VLLM_API_KEY", "LLAMA_API_KEY", "LM_API_TOKEN", "OPENAI_API_KEY"]),
            Self::Local | Self::Cmd | Self::Agent | Self::Control => ("", "", "", &[]),
        };
        Access {
            default_url: Some(default_url).filter(|url| !url.is_empty()),
            path,
            url_variable: Some(url_variable).filter(|name| !name.is_empty()),
            key_variables,
        }
    }
}

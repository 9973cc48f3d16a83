//! Model aliases and settings from a TOML file.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use repobench_model::{DEFAULT_MODEL, Settings};
use serde::Deserialize;

const DEFAULT_FILE: &str = "repobench.toml";

#[derive(Deserialize, Default)]
#[serde(deny_unknown_fields)]
struct Config {
    #[serde(default)]
    models: BTreeMap<String, Settings>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Model")]
pub struct ModelChoice {
    /// provider/model, or an alias; several give one run each. Providers: openai, anthropic,
    /// google, openrouter, ollama, openai-compatible, local, cmd, agent, control [default: a tiny local
    /// model]
    #[arg(long, value_delimiter = ',', value_name = "M,..")]
    model: Vec<String>,
    /// A TOML file of aliases, settings and prices [default: repobench.toml, if there is one]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    #[command(flatten)]
    pub settings: Settings,
}

impl ModelChoice {
    /// Each model's settings. Flags win over the file.
    pub fn resolve(&self) -> Result<Vec<Settings>> {
        let config = self.read_config()?;
        if self.model.is_empty() {
            return Ok(vec![self.settings_of(DEFAULT_MODEL, &config)?]);
        }
        self.model
            .iter()
            .map(|name| self.settings_of(name.trim(), &config))
            .collect()
    }

    fn read_config(&self) -> Result<Config> {
        let default_file = Path::new(DEFAULT_FILE);
        match &self.config {
            Some(path) => Config::read(path),
            None if default_file.exists() => Config::read(default_file),
            None => Ok(Config::default()),
        }
    }

    fn settings_of(&self, name_or_alias: &str, config: &Config) -> Result<Settings> {
        let from_file = config
            .models
            .get(name_or_alias)
            .cloned()
            .unwrap_or_default();
        let defaults = from_file.or(&Settings::named(name_or_alias))?;
        let settings = self.settings.or(&defaults)?;
        let (provider, name) = settings.provider()?;
        Ok(Settings {
            model: format!("{provider}/{name}"),
            ..settings
        })
    }
}

impl Config {
    fn read(path: &Path) -> Result<Self> {
        let text = std::fs::read_to_string(path)
            .with_context(|| format!("cannot read {}", path.display()))?;
        toml::from_str(&text)
            .with_context(|| format!("{} is not a valid configuration", path.display()))
    }
}

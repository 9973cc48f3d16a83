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
    /// provider/model, or an alias; several give one run each. Providers: openai, anthropic, google, openrouter, ollama, openai-compatible, local, cmd, control [default: a tiny local model]
    #[arg(long, value_delimiter = ',', value_name = "M,..")]
    model: Vec<String>,
    /// A TOML file of aliases, settings and prices [default: repobench.toml, if there is one]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    #[command(flatten)]
    settings: Settings,
}

impl ModelChoice {
    /// Each model's settings. Flags win over the file.
    pub fn resolve(&self) -> Result<Vec<Settings>> {
        let file = self
            .config
            .as_deref()
            .or(Some(Path::new(DEFAULT_FILE)).filter(|path| path.exists()));
        let read = |path: &Path| {
            let text = std::fs::read_to_string(path)
                .with_context(|| format!("cannot read {}", path.display()))?;
            toml::from_str::<Config>(&text)
                .with_context(|| format!("{} is not a valid configuration", path.display()))
        };
        let config = file.map(read).transpose()?.unwrap_or_default();
        let settings = |name: &String| {
            let from_file = config.models.get(name.trim()).cloned().unwrap_or_default();
            let settings = self
                .settings
                .or(&from_file.or(&Settings::named(name.trim()))?)?;
            let (provider, name) = settings.provider()?;
            Ok(Settings {
                model: format!("{provider}/{name}"),
                ..settings
            })
        };
        if self.model.is_empty() {
            Ok(vec![settings(&DEFAULT_MODEL.to_owned())?])
        } else {
            self.model.iter().map(settings).collect()
        }
    }
}

//! The settings in which two runs differ, for those may explain a difference better than the models.

use repobench_model::Settings;
use serde::Serialize;
use serde_json::json;

use crate::results::Results;

#[derive(Serialize)]
pub struct Difference {
    setting: &'static str,
    a: Option<String>,
    b: Option<String>,
}

impl Difference {
    pub fn note(&self) -> String {
        let [a, b] = [&self.a, &self.b].map(|value| value.as_deref().unwrap_or("not set"));
        format!("The runs differ in {}: {a} in A, {b} in B.", self.setting)
    }
}

pub fn differences(a: &Results, b: &Results) -> Vec<Difference> {
    let of_models = conditions(a)
        .into_iter()
        .flatten()
        .zip(conditions(b).into_iter().flatten());
    let pairs = setup(a).into_iter().zip(setup(b)).chain(of_models);
    pairs
        .filter(|(a, b)| a != b)
        .map(|((setting, a), (_, b))| Difference { setting, a, b })
        .collect()
}

fn setup(results: &Results) -> [(&'static str, Option<String>); 2] {
    let setup = &results.folder.manifest.setup;
    [
        ("mode", Some(setup.mode.code())),
        ("own system prompt", setup.prompt_digest()),
    ]
}

/// Nothing is known of a run that asked no model.
fn conditions(results: &Results) -> Option<[(&'static str, Option<String>); 6]> {
    let settings = results.folder.manifest.settings.as_ref()?;
    let temperature = settings.temperature.map(|value| value.to_string());
    let extra_body = settings.extra_body.as_ref();
    Some([
        ("output limit", output_limit(settings, results)),
        ("effort", settings.effort.clone()),
        ("temperature", temperature),
        ("top-p", settings.top_p.map(|value| value.to_string())),
        ("command", settings.command.clone()),
        ("extra body", extra_body.map(|body| json!(body).to_string())),
    ])
}

/// A request may have carried less, to fit beside its prompt.
fn output_limit(settings: &Settings, results: &Results) -> Option<String> {
    let limit = settings.output_limit()?;
    let outcomes = results.outcomes.iter();
    Some(
        match outcomes.filter_map(|outcome| outcome.output_limit).min() {
            Some(least) if least < limit => format!("{least} to {limit}"),
            _ => limit.to_string(),
        },
    )
}

//! The settings in which two runs differ, for those may explain a difference better than the models.

use repobench_model::Settings;
use serde::Serialize;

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

/// Nothing is known of a run that asked no model.
pub fn differences(a: &Results, b: &Results) -> Vec<Difference> {
    let settings = [a, b].map(|results| results.folder.manifest.settings.as_ref());
    let [Some(a), Some(b)] = settings else {
        return Vec::new();
    };
    let pairs = conditions(a).into_iter().zip(conditions(b));
    pairs
        .filter(|(a, b)| a != b)
        .map(|((setting, a), (_, b))| Difference { setting, a, b })
        .collect()
}

fn conditions(settings: &Settings) -> [(&'static str, Option<String>); 4] {
    let temperature = settings.temperature.map(|value| value.to_string());
    [
        (
            "output limit",
            settings.output_limit().map(|limit| limit.to_string()),
        ),
        ("effort", settings.effort.clone()),
        ("temperature", temperature),
        ("top-p", settings.top_p.map(|value| value.to_string())),
    ]
}

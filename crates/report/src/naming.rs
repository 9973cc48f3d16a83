//! What runs are called. Runs that differ have names that differ.

use std::collections::{BTreeSet, HashMap};

use repobench_completion::retrieve::{DEFAULT_QUERY_LINES, Method, RetrieverOptions};
use repobench_completion::{DEFAULT_TOKENIZER, PromptOptions};
use repobench_model::{Api, Settings};
use repobench_run::{Fingerprint, Manifest, Plan};

use crate::wording::label;

/// A longer value stands in a name as its digest.
const MOST_CHARACTERS_OF_A_VALUE: usize = 40;

/// The model or retriever, with whatever makes it measure something else than by default.
pub fn entry_name(manifest: &Manifest) -> String {
    let mut name = manifest.model.clone();
    let mut conditions = Vec::new();
    match &manifest.plan {
        Plan::Edit { .. } | Plan::Reach { .. } => {}
        Plan::Retrieve { retriever, .. } => conditions.extend(of_retriever(retriever)),
        Plan::Complete { prompt, .. } => conditions.extend(of_prompt(prompt, manifest)),
        Plan::Pipeline {
            prompt, retriever, ..
        } => {
            let strategy = prompt.strategy.map(|strategy| strategy.to_string());
            let context = Vec::from_iter(
                retriever
                    .iter()
                    .map(RetrieverOptions::label)
                    .chain(strategy),
            );
            name += &format!(" + {}", context.join(", "));
            conditions.extend(retriever.iter().filter_map(of_retriever));
            conditions.extend(of_prompt(prompt, manifest));
        }
    }
    if !conditions.is_empty() {
        name += &format!(" ({})", conditions.join(", "));
    }
    name
}

fn of_retriever(options: &RetrieverOptions) -> Option<String> {
    let is_usual = options.query_lines == usize::from(DEFAULT_QUERY_LINES);
    (!is_usual && ![Method::Random, Method::Cmd].contains(&options.method))
        .then(|| format!("query lines {}", options.query_lines))
}

fn of_prompt(prompt: &PromptOptions, manifest: &Manifest) -> impl Iterator<Item = String> {
    let PromptOptions {
        budget, tokenizer, ..
    } = prompt;
    let has_own_tokenizer = tokenizer != DEFAULT_TOKENIZER && !manifest.model.ends_with(tokenizer);
    let api = manifest.settings.as_ref().and_then(|settings| settings.api);
    let conditions = [
        (*budget != PromptOptions::default_budget(prompt.strategy))
            .then(|| format!("budget {budget}")),
        has_own_tokenizer.then(|| format!("tokens of {tokenizer}")),
        (api == Some(Api::Completions) && prompt.reading().is_whole())
            .then(|| "raw prompt".to_owned()),
        prompt.infill.map(|infill| format!("infill {infill}")),
        prompt
            .no_final_newline
            .then(|| "no final newline".to_owned()),
    ];
    conditions.into_iter().flatten()
}

/// What the user has added to the run, to stand after its name.
pub fn own_additions(manifest: &Manifest) -> String {
    let label = manifest.label.iter().map(|label| format!(" [{label}]"));
    let prompt = manifest
        .setup
        .prompt_digest()
        .map(|digest| format!(" [prompt {digest}]"));
    label.chain(prompt).collect()
}

/// The name of a run that is shown alone.
pub fn plain_name(manifest: &Manifest) -> String {
    let mut name = entry_name(manifest) + &own_additions(manifest);
    if !manifest.setup.mode.is_one_reply() {
        name += &format!(" {}", manifest.setup.mode);
    }
    label(&name, manifest.is_control())
}

/// The settings that can tell two runs of one name apart, the most telling first.
pub fn telling_settings(settings: Option<&Settings>) -> [String; 7] {
    let unset = Settings::default();
    let settings = settings.unwrap_or(&unset);
    let extra_body = settings
        .extra_body
        .as_ref()
        .map(|body| serde_json::json!(body));
    [
        setting("output limit", settings.output_limit()),
        setting("temperature", settings.temperature),
        setting("top-p", settings.top_p),
        setting("API", settings.api),
        setting("extra body", extra_body),
        setting("command", settings.command.as_ref()),
        setting("server", settings.base_url.as_ref()),
    ]
}

pub fn setting(name: &str, value: Option<impl ToString>) -> String {
    let Some(value) = value.map(|value| value.to_string()) else {
        return format!("no {name} set");
    };
    if value.chars().count() <= MOST_CHARACTERS_OF_A_VALUE {
        return format!("{name} {value}");
    }
    let mut fingerprint = Fingerprint::default();
    fingerprint.add(name, &value);
    format!("{name} #{:.6}", fingerprint.hex())
}

/// Adds each one's `detail` to its name, where those of one `group` differ in it.
pub fn add_where_they_differ(names: &mut [String], groups: &[String], details: &[Option<String>]) {
    let mut seen: HashMap<&String, BTreeSet<&String>> = HashMap::new();
    for (group, detail) in groups.iter().zip(details) {
        seen.entry(group).or_default().extend(detail);
    }
    for ((name, group), detail) in names.iter_mut().zip(groups).zip(details) {
        if let Some(detail) = detail.as_ref().filter(|_| seen[group].len() > 1) {
            *name += &format!(" ({detail})");
        }
    }
}

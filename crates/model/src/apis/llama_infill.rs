//! llama.cpp's `/infill`, which takes the infill tokens from the model.

use serde_json::{Value, json};

use super::call::Call;
use super::partial::{Partial, unknown_end};
use crate::answer::Usage;
use crate::fault::Fault;
use crate::request::Prompt;

pub fn body(call: &Call) -> Value {
    let (prefix, suffix) = call.prefix_and_suffix();
    let files = match call.prompt {
        Prompt::Infill(gap) => Some(&gap.files),
        _ => None,
    };
    json!({
        "model": call.model(),
        "stream": true,
        "input_prefix": prefix,
        "input_suffix": suffix,
        "input_extra": files,
        "n_predict": call.limit,
        "temperature": call.settings.temperature,
        "top_p": call.settings.top_p,
    })
}

pub fn absorb(event: &Value, partial: &mut Partial) -> Result<(), Fault> {
    partial.push_text(&event["content"]);
    if event["stop"] != true {
        return Ok(());
    }
    partial.is_closed = true;
    match event["stop_type"].as_str() {
        Some("eos" | "word") => partial.end(&json!("stop")),
        Some("limit") => partial.end(&json!("length")),
        None => Ok(()),
        Some(_) => Err(unknown_end(&event["stop_type"])),
    }
}

pub fn usage(event: &Value) -> Option<Usage> {
    let output = event["tokens_predicted"].as_u64()?;
    Some(Usage {
        input: event["tokens_evaluated"].as_u64(),
        output: Some(output),
        ..Usage::default()
    })
}

//! Turns a chat into the text that a model was trained on.

use anyhow::{Context, Result};
use minijinja::syntax::SyntaxConfig;
use minijinja::{Environment, context};
use minijinja_contrib::pycompat::unknown_method_callback;
use repobench_common::Message;
use serde_json::Value;

/// `None` if the model has no chat template.
pub fn chat_text(tokenizer_config: &Value, messages: &[Message]) -> Result<Option<String>> {
    let Some(template) = tokenizer_config["chat_template"].as_str() else {
        return Ok(None);
    };
    let variables = context! {
        messages => messages.iter().map(turn).collect::<Vec<_>>(),
        add_generation_prompt => true,
        bos_token => special_token(tokenizer_config, "bos_token"),
        eos_token => special_token(tokenizer_config, "eos_token"),
    };
    let text = environment()?
        .render_str(template, variables)
        .context("cannot render the chat template")?;
    Ok(Some(text))
}

/// Empty if the model has none of that name.
pub fn special_token<'a>(tokenizer_config: &'a Value, name: &str) -> &'a str {
    let token = &tokenizer_config[name];
    let text = token.as_str().or(token["content"].as_str());
    text.unwrap_or_default()
}

fn turn(message: &Message) -> minijinja::Value {
    context! { role => message.role.clone(), content => message.content.clone() }
}

/// Jinja as Python's `transformers` sets it up, for which templates are written.
fn environment() -> Result<Environment<'static>> {
    let syntax = SyntaxConfig::builder()
        .trim_blocks(true)
        .lstrip_blocks(true)
        .build()?;
    let mut environment = Environment::new();
    environment.set_syntax(syntax);
    environment.set_unknown_method_callback(unknown_method_callback);
    Ok(environment)
}

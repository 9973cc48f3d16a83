//! Byte-level tokenizers from before `tokenizer.json`, which come as `vocab.json` and `merges.txt`.

use anyhow::Result;
use serde_json::{Map, Value, json};

use crate::hub::models::{json_file, older_model_file, optional_model_file};

/// What the model's `tokenizer.json` would say. `None` if it has one, or has no merges either.
pub async fn description(model: &str) -> Result<Option<Value>> {
    let Some(merges) = older_model_file(model, "tokenizer.json", "merges.txt").await? else {
        return Ok(None);
    };
    let merges = std::fs::read_to_string(merges)?;
    let is_merge = |line: &&str| !line.is_empty() && !line.starts_with("#version");
    let vocabulary = json_file(model, "vocab.json").await?;
    let bytes = json!({ "type": "ByteLevel", "add_prefix_space": false, "trim_offsets": false });
    let is_roberta = optional_table(model, "config.json")
        .await?
        .get("model_type")
        == Some(&json!("roberta"));
    let frame = json!({
        "type": "RobertaProcessing",
        "cls": ["<s>", vocabulary["<s>"]],
        "sep": ["</s>", vocabulary["</s>"]],
        "add_prefix_space": false,
        "trim_offsets": false,
    });
    Ok(Some(json!({
        "added_tokens": whole_tokens(model, &vocabulary).await?,
        "pre_tokenizer": bytes,
        "decoder": bytes,
        "post_processor": is_roberta.then_some(frame),
        "model": { "type": "BPE", "vocab": vocabulary, "merges": Vec::from_iter(merges.lines().filter(is_merge)) },
    })))
}

/// The tokens that are never split: those added to the vocabulary, and the special ones.
async fn whole_tokens(model: &str, vocabulary: &Value) -> Result<Vec<Value>> {
    let mut ids = optional_table(model, "added_tokens.json").await?;
    let special = optional_table(model, "special_tokens_map.json").await?;
    let tokens = special.values().flat_map(|value| {
        value
            .as_array()
            .map_or(std::slice::from_ref(value), Vec::as_slice)
    });
    for token in tokens.filter_map(|token| token.as_str().or(token["content"].as_str())) {
        ids.extend(
            vocabulary
                .get(token)
                .map(|id| (token.to_owned(), id.clone())),
        );
    }
    let mut ids = Vec::from_iter(ids);
    // The library numbers new tokens in the order in which they are listed.
    ids.sort_by_key(|(_, id)| id.as_u64());
    let describe = |(content, id)| {
        json!({
            "id": id, "content": content, "special": false, "normalized": false,
            "single_word": false, "lstrip": false, "rstrip": false,
        })
    };
    Ok(ids.into_iter().map(describe).collect())
}

async fn optional_table(model: &str, file: &str) -> Result<Map<String, Value>> {
    if optional_model_file(model, file).await?.is_none() {
        return Ok(Map::new());
    }
    Ok(json_file(model, file)
        .await?
        .as_object()
        .cloned()
        .unwrap_or_default())
}

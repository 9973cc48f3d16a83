//! A model's `config.json`. The decoder ignores what it does not know, so that is refused here.

use anyhow::{Context, Result, bail, ensure};
use candle_transformers::models::llama::{Config, LlamaConfig};
use serde_json::{Value, json};

pub fn read(mut config: Value) -> Result<Config> {
    let kind = &config["model_type"];
    ensure!(kind == "llama", "its model_type is {kind}, not \"llama\"");
    spell_rope_the_old_way(&mut config)?;
    check_is_plain(&config)?;
    let config: LlamaConfig =
        serde_json::from_value(config).context("its config is not Llama's")?;
    Ok(config.into_config(false))
}

/// New configs hold `rope_theta` and `rope_scaling` together, as `rope_parameters`.
fn spell_rope_the_old_way(config: &mut Value) -> Result<()> {
    let is_new = !config["rope_parameters"].is_null();
    let field = if is_new {
        "rope_parameters"
    } else {
        "rope_scaling"
    };
    let mut rope = config[field].clone();
    if rope.is_null() {
        return Ok(());
    }
    let is_flat = rope
        .as_object()
        .is_some_and(|fields| !fields.values().any(Value::is_object));
    ensure!(is_flat, "its {field} is not one set of parameters");
    for name in ["rope_theta", "partial_rotary_factor"] {
        if !rope[name].is_null() {
            config[name] = rope[name].clone();
        }
    }
    let kind = rope["rope_type"].as_str().or(rope["type"].as_str());
    config["rope_scaling"] = match kind {
        None | Some("default") => Value::Null,
        Some("llama3") => {
            rope["rope_type"] = "llama3".into();
            rope
        }
        Some(other) => bail!("its {field} has the type `{other}`"),
    };
    Ok(())
}

fn check_is_plain(config: &Value) -> Result<()> {
    let size = |name: &str| config[name].as_u64().unwrap_or(0);
    let head_size = size("hidden_size").checked_div(size("num_attention_heads"));
    let assumed = [
        ("hidden_act", json!("silu")),
        ("attention_bias", json!(false)),
        ("mlp_bias", json!(false)),
        ("rope_interleaved", json!(false)),
        ("partial_rotary_factor", json!(1.0)),
        ("head_dim", json!(head_size)),
        ("quantization_config", Value::Null),
    ];
    for (name, value) in assumed {
        let given = &config[name];
        let is_same_number = given.is_number() && given.as_f64() == value.as_f64();
        ensure!(
            given.is_null() || *given == value || is_same_number,
            "its {name} is {given}"
        );
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with(name: &str, value: Value) -> Result<Config> {
        let mut config = json!({
            "model_type": "llama", "hidden_size": 64, "intermediate_size": 128, "vocab_size": 10,
            "num_hidden_layers": 1, "num_attention_heads": 4, "rms_norm_eps": 1e-5,
            "max_position_embeddings": 128, "head_dim": 16, "partial_rotary_factor": 1,
        });
        config[name] = value;
        read(config)
    }

    #[test]
    fn rope_parameters_are_read() {
        let plain = json!({ "rope_type": "default", "rope_theta": 1e5 });
        let config = with("rope_parameters", plain).unwrap();
        assert_eq!(config.rope_theta, 1e5);
        assert!(config.rope_scaling.is_none());

        let scaled = json!({
            "rope_type": "llama3", "rope_theta": 5e5, "factor": 32.0, "low_freq_factor": 1.0,
            "high_freq_factor": 4.0, "original_max_position_embeddings": 64,
        });
        let config = with("rope_parameters", scaled).unwrap();
        assert_eq!(config.rope_theta, 5e5);
        assert_eq!(config.rope_scaling.unwrap().factor, 32.0);
    }

    #[test]
    fn what_would_be_misread_is_refused_by_name() {
        let fields = [
            ("rope_parameters", json!({ "rope_type": "yarn" })),
            ("rope_parameters", json!({ "full_attention": {} })),
            ("rope_scaling", json!({ "type": "linear", "factor": 4.0 })),
            ("partial_rotary_factor", json!(0.5)),
            ("head_dim", json!(32)),
            ("attention_bias", json!(true)),
            ("hidden_act", json!("gelu")),
            ("quantization_config", json!({ "bits": 4 })),
            ("model_type", json!("qwen3")),
        ];
        for (name, value) in fields {
            let error = with(name, value).unwrap_err().to_string();
            assert!(error.contains(name), "{error}");
        }
    }
}

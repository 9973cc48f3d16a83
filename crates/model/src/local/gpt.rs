//! GPT-2, as CodeGPT is, and CodeGen, up to their last layer. The paper embeds with both.

use candle_core::{D, Device, Module, Result, Tensor};
use candle_nn::ops::softmax_last_dim;
use candle_nn::rotary_emb::rope_i;
use candle_nn::{
    Embedding, LayerNorm, Linear, VarBuilder, embedding, layer_norm, linear, linear_no_bias,
};
use serde::Deserialize;

/// CodeGen stores its attention weights in the shards that it was trained in.
const CODEGEN_SHARDS: usize = 4;
const ROTARY_BASE: f32 = 10_000.0;

#[derive(Deserialize)]
pub struct Config {
    vocab_size: usize,
    n_embd: usize,
    n_head: usize,
    n_layer: usize,
    n_inner: Option<usize>,
    pub n_positions: usize,
    layer_norm_epsilon: f64,
    /// CodeGen has it, and GPT-2 learns its positions.
    rotary_dim: Option<usize>,
}

pub struct Gpt {
    pub config: Config,
    tokens: Embedding,
    positions: Option<Embedding>,
    blocks: Vec<Block>,
    last_norm: LayerNorm,
}

struct Block {
    norm: LayerNorm,
    /// Without it, attention and the feed-forward layer run side by side, as in CodeGen.
    second_norm: Option<LayerNorm>,
    attention_in: Linear,
    attention_out: Linear,
    widen: Linear,
    narrow: Linear,
}

impl Gpt {
    pub fn load(config: Config, mut weights: VarBuilder) -> Result<Self> {
        if weights.contains_tensor("transformer.wte.weight") {
            weights = weights.pp("transformer");
        }
        let load_block = if config.rotary_dim.is_some() {
            Block::of_codegen
        } else {
            Block::of_gpt2
        };
        let blocks =
            (0..config.n_layer).map(|layer| load_block(&config, weights.pp("h").pp(layer)));
        let positions = || embedding(config.n_positions, config.n_embd, weights.pp("wpe"));
        Ok(Self {
            tokens: embedding(config.vocab_size, config.n_embd, weights.pp("wte"))?,
            positions: config.rotary_dim.is_none().then(positions).transpose()?,
            blocks: blocks.collect::<Result<_>>()?,
            last_norm: config.norm(weights.pp("ln_f"))?,
            config,
        })
    }

    /// For a batch of one text.
    pub fn last_layer(&self, ids: &Tensor) -> Result<Tensor> {
        let length = ids.dim(1)?;
        let mut states = self.tokens.forward(ids)?;
        if let Some(positions) = &self.positions {
            states = states.broadcast_add(&positions.embeddings().narrow(0, 0, length)?)?;
        }
        let hides = |row: usize| {
            (0..length).map(move |column| if column > row { f32::NEG_INFINITY } else { 0.0 })
        };
        let mask = Tensor::from_iter((0..length).flat_map(hides), &Device::Cpu)?
            .reshape((length, length))?;
        for block in &self.blocks {
            states = block.forward(&states, &mask, &self.config)?;
        }
        self.last_norm.forward(&states)
    }
}

impl Config {
    fn norm(&self, weights: VarBuilder) -> Result<LayerNorm> {
        layer_norm(self.n_embd, self.layer_norm_epsilon, weights)
    }

    fn inner(&self) -> usize {
        self.n_inner.unwrap_or(4 * self.n_embd)
    }

    /// Queries, keys and values, each by head.
    fn split(&self, joined: &Tensor) -> Result<[Tensor; 3]> {
        let length = joined.dim(1)?;
        let shards = if self.rotary_dim.is_some() {
            CODEGEN_SHARDS
        } else {
            1
        };
        let parts = joined.reshape((length, shards, 3, ()))?;
        let part = |index| {
            parts
                .narrow(2, index, 1)?
                .reshape((1, length, self.n_head, ()))?
                .transpose(1, 2)?
                .contiguous()
        };
        match self.rotary_dim {
            Some(turned) => Ok([
                rotated(&part(0)?, turned)?,
                rotated(&part(2)?, turned)?,
                part(1)?,
            ]),
            None => Ok([part(0)?, part(1)?, part(2)?]),
        }
    }
}

impl Block {
    fn of_gpt2(config: &Config, weights: VarBuilder) -> Result<Self> {
        let (width, inner) = (config.n_embd, config.inner());
        let transposed = |inputs, outputs, name| -> Result<Linear> {
            let weights = weights.pp(name);
            Ok(Linear::new(
                weights.get((inputs, outputs), "weight")?.t()?,
                Some(weights.get(outputs, "bias")?),
            ))
        };
        Ok(Self {
            norm: config.norm(weights.pp("ln_1"))?,
            second_norm: Some(config.norm(weights.pp("ln_2"))?),
            attention_in: transposed(width, 3 * width, "attn.c_attn")?,
            attention_out: transposed(width, width, "attn.c_proj")?,
            widen: transposed(width, inner, "mlp.c_fc")?,
            narrow: transposed(inner, width, "mlp.c_proj")?,
        })
    }

    fn of_codegen(config: &Config, weights: VarBuilder) -> Result<Self> {
        let (width, inner) = (config.n_embd, config.inner());
        Ok(Self {
            norm: config.norm(weights.pp("ln_1"))?,
            second_norm: None,
            attention_in: linear_no_bias(width, 3 * width, weights.pp("attn.qkv_proj"))?,
            attention_out: linear_no_bias(width, width, weights.pp("attn.out_proj"))?,
            widen: linear(width, inner, weights.pp("mlp.fc_in"))?,
            narrow: linear(inner, width, weights.pp("mlp.fc_out"))?,
        })
    }

    fn forward(&self, states: &Tensor, mask: &Tensor, config: &Config) -> Result<Tensor> {
        let normed = self.norm.forward(states)?;
        let attended = (states + self.attend(&normed, mask, config)?)?;
        let input = match &self.second_norm {
            Some(norm) => norm.forward(&attended)?,
            None => normed,
        };
        attended + self.narrow.forward(&self.widen.forward(&input)?.gelu()?)?
    }

    fn attend(&self, states: &Tensor, mask: &Tensor, config: &Config) -> Result<Tensor> {
        let [queries, keys, values] = config.split(&self.attention_in.forward(states)?)?;
        let scale = (keys.dim(D::Minus1)? as f64).sqrt();
        let scores = (queries.matmul(&keys.t()?)? / scale)?.broadcast_add(mask)?;
        let mixed = softmax_last_dim(&scores)?.matmul(&values)?;
        self.attention_out
            .forward(&mixed.transpose(1, 2)?.reshape(states.shape())?)
    }
}

/// Turns the first `turned` values of each head, in pairs, by angles that grow with the position.
fn rotated(heads: &Tensor, turned: usize) -> Result<Tensor> {
    let (_, _, length, width) = heads.dims4()?;
    let speed = |pair: usize| ROTARY_BASE.powf(-2.0 * pair as f32 / turned as f32);
    let angles = (0..length)
        .flat_map(|position| (0..turned / 2).map(move |pair| position as f32 * speed(pair)));
    let angles = Tensor::from_iter(angles, &Device::Cpu)?.reshape((length, turned / 2))?;
    let first = rope_i(
        &heads.narrow(3, 0, turned)?.contiguous()?,
        &angles.cos()?,
        &angles.sin()?,
    )?;
    Tensor::cat(&[first, heads.narrow(3, turned, width - turned)?], 3)?.contiguous()
}

//! Cosine similarity of embeddings, from an encoder in this process or from an endpoint.

use std::collections::BTreeSet;
use std::sync::Mutex;

use anyhow::Result;
use repobench_model::{Embeddings, Provider, Settings, block_on};
use rustc_hash::FxHashMap;

use super::{Question, RetrieverOptions};

const MOST_KEPT: usize = 5_000;
const TEXTS_IN_REQUEST: usize = 32;
/// Endpoints reject a text that is longer than their window; this fits the usual 8,192 tokens.
const MOST_BYTES_SENT: usize = 8_000;

enum Source {
    #[cfg(feature = "local")]
    Encoder(Box<repobench_model::encoder::Encoder>),
    Endpoint(Box<Embeddings>),
}

pub struct Dense {
    source: Source,
    known: Mutex<FxHashMap<String, Vec<f32>>>,
}

impl Dense {
    pub fn new(options: &RetrieverOptions) -> Result<Self> {
        let settings = Settings {
            base_url: options.encoder_url.clone(),
            ..Settings::named(&options.encoder)
        };
        let source = match settings.provider()? {
            #[cfg(feature = "local")]
            (Provider::Local, name) => {
                Source::Encoder(block_on(repobench_model::encoder::Encoder::load(name))?.into())
            }
            (Provider::OpenAi | Provider::Compatible | Provider::OpenRouter, _) => {
                Source::Endpoint(Embeddings::new(&settings)?.into())
            }
            _ => anyhow::bail!(
                "this build cannot use {} as an encoder. Name an openai/ or openai-compatible/ one",
                options.encoder
            ),
        };
        Ok(Self {
            source,
            known: Mutex::default(),
        })
    }

    fn embed(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>> {
        match &self.source {
            #[cfg(feature = "local")]
            Source::Encoder(encoder) => {
                use rayon::prelude::*;
                texts.par_iter().map(|text| encoder.embed(text)).collect()
            }
            Source::Endpoint(endpoint) => {
                let cut: Vec<&str> = texts
                    .iter()
                    .map(|text| &text[..text.floor_char_boundary(MOST_BYTES_SENT)])
                    .collect();
                Ok(cut
                    .chunks(TEXTS_IN_REQUEST)
                    .map(|chunk| block_on(endpoint.embed(chunk)))
                    .collect::<Result<Vec<_>>>()?
                    .concat())
            }
        }
    }

    pub fn scores(&self, questions: &[Question]) -> Result<Vec<Vec<f64>>> {
        let mut known = self
            .known
            .lock()
            .unwrap_or_else(std::sync::PoisonError::into_inner);
        if known.len() > MOST_KEPT {
            known.clear();
        }
        let texts = questions.iter().flat_map(|question| {
            question
                .candidates
                .iter()
                .map(|candidate| candidate.snippet.as_str())
                .chain([question.query])
        });
        let new = Vec::from_iter(BTreeSet::from_iter(
            texts.filter(|text| !text.trim().is_empty() && !known.contains_key(*text)),
        ));
        known.extend(
            new.iter()
                .map(|&text| text.to_owned())
                .zip(self.embed(&new)?),
        );
        // Empty text embeds as zeros.
        let vector = |text: &str| known.get(text).map_or(&[][..], Vec::as_slice);
        let scores = |question: &Question| {
            question
                .candidates
                .iter()
                .map(|candidate| cosine(vector(question.query), vector(&candidate.snippet)))
                .collect()
        };
        Ok(questions.iter().map(scores).collect())
    }
}

fn cosine(a: &[f32], b: &[f32]) -> f64 {
    let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(x, y)| f64::from(x * y)).sum::<f64>();
    dot(a, b) / (dot(a, a) * dot(b, b)).sqrt().max(f64::MIN_POSITIVE)
}

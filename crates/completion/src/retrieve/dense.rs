//! Cosine similarity of embeddings, from an encoder in this process or from an endpoint.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use anyhow::{Result, bail};
use repobench_model::{Embeddings, Provider, Settings, block_on};
use repobench_patch::internal::is_blank;
use rustc_hash::FxHashMap;

use super::options::RetrieverOptions;
use super::question::Question;

const MOST_VECTORS_KEPT: usize = 5_000;
const TEXTS_IN_REQUEST: usize = 32;
/// Endpoints reject a text that is longer than their window; this fits the usual 8,192 tokens.
const MOST_BYTES_SENT: usize = 8_000;

type VectorsByText = FxHashMap<String, Vec<f32>>;

pub struct Dense {
    embedder: Embedder,
    known: Mutex<VectorsByText>,
}

impl Dense {
    pub fn new(options: &RetrieverOptions) -> Result<Self> {
        Ok(Self {
            embedder: Embedder::new(options)?,
            known: Mutex::default(),
        })
    }

    pub fn scores(&self, questions: &[Question]) -> Result<Vec<Vec<f64>>> {
        let mut known = self.known.lock().unwrap_or_else(PoisonError::into_inner);
        if known.len() > MOST_VECTORS_KEPT {
            known.clear();
        }
        let texts = unknown_texts(questions, &known);
        for (text, vector) in texts.iter().zip(self.embedder.embed(&texts)?) {
            known.insert((*text).to_owned(), vector);
        }
        Ok(questions
            .iter()
            .map(|question| cosines(question, &known))
            .collect())
    }
}

enum Embedder {
    #[cfg(feature = "local")]
    Encoder(Box<repobench_model::encoder::Encoder>),
    Endpoint(Box<Embeddings>),
}

impl Embedder {
    fn new(options: &RetrieverOptions) -> Result<Self> {
        let settings = Settings {
            base_url: options.encoder_url.clone(),
            ..Settings::named(&options.encoder)
        };
        match settings.provider()? {
            #[cfg(feature = "local")]
            (Provider::Local, name) => {
                let encoder = block_on(repobench_model::encoder::Encoder::load(name))?;
                Ok(Self::Encoder(Box::new(encoder)))
            }
            (Provider::OpenAi | Provider::Compatible | Provider::OpenRouter, _) => {
                Ok(Self::Endpoint(Box::new(Embeddings::new(&settings)?)))
            }
            _ => bail!(
                "this build cannot use {} as an encoder. Name an openai/ or openai-compatible/ one",
                options.encoder
            ),
        }
    }

    fn embed(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>> {
        match self {
            #[cfg(feature = "local")]
            Self::Encoder(encoder) => {
                use rayon::prelude::*;
                texts.par_iter().map(|text| encoder.embed(text)).collect()
            }
            Self::Endpoint(endpoint) => embed_remotely(endpoint, texts),
        }
    }
}

fn embed_remotely(endpoint: &Embeddings, texts: &[&str]) -> Result<Vec<Vec<f32>>> {
    let heads: Vec<&str> = texts
        .iter()
        .map(|text| &text[..text.floor_char_boundary(MOST_BYTES_SENT)])
        .collect();
    let mut vectors = Vec::with_capacity(texts.len());
    for request in heads.chunks(TEXTS_IN_REQUEST) {
        vectors.extend(block_on(endpoint.embed(request))?);
    }
    Ok(vectors)
}

/// The queries and snippets that still need a vector, each once, in a fixed order.
fn unknown_texts<'a>(questions: &[Question<'a>], known: &VectorsByText) -> Vec<&'a str> {
    let texts: BTreeSet<&str> = questions
        .iter()
        .flat_map(|question| question.snippets().chain([question.query]))
        .filter(|&text| !is_blank(text) && !known.contains_key(text))
        .collect();
    Vec::from_iter(texts)
}

fn cosines(question: &Question, known: &VectorsByText) -> Vec<f64> {
    let query = vector_of(question.query, known);
    question
        .snippets()
        .map(|snippet| cosine(query, vector_of(snippet, known)))
        .collect()
}

/// Blank text embeds as zeros.
fn vector_of<'a>(text: &str, known: &'a VectorsByText) -> &'a [f32] {
    known.get(text).map_or(&[], Vec::as_slice)
}

fn cosine(a: &[f32], b: &[f32]) -> f64 {
    dot(a, b) / (dot(a, a) * dot(b, b)).sqrt().max(f64::MIN_POSITIVE)
}

fn dot(a: &[f32], b: &[f32]) -> f64 {
    a.iter().zip(b).map(|(x, y)| f64::from(x * y)).sum()
}

//! The report's long texts, in compressed chunks that the browser unpacks when it needs one.

use std::collections::HashMap;
use std::io::Write;

use anyhow::Result;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::Compression;
use flate2::write::GzEncoder;
use serde::Serialize;
use sha2::{Digest, Sha256};

const BYTES_IN_CHUNK: usize = 512 << 10;

/// The number of a text's chunk, and its place there.
pub type Reference = [usize; 2];

#[derive(Default)]
pub struct Store {
    packed: Vec<String>,
    open: Vec<String>,
    open_bytes: usize,
    /// Runs of the same tasks have the same prompts.
    known: HashMap<[u8; 32], Reference>,
}

impl Store {
    pub fn add(&mut self, text: String) -> Result<Reference> {
        let next = [self.packed.len(), self.open.len()];
        let reference = *self
            .known
            .entry(Sha256::digest(&text).into())
            .or_insert(next);
        if reference == next {
            self.open_bytes += text.len();
            self.open.push(text);
        }
        if self.open_bytes >= BYTES_IN_CHUNK {
            self.close_chunk()?;
        }
        Ok(reference)
    }

    fn close_chunk(&mut self) -> Result<()> {
        self.packed.push(packed(&std::mem::take(&mut self.open))?);
        self.open_bytes = 0;
        Ok(())
    }

    pub fn into_chunks(mut self) -> Result<Vec<String>> {
        self.close_chunk()?;
        Ok(self.packed)
    }
}

/// JSON, gzip and Base64, which is safe inside a script element.
pub fn packed(value: &impl Serialize) -> Result<String> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::new(3));
    encoder.write_all(&serde_json::to_vec(value)?)?;
    Ok(STANDARD.encode(encoder.finish()?))
}

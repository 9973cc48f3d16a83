//! The id that git gives to a file's contents.

/// Git abbreviates no further.
const SHORTEST_ID: usize = 4;

pub fn id_of(contents: &[u8]) -> String {
    let mut hash = sha1_smol::Sha1::from(format!("blob {}\0", contents.len()));
    hash.update(contents);
    hash.digest().to_string()
}

/// No model can work out an id, so one that fits shows that git has seen this very text.
pub fn has_id(text: &str, abbreviated: &str) -> bool {
    abbreviated.len() >= SHORTEST_ID && id_of(text.as_bytes()).starts_with(abbreviated)
}

//! Names a set of tasks by their ids and answers, in any order.

use sha2::{Digest, Sha256};

#[derive(Default)]
pub struct Fingerprint {
    sum: u128,
}

impl Fingerprint {
    pub fn add(&mut self, id: &str, answer: &str) {
        let hash = Sha256::new()
            .chain_update(id)
            .chain_update([0])
            .chain_update(answer)
            .finalize();
        let start = hash.first_chunk().expect("a hash has 32 bytes");
        self.sum = self.sum.wrapping_add(u128::from_be_bytes(*start));
    }

    pub fn hex(&self) -> String {
        format!("{:032x}", self.sum)
    }
}

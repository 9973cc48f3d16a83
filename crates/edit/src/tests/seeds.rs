//! What a seed stands for.

use rayon::ThreadPoolBuilder;
use rayon::prelude::*;
use sha2::{Digest, Sha256};

use super::selections::{every_format, every_language};
use crate::task::{EDITION, LANGUAGES, Selection, Slot};

// If the digest changes with the generator, raise EDITION and pin both anew.
const PINNED_EDITION: u32 = 1;
const PINNED_DIGEST: &str = "3047381e09a78d7b7633fbd2c2667513032b807b07a12b13eeda0b9e122e05dc";

fn task_hash(slot: &Slot) -> Vec<u8> {
    let json = serde_json::to_vec(&slot.generate().task).unwrap();
    Sha256::digest(json).to_vec()
}

fn digest(threads: usize) -> String {
    let pool = ThreadPoolBuilder::new()
        .num_threads(threads)
        .build()
        .unwrap();
    let slots = [every_language().slots(1), every_format().slots(2)].concat();
    let hashes: Vec<Vec<u8>> = pool.install(|| slots.par_iter().map(task_hash).collect());
    hex::encode(Sha256::digest(hashes.concat()))
}

#[test]
fn a_seed_gives_the_same_bytes_at_any_thread_count() {
    assert_eq!(EDITION, PINNED_EDITION);
    assert_eq!(digest(1), PINNED_DIGEST);
    assert_eq!(digest(4), PINNED_DIGEST);
}

#[test]
fn a_standard_run_is_thirty_tasks_and_a_hundred_points_spread_over_the_languages() {
    let slots = Selection::default().slots(9);
    assert_eq!(slots.len(), 30);
    let points = slots.iter().map(|slot| slot.difficulty.level().points);
    assert_eq!(points.sum::<u32>(), 100);
    for language in LANGUAGES {
        let tasks = slots.iter().filter(|slot| slot.language == language);
        assert_eq!(tasks.count(), 5, "{language}");
    }
}

//! Files written in format version 3. They must load in every release, so they are never rewritten.

use crate::samples_2::{Sample, sample};

const JSON: &str = include_str!("samples/version-3.json");
const POSTCARD: &[u8] = include_bytes!("samples/version-3.postcard");

#[test]
fn the_samples_load_whole() {
    assert_eq!(serde_json::from_str::<Sample>(JSON).unwrap(), sample());
    assert_eq!(postcard::from_bytes::<Sample>(POSTCARD).unwrap(), sample());
}

/// If identities were hashed otherwise, the samples would load only as edited trees.
#[test]
fn an_unchanged_tree_is_written_as_it_was() {
    assert_eq!(serde_json::to_string(&sample()).unwrap(), JSON.trim_end());
}

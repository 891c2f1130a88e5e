//! Shapes, faults and literals are `'static`, so their parts are kept for good, and each only once.

use std::borrow::Borrow;
use std::collections::BTreeMap;
use std::hash::{BuildHasher, Hash, RandomState};
use std::sync::{LazyLock, Mutex, PoisonError};

pub struct Interner<K, V>(Mutex<BTreeMap<K, V>>);

impl<K: Ord, V: Copy> Interner<K, V> {
    pub const fn new() -> Self {
        Self(Mutex::new(BTreeMap::new()))
    }

    /// `keep` must not use this interner.
    pub fn get<Q: Ord + ?Sized>(&self, key: &Q, keep: impl FnOnce() -> (K, V)) -> V
    where
        K: Borrow<Q>,
    {
        let mut kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        kept.get(key).copied().unwrap_or_else(|| {
            let (key, value) = keep();
            *kept.entry(key).or_insert(value)
        })
    }
}

/// Stands for a key that is too large to keep. It is seeded, so no text can be made to have another's.
pub fn digest(key: &impl Hash) -> [u64; 2] {
    static SEEDS: LazyLock<[RandomState; 2]> = LazyLock::new(Default::default);
    SEEDS.each_ref().map(|seed| seed.hash_one(key))
}

pub fn leak<T>(items: Vec<T>) -> &'static [T] {
    Box::leak(items.into_boxed_slice())
}

pub fn text(text: &str) -> &'static str {
    static TEXTS: Interner<&str, &str> = Interner::new();
    TEXTS.get(text, || {
        let kept = &*Box::leak(text.into());
        (kept, kept)
    })
}

/// One value for each use of a subtree. An array would do, but serde's stop at 32.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Row<T, const N: usize>(pub [T; N]);

#[cfg(feature = "serde")]
mod saved {
    use alloc::vec::Vec;

    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::Row;

    impl<T: Serialize, const N: usize> Serialize for Row<T, N> {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            serializer.collect_seq(&self.0)
        }
    }

    impl<'de, T: Deserialize<'de>, const N: usize> Deserialize<'de> for Row<T, N> {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            let wrong = |all: Vec<T>| Error::invalid_length(all.len(), &"as many as the tree has");
            Vec::deserialize(deserializer)?.try_into().map(Self).map_err(wrong)
        }
    }
}

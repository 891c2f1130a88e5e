//! Actions that cannot be saved, and whose leaf is entered afresh after loading.

use serde::de::{Error, IgnoredAny};
use serde::{Deserializer, Serialize, Serializer};

use super::frame::{Element, Framer, Sink};
use super::refusal::Refusal;

const NAME: &str = "PleachAfresh";

/// What an action is saved as if its leaf is to be entered afresh after loading.
///
/// [`save_afresh!`](crate::save_afresh) has a type always saved so. An action that can be saved only
/// some of the time calls `Afresh.serialize(serializer)` from its own `Serialize` when it cannot.
#[derive(Clone, Copy, Debug)]
pub struct Afresh;

impl Serialize for Afresh {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_unit_struct(NAME)
    }
}

/// Implements `Serialize` and `Deserialize` for an action that is built anew after loading, as one
/// must be that has a socket or a request in flight.
///
/// The saved tree notes only that the leaf was running. On its first tick the loaded tree evaluates
/// the leaf's expression again, and calls `start`.
///
/// ```
/// # use pleach_save::save_afresh;
/// struct Download(std::fs::File);
/// struct Listen<T>(std::sync::mpsc::Receiver<T>);
///
/// save_afresh!(Download);
/// save_afresh!(impl[T] Listen<T>);
/// ```
#[macro_export]
macro_rules! save_afresh {
    (impl[$($generics:tt)*] $action:ty) => {
        impl<$($generics)*> $crate::private::Serialize for $action {
            fn serialize<__S: $crate::private::Serializer>(
                &self,
                serializer: __S,
            ) -> ::core::result::Result<__S::Ok, __S::Error> {
                $crate::private::Serialize::serialize(&$crate::Afresh, serializer)
            }
        }

        impl<'__de, $($generics)*> $crate::private::Deserialize<'__de> for $action {
            fn deserialize<__D: $crate::private::Deserializer<'__de>>(
                deserializer: __D,
            ) -> ::core::result::Result<Self, __D::Error> {
                $crate::private::never_loaded(deserializer)
            }
        }
    };
    ($action:ty) => {
        $crate::save_afresh!(impl[] $action);
    };
}

pub fn never_loaded<'de, T, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
    deserializer.deserialize_ignored_any(IgnoredAny)?;
    Err(Error::custom(format_args!(
        "`{}` is entered afresh, and has no saved value: use `save_afresh!` on an action that has one inside",
        core::any::type_name::<T>()
    )))
}

pub fn is_afresh(action: &impl Serialize) -> bool {
    /// Stops at the first thing that is written.
    struct First;

    impl Sink for First {
        fn put(&mut self, _: Element<'_>) -> Result<(), Refusal> {
            Err(Refusal::impossible())
        }

        fn unit_struct(&mut self, name: &'static str) -> Result<(), Refusal> {
            Refusal::unless(name == NAME)
        }
    }

    action.serialize(Framer::new(&mut First)).is_ok()
}

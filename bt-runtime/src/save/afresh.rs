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
/// # use pleach_runtime::save_afresh;
/// struct Download(std::fs::File);
/// struct Listen<T>(std::sync::mpsc::Receiver<T>);
///
/// save_afresh!(Download);
/// save_afresh!(impl[T] Listen<T>);
/// ```
#[macro_export]
macro_rules! save_afresh {
    (impl[$($generics:tt)*] $action:ty) => {
        impl<$($generics)*> $crate::private::save::Serialize for $action {
            fn serialize<__S: $crate::private::save::Serializer>(
                &self,
                serializer: __S,
            ) -> $crate::private::Result<__S::Ok, __S::Error> {
                $crate::private::save::Serialize::serialize(&$crate::save::Afresh, serializer)
            }
        }

        impl<'__de, $($generics)*> $crate::private::save::Deserialize<'__de> for $action {
            fn deserialize<__D: $crate::private::save::Deserializer<'__de>>(
                deserializer: __D,
            ) -> $crate::private::Result<Self, __D::Error> {
                $crate::private::save::never_loaded(deserializer)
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

pub(crate) fn is_afresh(action: &impl Serialize) -> bool {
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

//! How a tree that is loaded while the program runs saves a value, if its type can be saved.

#[cfg(not(feature = "load"))]
pub struct Codec<T>(core::marker::PhantomData<T>);

#[cfg(feature = "load")]
pub use self::erased::{Codec, Saves, SavesPrimitive};

#[cfg(feature = "load")]
mod erased {
    use alloc::boxed::Box;
    use core::any::Any;
    use core::marker::PhantomData;

    use serde::{Deserialize, Serialize};

    use crate::private::Absent;
    use crate::private::detached::detached;
    use crate::private::retyped::{Exact, Loaded, Primitive};

    pub struct Codec<T> {
        pub save: fn(&T) -> Box<dyn erased_serde::Serialize + '_>,
        pub load: fn(&mut dyn erased_serde::Deserializer<'_>) -> erased_serde::Result<T>,
    }

    impl<T> Clone for Codec<T> {
        fn clone(&self) -> Self {
            *self
        }
    }

    impl<T> Copy for Codec<T> {}

    pub struct Saves<T>(PhantomData<T>);

    impl<T> Absent for Saves<T> {
        type Answer = Codec<T>;
    }

    impl<T: Serialize + Deserialize<'static>> Saves<T> {
        pub const FOUND: Option<Codec<T>> =
            Some(Codec { save: |it| Box::new(it), load: |from| T::deserialize(detached(from)) });
    }

    /// Such a key converts from another type, since an edit may change what is inferred.
    pub struct SavesPrimitive<T>(PhantomData<T>);

    impl<T> Absent for SavesPrimitive<T> {
        type Answer = Codec<T>;
    }

    impl<T: Primitive + Serialize + 'static> SavesPrimitive<T> {
        pub const FOUND: Option<Codec<T>> = Some(Codec {
            save: |it| match (it as &dyn Any).downcast_ref() {
                Some(&huge) => Box::new(Exact(huge)),
                None => Box::new(it),
            },
            load: |from| erased_serde::deserialize(from).map(|it: Loaded<T, true>| it.0),
        });
    }
}

#[cfg(feature = "load")]
#[doc(hidden)]
#[macro_export]
macro_rules! __xml_codec {
    ($ty:ty) => {
        $crate::private::either($crate::__xml_lookup!(SavesPrimitive: $ty), $crate::__xml_lookup!(Saves: $ty))
    };
}

#[cfg(not(feature = "load"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __xml_codec {
    ($ty:ty) => {
        $crate::private::None
    };
}

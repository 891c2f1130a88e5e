//! Parameters and bindings, which are saved by name.
//!
//! Generated code hands them over as nested pairs of [`One`], so that any number of them has a type.

use core::fmt;
use core::marker::PhantomData;

use serde::de::{DeserializeSeed, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::ser::SerializeMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::read::{required, text};

pub type Names = &'static [&'static str];

pub struct One<T>(pub T);

pub trait SaveFields {
    const COUNT: usize;

    fn save<M: SerializeMap>(&self, names: &[&str], map: &mut M) -> Result<(), M::Error>;
}

impl SaveFields for () {
    const COUNT: usize = 0;

    fn save<M: SerializeMap>(&self, _: &[&str], _: &mut M) -> Result<(), M::Error> {
        Ok(())
    }
}

impl<T: Serialize> SaveFields for One<&T> {
    const COUNT: usize = 1;

    fn save<M: SerializeMap>(&self, names: &[&str], map: &mut M) -> Result<(), M::Error> {
        map.serialize_entry(names[0], self.0)
    }
}

impl<A: SaveFields, B: SaveFields> SaveFields for (A, B) {
    const COUNT: usize = A::COUNT + B::COUNT;

    fn save<M: SerializeMap>(&self, names: &[&str], map: &mut M) -> Result<(), M::Error> {
        self.0.save(names, map)?;
        self.1.save(&names[A::COUNT..], map)
    }
}

pub struct Named<F>(pub Names, pub F);

impl<F: SaveFields> Serialize for Named<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(Some(F::COUNT))?;
        self.1.save(self.0, &mut map)?;
        map.end()
    }
}

pub trait LoadFields<'de>: Sized {
    const COUNT: usize;
    /// The same with an `Option` for each value.
    type Partial: Default;

    fn load<D: Deserializer<'de>>(
        partial: &mut Self::Partial,
        index: usize,
        value: D,
    ) -> Result<(), D::Error>;

    /// The error is the position of a value that is missing.
    fn finish(partial: Self::Partial) -> Result<Self, usize>;
}

impl<'de> LoadFields<'de> for () {
    const COUNT: usize = 0;
    type Partial = ();

    fn load<D: Deserializer<'de>>((): &mut (), _: usize, _: D) -> Result<(), D::Error> {
        Ok(())
    }

    fn finish((): ()) -> Result<(), usize> {
        Ok(())
    }
}

impl<'de, T: Deserialize<'de>> LoadFields<'de> for One<T> {
    const COUNT: usize = 1;
    type Partial = Option<T>;

    fn load<D: Deserializer<'de>>(
        partial: &mut Option<T>,
        _: usize,
        value: D,
    ) -> Result<(), D::Error> {
        T::deserialize(value).map(|value| *partial = Some(value))
    }

    fn finish(partial: Option<T>) -> Result<Self, usize> {
        partial.map(One).ok_or(0)
    }
}

impl<'de, A: LoadFields<'de>, B: LoadFields<'de>> LoadFields<'de> for (A, B) {
    const COUNT: usize = A::COUNT + B::COUNT;
    type Partial = (A::Partial, B::Partial);

    fn load<D: Deserializer<'de>>(
        partial: &mut Self::Partial,
        index: usize,
        value: D,
    ) -> Result<(), D::Error> {
        match index.checked_sub(A::COUNT) {
            None => A::load(&mut partial.0, index, value),
            Some(index) => B::load(&mut partial.1, index, value),
        }
    }

    fn finish((first, second): Self::Partial) -> Result<Self, usize> {
        Ok((A::finish(first)?, B::finish(second).map_err(|index| A::COUNT + index)?))
    }
}

/// A saved value of the user's, or several.
pub struct Source<D> {
    pub(super) values: D,
    pub(super) form: Form,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    /// In format 1, several values are a tuple, and an `@` node is an `Option`.
    Positional,
    /// Several values are a map by name.
    Named,
}

impl<'de, D: Deserializer<'de>> Source<D> {
    pub fn read<F: LoadFields<'de>, T>(
        self,
        names: Names,
        build: impl FnOnce(F) -> T,
    ) -> Result<T, D::Error> {
        let fields = self.read_some(names)?;
        fields
            .map(build)
            .map_err(|name| Error::custom(format_args!("no value was saved for `{name}`")))
    }

    /// The inner error is the name of a value that is missing.
    pub(super) fn read_some<F: LoadFields<'de>>(
        self,
        names: Names,
    ) -> Result<Result<F, &'static str>, D::Error> {
        let visitor = Fields::<F>(names, PhantomData);
        let partial = match self.form {
            Form::Positional => self.values.deserialize_tuple(F::COUNT, visitor)?,
            Form::Named => self.values.deserialize_map(visitor)?,
        };
        Ok(F::finish(partial).map_err(|index| names[index]))
    }
}

struct Fields<F>(Names, PhantomData<F>);

impl<'de, F: LoadFields<'de>> Visitor<'de> for Fields<F> {
    type Value = F::Partial;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("parameters or bindings")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<F::Partial, A::Error> {
        let mut partial = F::Partial::default();
        while let Some(index) = map.next_key_seed(Among(self.0))? {
            match index {
                Some(index) => map.next_value_seed(Field::<F>(&mut partial, index))?,
                None => _ = map.next_value::<IgnoredAny>()?,
            }
        }
        Ok(partial)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut tuple: A) -> Result<F::Partial, A::Error> {
        let mut partial = F::Partial::default();
        for index in 0..F::COUNT {
            required(tuple.next_element_seed(Field::<F>(&mut partial, index))?)?;
        }
        Ok(partial)
    }
}

struct Field<'a, 'de, F: LoadFields<'de>>(&'a mut F::Partial, usize);

impl<'de, F: LoadFields<'de>> DeserializeSeed<'de> for Field<'_, 'de, F> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, value: D) -> Result<(), D::Error> {
        F::load(self.0, self.1, value)
    }
}

/// Finds a name in a list.
struct Among(Names);

impl<'de> DeserializeSeed<'de> for Among {
    type Value = Option<usize>;

    fn deserialize<D: Deserializer<'de>>(self, name: D) -> Result<Option<usize>, D::Error> {
        name.deserialize_str(text(|name: &str| self.0.iter().position(|&it| it == name)))
    }
}

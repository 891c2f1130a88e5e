//! The types of keys, ports and constants, as values.

use std::any::{Any, TypeId};
use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use pleach_xml::Key;
use pleach_xml::private::{
    Abilities, Class, Literal, LiteralRef, Reader, Traits, Value, beside, traits,
};
use pleach_xml_reader::literal::Plain;

use crate::run::keys::{BoxedKey, Cell};
use crate::{Standard, Storable};

#[derive(Clone)]
pub struct Type {
    pub id: TypeId,
    pub class: Class,
    /// Whether a script can read it, and whether one can write it.
    pub is_operand: bool,
    pub is_scalar: bool,
    pub clones: bool,
    pub equals: bool,
    pub loops: bool,
    pub saves: bool,
    pub any: Arc<dyn AnyType>,
}

pub trait AnyType: Any + Send + Sync {
    fn new_key(&self) -> BoxedKey;
    /// With what the other shows of the same type.
    fn joined(&self, other: &Type) -> Option<Type>;
    fn parses(&self, literal: &LiteralRef<'_>) -> bool;
    fn beside(&self, name: &Literal, is_quoted: bool) -> Value<'static>;
    fn value_of<'a>(&self, value: &'a dyn Any) -> Option<Value<'a>>;
}

struct Known<T> {
    traits: Arc<Traits<T>>,
    boxed: fn(Cell<T>) -> BoxedKey,
}

impl<T: 'static> AnyType for Known<T> {
    fn new_key(&self) -> BoxedKey {
        (self.boxed)(Cell { key: Key::new(), traits: Arc::clone(&self.traits) })
    }

    fn joined(&self, other: &Type) -> Option<Type> {
        let (own, other) = (&*self.traits, &**other.traits::<T>()?);
        let rank = |it: &Reader<T>| {
            (it.class.is_list || it.class.scalar().is_some(), it.class.has_literals)
        };
        let (first, second) = (&own.abilities, &other.abilities);
        let traits = Traits {
            reader: if rank(&other.reader) > rank(&own.reader) { other.reader } else { own.reader },
            abilities: Abilities {
                same: if first.same.copies { first.same } else { second.same },
                reads: first.reads.or(second.reads),
                writes: first.writes.or(second.writes),
                shows: first.shows.or(second.shows),
            },
            equals: own.equals.or(other.equals),
            loops: own.loops.or(other.loops),
            codec: own.codec.or(other.codec),
        };
        Some(Type::boxed_by(self.boxed, traits))
    }

    fn parses(&self, literal: &LiteralRef<'_>) -> bool {
        (self.traits.reader.read)(literal).is_some()
    }

    fn beside(&self, name: &Literal, is_quoted: bool) -> Value<'static> {
        beside(name, is_quoted, &self.traits.reader, self.traits.abilities.reads)
    }

    fn value_of<'a>(&self, value: &'a dyn Any) -> Option<Value<'a>> {
        Some(self.traits.abilities.reads?(value.downcast_ref()?))
    }
}

static STANDARD: LazyLock<HashMap<TypeId, Type>> = LazyLock::new(|| {
    macro_rules! type_of {
        ($ty:ty) => {
            Type::new::<$ty, Standard>(const { traits!($ty).expect("the feature `load` is on") })
        };
    }
    macro_rules! with_lists {
        ($($ty:ty),*) => { [$(type_of!($ty), type_of!(Vec<$ty>), type_of!(VecDeque<$ty>)),*] };
    }
    let scalars = with_lists!(
        bool, i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, usize, f32, f64, String
    );
    let all = scalars.into_iter().chain([type_of!(Duration), type_of!(&'static str)]);
    all.map(|ty| (ty.id, ty)).collect()
});

impl Type {
    pub fn new<T: Storable<M>, M>(traits: Traits<T>) -> Self {
        Self::boxed_by(T::boxed, traits)
    }

    fn boxed_by<T: 'static>(boxed: fn(Cell<T>) -> BoxedKey, traits: Traits<T>) -> Self {
        Self {
            id: TypeId::of::<T>(),
            class: traits.reader.class,
            is_operand: traits.abilities.reads.is_some(),
            is_scalar: traits.abilities.writes.is_some(),
            clones: traits.abilities.same.copies,
            equals: traits.equals.is_some(),
            loops: traits.loops.is_some(),
            saves: traits.codec.is_some(),
            any: Arc::new(Known { traits: Arc::new(traits), boxed }),
        }
    }

    /// If it is `T`.
    pub fn traits<T: 'static>(&self) -> Option<&Arc<Traits<T>>> {
        (&*self.any as &dyn Any).downcast_ref::<Known<T>>().map(|it| &it.traits)
    }

    pub fn reads(&self, literal: &LiteralRef<'_>) -> bool {
        self.class.reads(literal) && self.any.parses(literal)
    }

    /// A truth, a number or text, a list of those, or a `Duration`.
    pub fn standard(id: TypeId) -> Option<&'static Self> {
        STANDARD.get(&id)
    }

    pub fn plain(plain: Plain) -> &'static Self {
        &STANDARD[&with_plain!(plain, T => TypeId::of::<T>())]
    }

    pub fn list(item: Plain) -> &'static Self {
        &STANDARD[&with_plain!(item, T => TypeId::of::<Vec<T>>())]
    }

    /// Whether ports of the two may share a key.
    pub fn converts(&self, other: &Self) -> bool {
        self.id == other.id
            || (self.is_scalar && other.is_scalar && self.class.family.converts(other.class.family))
    }

    /// Whether a value of this type can be cloned into the other.
    pub fn copies(&self, other: &Self) -> bool {
        if self.id == other.id { self.clones } else { self.is_scalar && other.is_scalar }
    }
}

/// Evaluates `$body` with `$alias` as the Rust type of a `Plain`.
macro_rules! with_plain {
    ($plain:expr, $alias:ident => $body:expr) => {
        with_plain!($plain, $alias, $body, Bool bool, I32 i32, U32 u32, I64 i64, U64 u64, I128 i128, F64 f64, String String)
    };
    ($plain:expr, $alias:ident, $body:expr, $($name:ident $ty:ty),*) => {
        match $plain {
            $(Plain::$name => {
                type $alias = $ty;
                $body
            })*
        }
    };
}
pub(crate) use with_plain;

/// The name of a type without its paths.
pub fn short(name: &str) -> String {
    let is_in_path = |letter: char| letter.is_alphanumeric() || matches!(letter, '_' | ':');
    name.split_inclusive(|it| !is_in_path(it)).filter_map(|it| it.rsplit("::").next()).collect()
}

//! The user's constants, whose types a macro cannot name, and which may not exist.

use super::family::Family;
use super::scalar::Operand;
use super::value::Value;

/// The inherent methods are for what a script can read, and those of [`Opaque`] for anything else.
pub struct Constant<T: 'static>(pub &'static T);

impl<T: Operand> Constant<T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn value(self) -> Option<Value<'static>> {
        Some(self.0.value())
    }

    pub fn tag(self) -> Option<T::Tag> {
        None
    }
}

pub trait Opaque: Sized {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn value(self) -> Option<Value<'static>> {
        None
    }

    fn tag(self) -> Option<[u8; Family::Own as usize]> {
        None
    }
}

impl<T> Opaque for Constant<T> {}

/// A constant cannot call a trait's method, but it can measure what a closure would return.
pub const fn family_by_tag<Tag>(_: fn() -> Option<Tag>) -> Family {
    const TRUTH: usize = Family::Truth as usize;
    const REAL: usize = Family::Real as usize;
    const TEXT: usize = Family::Text as usize;
    const OWN: usize = Family::Own as usize;

    match size_of::<Tag>() {
        TRUTH => Family::Truth,
        REAL => Family::Real,
        TEXT => Family::Text,
        OWN => Family::Own,
        _ => Family::Whole,
    }
}

#[doc(hidden)]
#[macro_export]
macro_rules! __xml_family_of {
    ($name:ident) => {{
        #[allow(unused_imports)]
        use $crate::private::Opaque as _;
        $crate::private::family_by_tag(|| $crate::private::Constant(const { &$name }).tag())
    }};
}

/// The `Literal` for a name, which stands for the constant that it has in the user's module, if any.
/// With `in scope`, that constant must exist, and may be a function's.
#[doc(hidden)]
#[macro_export]
macro_rules! __xml_name {
    ($text:literal $name:ident in scope) => {{
        #[allow(unused_imports)]
        use $crate::private::Opaque as _;
        let value = || $crate::private::Constant(const { &$name }).value();
        $crate::private::Literal::Name(
            $text,
            $crate::__xml_family_of!($name),
            $crate::private::Meaning::Compiled(value),
        )
    }};
    ($text:literal $name:ident) => {{
        #[allow(dead_code, deprecated, non_upper_case_globals, unused_imports)]
        mod __probe {
            const $name: () = ();

            pub(super) const __LITERAL: $crate::private::Literal = {
                // Being the nearer, this hides the stand-in above.
                use super::*;
            $crate::__xml_name!($text $name in scope)
            };
        }
        __probe::__LITERAL
    }};
}

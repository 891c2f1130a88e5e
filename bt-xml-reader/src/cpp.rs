//! The types that a `TreeNodesModel` gives ports, which are C++'s or, if pleach wrote it, Rust's.

use crate::literal::{Literal, Plain, items};
use crate::names::upper_camel_case;

/// A truth, a number or text.
#[derive(Clone, Copy, PartialEq)]
pub struct Scalar {
    /// In Rust.
    pub name: &'static str,
    /// The nearest type of the compiler's.
    pub plain: Plain,
    range: Option<(i128, i128)>,
}

#[derive(Clone, PartialEq)]
pub enum PortType {
    Scalar(Scalar),
    List(Scalar),
    /// Rust's `Duration`, or one of `std::chrono`'s with the function of `pleach::xml` that reads it.
    Time(Option<&'static str>),
    /// Any other, as it is written.
    Named(String),
}

const fn whole(name: &'static str, plain: Plain, least: i128, most: i128) -> Scalar {
    Scalar { name, plain, range: Some((least, most)) }
}

/// Each with its names in C++, without `std::` and `_t`.
const SCALARS: [(Scalar, &[&str]); 12] = [
    (Scalar::of(Plain::Bool), &[]),
    (whole("i8", Plain::I32, -128, 127), &["int8", "signed char"]),
    (whole("u8", Plain::U32, 0, 255), &["uint8", "unsigned char"]),
    (whole("i16", Plain::I32, -32_768, 32_767), &["int16", "short"]),
    (whole("u16", Plain::U32, 0, 65_535), &["uint16", "unsigned short"]),
    (Scalar::of(Plain::I32), &["int32", "int"]),
    (Scalar::of(Plain::U32), &["uint32", "unsigned", "unsigned int", "uint"]),
    (Scalar::of(Plain::I64), &["int64", "long", "long long", "isize"]),
    (Scalar::of(Plain::U64), &["uint64", "unsigned long", "unsigned long long", "size", "usize"]),
    (Scalar { name: "f32", plain: Plain::F64, range: None }, &["float"]),
    (Scalar::of(Plain::F64), &["double"]),
    (Scalar::of(Plain::String), &["string"]),
];

impl Scalar {
    pub const fn of(plain: Plain) -> Self {
        Self { name: plain.name(), plain, range: None }
    }

    fn named(name: &str) -> Option<Self> {
        let name = name.trim().trim_end_matches("_t");
        let name = if name.starts_with("basic_string<char") { "string" } else { name };
        SCALARS
            .iter()
            .find(|(it, names)| it.name == name || names.contains(&name))
            .map(|&(it, _)| it)
    }

    pub fn reads(self, text: &str) -> bool {
        let within = |(least, most)| {
            Literal::of(text).whole().is_some_and(|it| (least..=most).contains(&it))
        };
        self.plain.reads(text) && self.range.is_none_or(within)
    }
}

impl PortType {
    /// `None` for a port that takes anything.
    pub fn parse(written: &str) -> Option<Self> {
        let bare = without_namespaces(written);
        let list = bare.strip_prefix("vector<").or(bare.strip_prefix("Vec<"));
        let item = list.and_then(|rest| Scalar::named(rest.split([',', '>']).next()?));
        let known = item.map(Self::List).or(Scalar::named(&bare).map(Self::Scalar));
        known.or(match &*bare.replace(' ', "") {
            "" | "Any" | "AnyTypeAllowed" | "void" => None,
            "milliseconds" | "duration<long,ratio<1l,1000l>>" => {
                Some(Self::Time(Some("milliseconds")))
            }
            "seconds" | "duration<long,ratio<1l,1l>>" => Some(Self::Time(Some("seconds"))),
            _ if written == "Duration" => Some(Self::Time(None)),
            _ => Some(Self::Named(written.trim().to_owned())),
        })
    }

    /// Whether the two surely cannot share a key. A name may be an alias of a number or of a list.
    pub fn clashes_with(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Named(a), Self::Named(b)) => !are_one_type(a, b),
            (Self::Named(_), _) | (_, Self::Named(_)) => false,
            (Self::Scalar(a), Self::Scalar(b)) => {
                (a.plain == Plain::Bool && b.plain.is_number())
                    || (b.plain == Plain::Bool && a.plain.is_number())
            }
            _ => self != other,
        }
    }

    /// Only Rust can tell for a named type.
    pub fn reads(&self, text: &str) -> bool {
        match self {
            Self::Scalar(scalar) => text.is_empty() || scalar.reads(text),
            Self::List(item) => items(text).iter().all(|text| item.reads(text)),
            Self::Time(_) => {
                let number = text.trim().trim_end_matches(char::is_alphabetic);
                let is_unit =
                    ["", "ns", "us", "ms", "s", "min", "h"].contains(&&text.trim()[number.len()..]);
                let is_plain = !number.contains(['e', 'E', '+', '-']) && Plain::F64.reads(number);
                text.is_empty() || is_unit && is_plain
            }
            Self::Named(_) => true,
        }
    }
}

/// The name of a type without namespaces, allocators or signs, in the case of Rust's types.
pub fn short_name(written: &str) -> String {
    let bare = without_namespaces(written).replace("allocator<void>", "");
    upper_camel_case(bare.split(", allocator").next().unwrap_or(&bare))
}

/// Whether two names can be spellings of one type, as `Pose` and `geometry_msgs::msg::Pose` can.
pub fn are_one_type(a: &str, b: &str) -> bool {
    let packages = package(a).zip(package(b));
    short_name(a) == short_name(b) && packages.is_none_or(|(a, b)| a == b)
}

/// The first namespace other than `std`.
fn package(written: &str) -> Option<&str> {
    let paths = written.split(['<', '>', ',', ' ']).filter_map(|path| path.split_once("::"));
    paths.map(|(first, _)| first).find(|&first| first != "std")
}

fn without_namespaces(written: &str) -> String {
    let mut pieces = Vec::from_iter(written.split("::"));
    let last = pieces.pop().unwrap_or_default();
    let in_name = |letter: char| letter.is_alphanumeric() || letter == '_';
    pieces.into_iter().map(|piece| piece.trim_end_matches(in_name)).chain([last]).collect()
}

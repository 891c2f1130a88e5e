//! Trees from BehaviorTree.CPP's XML, compiled while the crate builds.
//!
//! The manual's page `docs/xml.md` has the whole story.

#[cfg(feature = "load")]
pub mod load;
pub mod nav2;

/// Makes an enum without fields a type that scripts, `Switch` and literals can name the values of.
///
/// A file may write a variant in any case and with any underscores: `GoHome` or `GO_HOME`. The enum
/// converts to and from text by that name, and to and from a number by its discriminant.
///
/// In a script, a name in capitals is a Rust constant. `#[xml(constants)]` defines one for each
/// variant, beside the enum.
///
/// ```
/// #[derive(pleach::xml::XmlEnum, Clone, Debug, PartialEq)]
/// #[xml(constants)]
/// enum Mode { Idle, GoHome }
///
/// assert_eq!(GO_HOME, Mode::GoHome);
/// ```
pub use pleach_macros::XmlEnum;
/// Makes a struct a node that XML can name, with its marked fields as ports.
///
/// | On a field | The port |
/// | --- | --- |
/// | `#[input] speed: f64` | Must be given. If its key is not set, the node fails without starting |
/// | `#[input(default = "0.5")] speed: f64` | May be left out |
/// | `#[input(default = "{goal}")] goal: Pose` | Takes that key if it is left out. Any port can have such a default |
/// | `#[input(parse = Pose::parse)] goal: Pose` | Reads its literals with a function from `&str` to an `Option` or a `Result` |
/// | `#[input] speed: Option<f64>` | May be left out, or its key unset |
/// | `#[output] path: Option<Path>` | After each call of the node, a `Some` moves to its key |
/// | `#[inout] path: Option<Path>` | Is moved in before each call, and out after it |
/// | `#[ports] server: Server` | Stands for the ports, at most 24, of another struct that has this derive |
///
/// A port takes `name = ".."`, for a port whose name is not the field's. Other fields start as their
/// `Default`. The type of a port is at least as visible as the struct.
///
/// A leaf is built on entry and dropped at its end. With `#[xml(keep)]` on the struct it lives as
/// long as the tree, as a control does. `#[xml(condition)]` makes it a condition in
/// [`tree_nodes_model`]. `#[xml(crate = path)]` says where `pleach` is, if it has
/// another name.
///
/// To a control, a skipped child gives `Success`, and `children.was_skipped(i)` tells the two apart.
/// To pass such a skip on, mark a `bool` field `#[xml(skipped)]`, set it, and return `Success`.
pub use pleach_macros::XmlNode;
/// Compiles BehaviorTree.CPP's XML into a struct like those of [`tree!`](crate::tree), with the root
/// keys in its field `keys`.
///
/// ```
/// # use pleach::Status;
/// # use pleach::xml::xml_tree;
/// xml_tree! {
///     tree Greet(log: &mut Vec<String>) from "tests/xml/trees/greet.xml" {
///         keys { visits: u32 },
///         nodes { Wave => do log.push("hello".to_owned()) },
///     }
/// }
///
/// let mut tree = Greet::new();
/// tree.keys.visits.set(0);
/// assert_eq!(tree.tick(&mut Vec::new()), Status::Success);
/// assert_eq!(tree.keys.visits.get(), Some(&1));
/// ```
///
/// | Part | Meaning |
/// | --- | --- |
/// | `from "a.xml"`, `from ["a.xml", "b.xml"]` | The files, or a Groot2 project, from the folder of `Cargo.toml` |
/// | `main = "ID"` | The tree at the root, if the files do not say |
/// | `keys { goal: Pose }` | Types for root keys |
/// | `nodes { "Open Door" => OpenDoor }` | The type, or the leaf of `tree!`, that an ID stands for |
///
/// Any other element that is not built in is the type of that name in scope, which derives
/// [`XmlNode`](macro@XmlNode). With nothing to put in the braces, end with `;`. Parameters after the
/// context set the root keys of their names on entry.
pub use pleach_macros::xml_tree;
#[doc(hidden)]
pub use pleach_xml::private as __private;
pub use pleach_xml::{Key, XmlNode, XmlTree, milliseconds, seconds, tree_nodes_model};

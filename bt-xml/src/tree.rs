use core::fmt::{self, Display, Formatter, Write};

use super::private::port::{Direction, Entry, Port};

/// A tree that `xml_tree!` has defined.
pub trait XmlTree {
    /// The type of its field `keys`.
    type Keys;
    #[doc(hidden)]
    type Root;

    #[doc(hidden)]
    const NODES: &'static [Entry];
}

/// An XML file with the `TreeNodesModel` of a tree's Rust nodes, which Groot2 imports into its palette.
///
/// A port's description is its doc comment, and its type is written as in Rust.
pub fn tree_nodes_model<T: XmlTree>() -> impl Display + Copy {
    NodesModel(T::NODES)
}

#[derive(Clone, Copy)]
#[doc(hidden)]
pub struct NodesModel<'a>(pub &'a [Entry]);

impl Display for NodesModel<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str("<root BTCPP_format=\"4\">\n  <TreeNodesModel>\n")?;
        for Entry { category, id, ports } in self.0 {
            write!(f, "    <{category} ID=\"{}\"", Escaped(id))?;
            let mut ports = ports.iter().filter(|port| !port.is_internal()).peekable();
            if ports.peek().is_none() {
                f.write_str("/>\n")?;
            } else {
                f.write_str(">\n")?;
                ports.try_for_each(|port| write_port(port, f))?;
                writeln!(f, "    </{category}>")?;
            }
        }
        f.write_str("  </TreeNodesModel>\n</root>\n")
    }
}

fn write_port(port: &Port, f: &mut Formatter<'_>) -> fmt::Result {
    let tag = match port.direction {
        Direction::Input => "input_port",
        Direction::Output => "output_port",
        Direction::InOut => "inout_port",
    };
    write!(f, "      <{tag} name=\"{}\" type=\"{}\"", Escaped(port.name), Escaped(port.ty))?;
    if let Some(default) = port.default {
        write!(f, " default=\"{}\"", Escaped(default))?;
    }
    match port.description {
        "" => f.write_str("/>\n"),
        description => writeln!(f, ">{}</{tag}>", Escaped(description)),
    }
}

struct Escaped(&'static str);

impl Display for Escaped {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|letter| match letter {
            '&' => f.write_str("&amp;"),
            '<' => f.write_str("&lt;"),
            '>' => f.write_str("&gt;"),
            '"' => f.write_str("&quot;"),
            '\t' | '\n' | '\r' => write!(f, "&#{};", u32::from(letter)),
            // XML has no way to write these.
            ..' ' => f.write_char(char::REPLACEMENT_CHARACTER),
            _ => f.write_char(letter),
        })
    }
}

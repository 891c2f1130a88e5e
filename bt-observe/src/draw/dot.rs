use core::fmt::{self, Display, Formatter, Write};

use pleach_runtime::shape::{Role, Shape};

use super::caption::{Brief, Caption};
use crate::printable::map_chars;

#[derive(Clone, Copy)]
pub(super) struct Dot(pub(super) &'static Shape);

impl Display for Dot {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "digraph \"{}\" {{", Escaped(self.0.name()))?;
        writeln!(f, "    ordering=out")?;
        writeln!(f, "    node [fontname=\"sans-serif\"]")?;
        writeln!(f, "    edge [fontname=\"sans-serif\"]")?;
        for node in self.0.nodes() {
            let id = node.id().index();
            let Caption { label, source } = Caption::of(node);
            write!(f, "    n{id} [{}, label=\"{}", outline(node.kind().role()), Escaped(label))?;
            if let Some(source) = source {
                write!(f, "\\n{}", Escaped(source))?;
            }
            writeln!(f, "\"]")?;

            if let Some(parent) = node.parent() {
                write!(f, "    n{} -> n{id}", parent.id().index())?;
                if let Some(arm) = node.arm() {
                    write!(f, " [label=\"{}\"]", Escaped(arm))?;
                }
                writeln!(f)?;
            }
        }
        writeln!(f, "}}")
    }
}

fn outline(role: Role) -> &'static str {
    match role {
        Role::Condition => "shape=ellipse",
        Role::Action => "shape=box",
        Role::Decorator => "shape=trapezium",
        Role::Subtree => "shape=box, peripheries=2",
        _ => "shape=hexagon",
    }
}

/// Text for a quoted string, in which Graphviz reads both backslash escapes and HTML entities.
struct Escaped(&'static str);

impl Display for Escaped {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        map_chars(Brief(self.0), |c| match c {
            '"' | '\\' => write!(f, "\\{c}"),
            '&' => f.write_str("&amp;"),
            _ => f.write_char(c),
        })
    }
}

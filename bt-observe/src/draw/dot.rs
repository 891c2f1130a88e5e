use core::fmt::{self, Display, Formatter, Write};

use pleach_runtime::shape::{Role, Shape};

use super::notation::{brief, captions};
use crate::printable::{display, map_chars};

pub(super) fn write(f: &mut Formatter<'_>, shape: &'static Shape) -> fmt::Result {
    writeln!(f, "digraph \"{}\" {{", escaped(shape.name()))?;
    writeln!(f, "    ordering=out")?;
    writeln!(f, "    node [fontname=\"sans-serif\"]")?;
    writeln!(f, "    edge [fontname=\"sans-serif\"]")?;
    for node in shape.nodes() {
        let id = node.id().index();
        let (label, source) = captions(node);
        write!(f, "    n{id} [{}, label=\"{}", outline(node.kind().role()), escaped(label))?;
        if let Some(source) = source {
            write!(f, "\\n{}", escaped(source))?;
        }
        writeln!(f, "\"]")?;

        if let Some(parent) = node.parent() {
            write!(f, "    n{} -> n{id}", parent.id().index())?;
            if let Some(arm) = node.arm() {
                write!(f, " [label=\"{}\"]", escaped(arm))?;
            }
            writeln!(f)?;
        }
    }
    writeln!(f, "}}")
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
fn escaped(text: &str) -> impl Display {
    display(move |f| {
        map_chars(brief(text), |c| match c {
            '"' | '\\' => write!(f, "\\{c}"),
            '&' => f.write_str("&amp;"),
            _ => f.write_char(c),
        })
    })
}

use core::fmt::{self, Display, Formatter, Write};

use pleach_runtime::shape::{Role, Shape};

use super::notation::{brief, captions};
use crate::printable::{display, map_chars};

pub(super) fn write(f: &mut Formatter<'_>, shape: &'static Shape) -> fmt::Result {
    writeln!(f, "flowchart TD")?;
    for node in shape.nodes() {
        f.write_str("    ")?;
        if let Some(parent) = node.parent() {
            write!(f, "n{} -->", parent.id().index())?;
            if let Some(arm) = node.arm() {
                write!(f, "|\"{}\"|", escaped(arm))?;
            }
            f.write_char(' ')?;
        }

        let (open, close) = outline(node.kind().role());
        let (label, source) = captions(node);
        write!(f, "n{}{open}\"{}", node.id().index(), escaped(label))?;
        if let Some(source) = source {
            write!(f, "<br>{}", escaped(source))?;
        }
        writeln!(f, "\"{close}")?;
    }
    Ok(())
}

fn outline(role: Role) -> (&'static str, &'static str) {
    match role {
        Role::Condition => ("([", "])"),
        Role::Action => ("[", "]"),
        Role::Decorator => ("[/", "\\]"),
        Role::Subtree => ("[[", "]]"),
        _ => ("{{", "}}"),
    }
}

/// Text for a quoted label. Mermaid reads HTML, Markdown, maths, icons and directives even there,
/// so all but the plainest characters become entity codes.
fn escaped(text: &str) -> impl Display {
    display(move |f| {
        // Mermaid takes any line with `direction LR` in it for a statement.
        let spaces_are_plain = !text.contains("direction");
        let has_icon = text.contains(":fa-");
        let mut started = false;
        map_chars(brief(text), |c| {
            let plain = match c {
                ' ' => started && spaces_are_plain,
                // After a number at the start, these would open a Markdown list.
                '.' | ')' => started,
                ',' | '?' | '!' | '(' | '\'' | '/' | '=' => true,
                _ => c.is_alphanumeric(),
            };
            started |= c.is_alphabetic();
            // Mermaid 11 looks for `\n`, `$$`, icons and its own markers again after decoding. An
            // invisible word joiner breaks them up.
            if matches!(c, '\\' | '$' | 'ﬂ' | '¶') || (c == ':' && has_icon) {
                write!(f, "#{};#8288;", u32::from(c))
            } else if plain {
                f.write_char(c)
            } else {
                write!(f, "#{};", u32::from(c))
            }
        })
    })
}

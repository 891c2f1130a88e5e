use core::fmt::{self, Display, Formatter, Write};

use pleach_runtime::shape::{Role, Shape};

use super::caption::{Brief, Caption};
use crate::printable::map_chars;

#[derive(Clone, Copy)]
pub(super) struct Mermaid(pub(super) &'static Shape);

impl Display for Mermaid {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "flowchart TD")?;
        for node in self.0.nodes() {
            f.write_str("    ")?;
            if let Some(parent) = node.parent() {
                write!(f, "n{} -->", parent.id().index())?;
                if let Some(arm) = node.arm() {
                    write!(f, "|\"{}\"|", Escaped(arm))?;
                }
                f.write_char(' ')?;
            }

            let (open, close) = outline(node.kind().role());
            let Caption { label, source } = Caption::of(node);
            write!(f, "n{}{open}\"{}", node.id().index(), Escaped(label))?;
            if let Some(source) = source {
                write!(f, "<br>{}", Escaped(source))?;
            }
            writeln!(f, "\"{close}")?;
        }
        Ok(())
    }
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
struct Escaped(&'static str);

impl Display for Escaped {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        // Mermaid takes any line with `direction LR` in it for a statement.
        let spaces_are_plain = !self.0.contains("direction");
        let has_icon = self.0.contains(":fa-");
        let mut started = false;
        map_chars(Brief(self.0), |c| {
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
    }
}

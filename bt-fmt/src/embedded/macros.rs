//! The spaces that mean something to a macro, and that rustfmt would change.

use std::collections::BTreeSet;

use crate::find::is_call;
use crate::source::{Source, Tokens};

/// Each is one token to a macro, and two if a space parts it.
const OPERATORS: [&str; 21] = [
    "&&", "||", "<<", ">>", "+=", "-=", "*=", "/=", "%=", "^=", "&=", "|=", "==", "!=", "<=", ">=",
    "..", "::", "->", "=>", "<-",
];

/// The tokens whose gaps must stay as they are.
pub fn fixed_gaps(source: &Source<'_>, piece: Tokens) -> BTreeSet<usize> {
    let (mut fixed, mut macro_end) = (BTreeSet::new(), 0);
    for at in piece {
        if is_call(source, at) {
            macro_end = macro_end.max(source.next(at + 2));
            if source.token(at) == "stringify" {
                fixed.extend(at + 3..source.next(at + 2));
            }
        } else if at < macro_end
            && OPERATORS.contains(&&*[source.token(at), source.token(at + 1)].concat())
        {
            fixed.insert(at + 1);
        }
    }
    fixed
}

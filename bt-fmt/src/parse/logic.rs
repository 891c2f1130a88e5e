//! The rules of `logic!`, whose formulas are nearly always expressions of Rust.

use super::Parser;
use crate::layout::{Break, List, ListKind, Part};
use crate::source::Fault;

impl<'a> Parser<'_, 'a> {
    pub(super) fn rules(&mut self) -> Result<List<'a>, Fault> {
        self.list(ListKind::Rules, |parser| {
            parser.copy(1);
            parser.infix(1, Break::Gladly);
            parser.formula()
        })
    }

    fn formula(&mut self) -> Result<Option<List<'a>>, Fault> {
        if self.sees(&["{"]) {
            return self.list(ListKind::Table, Self::formula).map(Some);
        }
        if self.expression().is_err() {
            self.words();
        }
        Ok(None)
    }

    /// A formula with a keyword in it, such as `[move]`, is no expression.
    fn words(&mut self) {
        while !self.rest.is_empty() && !self.sees(&[";"]) {
            match ["&&", "||", "&", "|"].into_iter().find(|&sign| self.sees(&[sign])) {
                Some(sign) => {
                    self.push(Part::Space);
                    self.copy(sign.len());
                    self.push(Part::Space);
                }
                None => self.copy(1),
            }
        }
    }
}

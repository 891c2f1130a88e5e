//! The general form of a node.
//!
//! ```text
//! child    = [arm "=>"] {"label" ":" | "|" inputs "|"} node ["with" EXPR]
//! node     = "let" PATTERN "=" ["run"] EXPR | keyword EXPR
//!          | ["use" | "@"] Path ["(" arguments ")"] ["{" children "}"]
//! argument = EXPR | "let" PATTERN "=" EXPR | PATTERN "in" EXPR
//! ```

use super::Parser;
use crate::layout::{Break, List, ListKind, Part};
use crate::source::{Fault, Kind};

impl<'a> Parser<'_, 'a> {
    pub(super) fn children(&mut self, kind: ListKind) -> Result<List<'a>, Fault> {
        let mut tokens = self.source.outermost(self.source.inside(self.rest.start));
        if tokens.any(|at| self.source.has(at, &["=>"])) {
            self.list(ListKind::Arms, |parser| parser.arm().and_then(|()| parser.child()))
        } else {
            self.list(kind, Self::child)
        }
    }

    fn arm(&mut self) -> Result<(), Fault> {
        let source = self.source;
        let mut tokens = source.outermost(self.rest.clone());
        let Some(arrow) = tokens.find(|&at| source.has(at, &["=>"])) else { return Ok(()) };
        let guard = source.outermost(self.rest.start..arrow).find(|&at| source.token(at) == "if");
        if self.pattern(guard.unwrap_or(arrow)).is_err() {
            self.expression()?;
        } else if guard.is_some() {
            self.push(Part::Break(Break::Gladly));
            self.keyword();
            self.expression()?;
        }
        self.infix(2, Break::IfNeeded);
        Ok(())
    }

    fn child(&mut self) -> Result<Option<List<'a>>, Fault> {
        loop {
            if self.kind(0) == Kind::Literal {
                self.copy(2);
            } else if self.sees(&["|"]) {
                self.inputs()?;
            } else {
                break;
            }
            self.push(Part::Break(Break::IfNeeded));
        }
        let mut body = self.node()?;
        if self.sees(&["with"]) {
            self.parts.extend(body.take().map(Part::List));
            self.push(Part::Break(Break::Gladly));
            self.keyword();
            self.expression()?;
        }
        Ok(body)
    }

    /// `|target: Id|`
    fn inputs(&mut self) -> Result<(), Fault> {
        let source = self.source;
        let ends = |at| matches!(source.token(at), "," | "|");
        self.copy(1);
        while !self.sees(&["|"]) {
            self.pattern(source.find_outside_generics(self.rest.clone(), ends))?;
            if self.sees(&[",", "|"]) {
                self.copy(1);
            } else if self.sees(&[","]) {
                self.keyword();
            }
        }
        self.copy(1);
        Ok(())
    }

    fn node(&mut self) -> Result<Option<List<'a>>, Fault> {
        match self.source.token(self.rest.start) {
            "let" => return self.binding().map(|()| None),
            "use" => self.keyword(),
            "@" => self.copy(1),
            word if word.starts_with(char::is_lowercase) => {
                self.keyword();
                return self.expression().map(|()| None);
            }
            _ => {}
        }
        self.call()?;
        if !self.sees(&["{"]) {
            return Ok(None);
        }
        self.push(Part::Space);
        self.children(ListKind::Children).map(Some)
    }

    /// A path and its arguments. Where they are also a call in Rust, they are laid out as one.
    fn call(&mut self) -> Result<(), Fault> {
        let source = self.source;
        let path = self.path_end();
        if source.token(path) != "(" {
            return self.type_up_to(path);
        }
        let binds = source.token(path + 1) == "let";
        if binds || self.expression_up_to(source.next(path)).is_err() {
            self.type_up_to(path)?;
            let arguments = self.list(ListKind::Arguments, |it| it.argument().map(|()| None))?;
            self.push(Part::List(arguments));
        }
        Ok(())
    }

    fn path_end(&self) -> usize {
        let source = self.source;
        source.find_outside_generics(self.rest.clone(), |at| match source.kind(at) {
            Kind::Word => at > self.rest.start && source.token(at - 1) != ":",
            _ => !matches!(source.token(at), ":" | "<"),
        })
    }

    fn argument(&mut self) -> Result<(), Fault> {
        let source = self.source;
        if self.sees(&["let"]) {
            return self.binding();
        }
        self.expression().or_else(|fault| {
            let link =
                source.find_outside_generics(self.rest.clone(), |at| source.token(at) == "in");
            if link == self.rest.end {
                return Err(fault);
            }
            self.pattern(link)?;
            self.infix(1, Break::Gladly);
            self.expression()
        })
    }

    fn binding(&mut self) -> Result<(), Fault> {
        let source = self.source;
        let is_equals = |at| source.token(at) == "=" && !source.has(at - 1, &[".="]);
        self.keyword();
        self.pattern(source.find_outside_generics(self.rest.clone(), is_equals))?;
        self.infix(1, Break::Gladly);
        // Before an operator, `run` is a variable.
        let action_follows = match self.kind(1) {
            Kind::Punct(_) => self.sees(&["run", "::"]) || self.sees(&["run", "<"]),
            Kind::Close => false,
            Kind::Word | Kind::Literal | Kind::Open { .. } => !self.sees(&["run", "as"]),
        };
        if self.sees(&["run"]) && action_follows {
            self.keyword();
        }
        self.expression()
    }

    fn keyword(&mut self) {
        self.copy(1);
        self.push(Part::Space);
    }

    pub(super) fn infix(&mut self, length: usize, after: Break) {
        self.push(Part::Space);
        self.copy(length);
        self.push(Part::Break(after));
    }
}

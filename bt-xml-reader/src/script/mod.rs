//! BehaviorTree.CPP's scripts.

mod lex;
mod parse;
mod syntax;

pub use self::parse::parse;
pub use self::syntax::{Binary, Comparison, Expr, Form, Script, Unary};

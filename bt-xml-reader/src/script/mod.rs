//! BehaviorTree.CPP's scripts.

mod constants;
mod lex;
mod parse;
mod syntax;

pub use self::constants::find_constants;
pub use self::parse::parse;
pub use self::syntax::{Binary, Comparison, Expr, Form, Script, Unary};

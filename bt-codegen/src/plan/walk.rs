//! Visiting all that a block is made of.

use super::code::{Block, Exit, Step, Value};

/// Writes the same walk for shared and for mutable references. Inner parts come first.
macro_rules! walk {
    ($part:ident, $walk:ident $(, $mutable:tt)?) => {
        pub enum $part<'a> {
            Block(&'a $($mutable)? Block),
            Value(&'a $($mutable)? Value),
        }

        impl Block {
            pub fn $walk(&$($mutable)? self, visit: &mut impl FnMut($part<'_>)) {
                for step in &$($mutable)? self.steps {
                    match step {
                        Step::Let(_, value) | Step::Do(value) => value.$walk(visit),
                        Step::Set(place, value) => {
                            place.$walk(visit);
                            value.$walk(visit);
                        }
                        Step::Nested(block) => block.$walk(visit),
                        Step::Reset(_) | Step::Enter(..) => {}
                    }
                }
                match &$($mutable)? self.exit {
                    Exit::Next => {}
                    Exit::Give(value) | Exit::Return(value) => value.$walk(visit),
                    Exit::If(condition, yes, no) => {
                        condition.$walk(visit);
                        yes.$walk(visit);
                        no.$walk(visit);
                    }
                    Exit::Match(value, arms) => {
                        value.$walk(visit);
                        arms.into_iter().for_each(|(_, block)| block.$walk(visit));
                    }
                }
                visit($part::Block(self));
            }
        }

        impl Value {
            pub fn $walk(&$($mutable)? self, visit: &mut impl FnMut($part<'_>)) {
                match self {
                    Self::Number(_) | Self::Bool(_) | Self::Text(_) | Self::Status(_) => {}
                    Self::Rows(_) | Self::Runtime(_) | Self::Item(..) | Self::Within(_) => {}
                    Self::State | Self::Context | Self::Probe | Self::Children => {}
                    Self::Keys | Self::Instance | Self::UserFunction(_) => {}
                    Self::Variable(_) | Self::Local(_) | Self::Parameter(_) => {}
                    Self::Bound(_, inner)
                    | Self::Field(inner, _)
                    | Self::Prefix(_, inner)
                    | Self::Ask(_, inner) => inner.$walk(visit),
                    Self::Variant(_, values)
                    | Self::Array(values)
                    | Self::Tuple(values)
                    | Self::User(_, values) => values.into_iter().for_each(|it| it.$walk(visit)),
                    Self::Closure(_, block) | Self::Block(block) => block.$walk(visit),
                    Self::Apply(first, values) | Self::Method(first, _, values) => {
                        first.$walk(visit);
                        values.into_iter().for_each(|it| it.$walk(visit));
                    }
                    Self::Infix(left, _, right) => {
                        left.$walk(visit);
                        right.$walk(visit);
                    }
                    Self::Call(call) => {
                        // The callee decides whether it takes the caller's own state and probe.
                        for handed in [&$($mutable)? call.state, &$($mutable)? call.probe] {
                            if !matches!(handed, Self::State | Self::Probe) {
                                handed.$walk(visit);
                            }
                        }
                        for argument in &$($mutable)? call.arguments {
                            argument.$walk(visit);
                        }
                    }
                }
                visit($part::Value(self));
            }
        }
    };
}

walk!(Part, walk);
walk!(PartMut, walk_mut, mut);

//! What users call. The runtime's `Machine` does the work, and its `api!` has the methods.

use pleach_machine::machine::LaneId;
use proc_macro2::{Ident, Span, TokenStream};

use super::emitter::Emitter;
use super::enums::EnumId;

impl Emitter<'_> {
    pub fn api(&self) -> TokenStream {
        let (name, locals, constructors) =
            (&self.plan.header.name, self.part("Locals"), self.constructors());
        let new = self.new_method(
            |names| code!(Self { __machine: __pleach::Machine::new(#locals::new(#(#names),*)) }),
        );
        // A tree that has keys is reached through the struct that owns them.
        let api = if self.plan.keyed.is_some() {
            self.implement(None, name, new)
        } else {
            self.api_of(name, &new, code!())
        };
        let subtree = self.subtree();
        code!(#constructors #subtree #api)
    }

    /// `handed` tells `api!` where the machine is, unless that is the struct's own.
    pub fn api_of(&self, name: &Ident, new: &TokenStream, handed: TokenStream) -> TokenStream {
        let header = self.plan.header;
        // A tree with a `Child` can only be used by another.
        let is_whole = self.plan.machine.children == 0;
        let refused = (!is_whole).then(|| self.refused_tick());
        let inherent = code! {
            /// The nodes of this tree and of its subtrees.
            pub const SHAPE: &'static __pleach::Shape = <Self as __pleach::Subtree>::OUTLINE;
            #new
            #refused
        };
        let default = header.parameters.is_empty().then(|| {
            self.implement(
                Some(code!(::core::default::Default)),
                name,
                code!(
                    fn default() -> Self {
                        Self::new()
                    }
                ),
            )
        });
        let methods = is_whole.then(|| {
            let (parameters, bounds) = (
                self.kept_generics.params.iter().take(header.generics.params.len()),
                &header.generics.where_clause,
            );
            let (tree, context, state) = (
                self.generic(name),
                &header.context.ty,
                self.enum_name(EnumId::Lane(LaneId::ROOT)),
            );
            code!(__pleach::api!(impl[#(#parameters),*] #tree, #context, #state #handed #bounds);)
        });
        let inherent = self.implement(None, name, inherent);
        code!(#inherent #default #methods)
    }

    /// `build` is given the names of the parameters.
    pub fn new_method(&self, build: impl FnOnce(&[Ident]) -> TokenStream) -> TokenStream {
        let parameters = &self.plan.header.parameters;
        // Under the user's own hygiene, lints would mind the use of a `_name`.
        let hidden = |mut name: Ident| {
            name.set_span(Span::mixed_site());
            name
        };
        let names: Vec<_> =
            parameters.iter().map(|parameter| hidden(parameter.name.clone())).collect();
        let (types, built) = (parameters.iter().map(|parameter| &parameter.ty), build(&names));
        code! {
            /// An idle tree.
            #[must_use]
            pub const fn new(#(#names: #types),*) -> Self { #built }
        }
    }

    /// Without it, rustc would offer the hidden state's `tick`.
    fn refused_tick(&self) -> TokenStream {
        let context = &self.plan.header.context.ty;
        code! {
            #[doc(hidden)]
            pub fn tick(&mut self, _: &mut #context) -> __pleach::Status
            where
                for<'__unchecked> Self: __pleach::TakesChildren<0>,
            {
                __pleach::Failure
            }
        }
    }
}

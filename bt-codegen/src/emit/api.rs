//! What users call. The runtime's `Machine` does the work.

use proc_macro2::{Ident, Span, TokenStream};

use super::blocks::Scope;
use super::emitter::Emitter;
use crate::plan::EnumId;

/// The struct that has the methods, and what they hand on to its `Machine`.
pub struct Owner<'a> {
    pub name: &'a Ident,
    pub machine: TokenStream,
    pub tree: TokenStream,
    pub cx: TokenStream,
}

impl Emitter<'_> {
    pub fn api(&self) -> TokenStream {
        let name = &self.plan.header.name;
        let new = self.new_method(|names| {
            let slots = self.plan.slots_in(false).map(|slot| Scope::outside(self).value(&slot.initial));
            let locals = self.construct(&self.locals(), names.iter().map(|name| code!(#name)).chain(slots));
            code!(Self { __machine: __pleach::Machine::new(#locals, <Self as __pleach::Subtree>::MEMORY) })
        });
        // A tree that has keys is reached through the struct that owns them.
        if self.plan.keyed.is_some() {
            return self.implement(None, name, new);
        }
        self.api_of(
            &Owner { name, machine: code!(self.__machine), tree: code!(Self), cx: code!(cx) },
            &new,
        )
    }

    pub fn api_of(&self, owner: &Owner<'_>, new: &TokenStream) -> TokenStream {
        let name = owner.name;
        // A tree with a `Child` can only be used by another.
        let is_whole = self.plan.children == 0;
        let methods = if is_whole { self.methods(owner) } else { self.refused_tick() };
        let inherent = code! {
            /// The nodes of this tree and of its subtrees.
            pub const SHAPE: &'static __pleach::Shape = <Self as __pleach::Subtree>::OUTLINE;
            #new
            #methods
        };
        let default = self.plan.header.parameters.is_empty().then(|| {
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
        let (inherent, traits) =
            (self.implement(None, name, inherent), is_whole.then(|| self.traits(owner)));
        code!(#inherent #default #traits)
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
        let types = parameters.iter().map(|parameter| &parameter.ty);
        let built = build(&names);
        code! {
            /// An idle tree.
            #[must_use]
            pub const fn new(#(#names: #types),*) -> Self {
                #built
            }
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

    fn methods(&self, Owner { machine, tree, cx, .. }: &Owner<'_>) -> TokenStream {
        let (context, state) = (&self.plan.header.context.ty, self.enum_name(EnumId::ROOT));
        code! {
            /// One tick. After `Success` or `Failure` the tree is idle, and the next tick starts it afresh.
            #[inline]
            pub fn tick(&mut self, cx: &mut #context) -> __pleach::Status {
                #machine.step::<#tree, _>(__pleach::Step::Tick, #cx)
            }

            /// Ends every running action with `End::Halted`, even if it holds. Dropping the tree does not.
            #[inline]
            pub fn halt(&mut self, cx: &mut #context) {
                #machine.step::<#tree, _>(__pleach::Step::Halt, #cx);
            }

            /// One tick of a controlled stop. Returns `Running` until nothing holds, and then `Failure`.
            #[inline]
            pub fn wind_down(&mut self, cx: &mut #context) -> __pleach::Status {
                #machine.step::<#tree, _>(__pleach::Step::WindDown, #cx)
            }

            /// Whether the last tick returned `Running`, with no halt since.
            #[must_use]
            pub const fn is_running(&self) -> __pleach::bool {
                !::core::matches!(#machine.state, #state::Idle)
            }

            /// When the next tick is needed.
            #[inline]
            pub fn wake(&self) -> __pleach::Wake {
                #machine.wake::<#tree>()
            }

            /// The nodes that are running, parents before their children.
            #[inline]
            pub fn active_nodes(&self) -> impl __pleach::Iterator<Item = __pleach::Node> {
                #machine.active_nodes::<#tree>()
            }

            /// `tick`, with an observer that hears of every node.
            pub fn tick_observed(&mut self, cx: &mut #context, observer: impl __pleach::Observer) -> __pleach::Status {
                #machine.observe::<#tree, _>(__pleach::Step::Tick, #cx, observer)
            }

            /// `halt`, with an observer that hears of every node.
            pub fn halt_observed(&mut self, cx: &mut #context, observer: impl __pleach::Observer) {
                #machine.observe::<#tree, _>(__pleach::Step::Halt, #cx, observer);
            }

            /// `wind_down`, with an observer that hears of every node.
            pub fn wind_down_observed(&mut self, cx: &mut #context, observer: impl __pleach::Observer) -> __pleach::Status {
                #machine.observe::<#tree, _>(__pleach::Step::WindDown, #cx, observer)
            }
        }
    }

    fn traits(&self, Owner { name, machine, tree, cx }: &Owner<'_>) -> TokenStream {
        let context = &self.plan.header.context.ty;
        let action = code! {
            #[inline]
            fn tick(&mut self, cx: &mut #context) -> __pleach::Status {
                Self::tick(self, cx)
            }

            #[inline]
            fn end(&mut self, cx: &mut #context, _: __pleach::End) {
                Self::halt(self, cx);
            }

            #[inline]
            fn holds(&self) -> __pleach::bool {
                #machine.holds()
            }

            #[inline]
            fn wind_down(&mut self, cx: &mut #context) -> __pleach::Status {
                Self::wind_down(self, cx)
            }

            #[inline]
            fn wake(&self) -> __pleach::Wake {
                Self::wake(self)
            }

            #[inline]
            fn interrupt_pass(&mut self, cx: &mut #context, pass: __pleach::Pass) -> __pleach::Option<__pleach::End> {
                #machine.pass::<#tree, _>(pass, #cx)
            }
        };
        let tree = code! {
            const SHAPE: &'static __pleach::Shape = Self::SHAPE;

            fn is_running(&self) -> __pleach::bool {
                Self::is_running(self)
            }

            fn active_nodes(&self) -> impl __pleach::Iterator<Item = __pleach::Node> {
                Self::active_nodes(self)
            }

            fn tick_observed(&mut self, cx: &mut #context, observer: impl __pleach::Observer) -> __pleach::Status {
                Self::tick_observed(self, cx, observer)
            }

            fn halt_observed(&mut self, cx: &mut #context, observer: impl __pleach::Observer) {
                Self::halt_observed(self, cx, observer);
            }

            fn wind_down_observed(&mut self, cx: &mut #context, observer: impl __pleach::Observer) -> __pleach::Status {
                Self::wind_down_observed(self, cx, observer)
            }

            fn interrupt_pass_observed(
                &mut self,
                cx: &mut #context,
                pass: __pleach::Pass,
                observer: impl __pleach::Observer,
            ) -> __pleach::Option<__pleach::End> {
                #machine.observe_pass::<#tree, _>(pass, #cx, observer)
            }
        };
        let action = self.implement(Some(code!(__pleach::Action<#context>)), name, action);
        let tree = self.implement(Some(code!(__pleach::Tree<#context>)), name, tree);
        code!(#action #tree)
    }
}

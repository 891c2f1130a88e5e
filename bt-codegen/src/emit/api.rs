//! What users call.

use proc_macro2::TokenStream;

use super::Emitter;
use crate::syntax::Binding;

impl Emitter<'_> {
    pub(super) fn api(&self) -> TokenStream {
        let memories = self.machine.hosts().map(|host| {
            let record = self.memory_record(Some(host));
            let initial = self.initial(&record);
            self.implement(&record.name, code!(const NEW: Self = #initial;))
        });
        let parts = [self.rule_shapes(), self.methods(), self.action(), self.tree(), self.seam()];
        code!(#(#parts)* #(#memories)*)
    }

    fn methods(&self) -> TokenStream {
        let (name, context) = (&self.header.name, &self.header.context.ty);
        let parameters =
            self.header.parameters.iter().map(|Binding { name, ty }| code!(#name: #ty));
        let initial = self.initial(&self.tree_record());
        let methods = self.implement(name, code! {
            /// The nodes of this tree and of its subtrees.
            pub const SHAPE: &'static __pleach::Shape = <Self as __pleach::Machine>::SHAPE;

            /// An idle tree.
            #[inline]
            #[must_use]
            pub const fn new(#(#parameters),*) -> Self {
                #initial
            }

            /// One tick. After `Success` or `Failure` the tree is idle, and the next tick starts it afresh.
            #[inline]
            pub fn tick(&mut self, cx: &mut #context) -> __pleach::Status {
                __pleach::step::<#context, Self>(self, __pleach::Step::Tick, cx)
            }

            /// Ends every running action with `End::Halted`, whether or not it holds.
            ///
            /// Dropping a running tree does not end its actions, so call this first.
            #[inline]
            pub fn halt(&mut self, cx: &mut #context) {
                __pleach::step::<#context, Self>(self, __pleach::Step::Halt, cx);
            }

            /// One tick of a controlled stop, which halts actions as they cease to hold.
            ///
            /// Returns `Running` until the tree is idle, and then `Failure`.
            #[inline]
            pub fn wind_down(&mut self, cx: &mut #context) -> __pleach::Status {
                __pleach::step::<#context, Self>(self, __pleach::Step::WindDown, cx)
            }

            /// Whether the last tick returned `Running`, with no halt since.
            #[inline]
            #[must_use]
            pub const fn is_running(&self) -> __pleach::bool {
                !self.__run.state.is_idle()
            }

            /// When the next tick is needed.
            #[inline]
            pub fn wake(&self) -> __pleach::Wake {
                <Self as __pleach::Machine>::wake(&self.__run, &self.__memory)
            }

            /// The nodes that are running, parents before their children.
            #[inline]
            pub fn active_nodes(&self) -> impl ::core::iter::Iterator<Item = __pleach::Node> {
                __pleach::active_nodes(self)
            }

            /// `tick`, with an observer that hears of every node.
            #[inline]
            pub fn tick_observed(&mut self, cx: &mut #context, observer: impl __pleach::Observer) -> __pleach::Status {
                __pleach::observed_step::<#context, Self>(self, __pleach::Step::Tick, cx, observer)
            }

            /// `halt`, with an observer that hears of every node.
            #[inline]
            pub fn halt_observed(&mut self, cx: &mut #context, observer: impl __pleach::Observer) {
                __pleach::observed_step::<#context, Self>(self, __pleach::Step::Halt, cx, observer);
            }

            /// `wind_down`, with an observer that hears of every node.
            #[inline]
            pub fn wind_down_observed(&mut self, cx: &mut #context, observer: impl __pleach::Observer) -> __pleach::Status {
                __pleach::observed_step::<#context, Self>(self, __pleach::Step::WindDown, cx, observer)
            }
        });
        let default = self.header.parameters.is_empty().then(|| {
            self.implement_for_tree(
                code!(::core::default::Default),
                code! {
                    #[inline]
                    fn default() -> Self {
                        Self::new()
                    }
                },
            )
        });
        code!(#methods #default)
    }

    fn tree(&self) -> TokenStream {
        let context = &self.header.context.ty;
        self.implement_for_tree(code!(__pleach::Tree<#context>), code! {
            const SHAPE: &'static __pleach::Shape = <Self as __pleach::Machine>::SHAPE;
            fn is_running(&self) -> __pleach::bool { Self::is_running(self) }
            fn active_nodes(&self) -> impl ::core::iter::Iterator<Item = __pleach::Node> { __pleach::active_nodes(self) }
            fn tick_observed(&mut self, cx: &mut #context, observer: impl __pleach::Observer) -> __pleach::Status { Self::tick_observed(self, cx, observer) }
            fn halt_observed(&mut self, cx: &mut #context, observer: impl __pleach::Observer) { Self::halt_observed(self, cx, observer) }
            fn wind_down_observed(&mut self, cx: &mut #context, observer: impl __pleach::Observer) -> __pleach::Status { Self::wind_down_observed(self, cx, observer) }
            fn interrupt_pass_observed(&mut self, cx: &mut #context, pass: __pleach::Pass, observer: impl __pleach::Observer) -> __pleach::Option<__pleach::End> { __pleach::observed_interrupt::<#context, Self>(self, cx, pass, observer) }
        })
    }

    fn action(&self) -> TokenStream {
        let context = &self.header.context.ty;
        self.implement_for_tree(code!(__pleach::Action<#context>), code! {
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
                <Self as __pleach::Machine>::holds(&self.__run, &self.__memory)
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
                __pleach::interrupt::<#context, Self>(self, cx, pass)
            }
        })
    }

    pub(super) fn implement_for_tree(
        &self,
        implemented: TokenStream,
        items: TokenStream,
    ) -> TokenStream {
        let (generics, _, where_clause) = self.header.generics.split_for_impl();
        let tree = self.generic(&self.header.name);
        code!(impl #generics #implemented for #tree #where_clause { #items })
    }
}

//! The traits through which the runtime, and the trees that use this one, reach it.

use proc_macro2::{Span, TokenStream};
use syn::Lifetime;

use super::blocks::Scope;
use super::context::{NamedContext, with_lifetimes};
use super::emitter::{Emitter, index};
use crate::plan::{EnumId, FunctionId, Type};
use crate::syntax::xml::Keyed;

impl Emitter<'_> {
    pub fn subtree(&self) -> TokenStream {
        let (rules, parts, calls) = (self.rule_shapes(), self.parts(), self.calls());
        let (name, children) = (&self.plan.header.name, index(self.plan.children));
        let takes = self.implement(Some(code!(__pleach::TakesChildren<#children>)), name, code!());
        code!(#rules #parts #calls #takes)
    }

    fn interface(&self, function: FunctionId, arguments: Vec<TokenStream>) -> TokenStream {
        Scope::outside(self).call(function, code!(state), code!(probe), arguments)
    }

    fn parts(&self) -> TokenStream {
        let (plan, memory) = (self.plan, self.memory());
        let initial = plan.slots_in(true).map(|slot| Scope::outside(self).value(&slot.initial));
        let (initial, shape) = (self.construct(&memory, initial), self.tree_shape());
        let (state, locals, memory) = (
            self.ty(&Type::Enum(EnumId::ROOT)),
            self.record_type(&self.locals()),
            self.record_type(&memory),
        );
        let children = (plan.children > 0).then(|| index(plan.children)).into_iter();
        let needs = self.interface(plan.interface.needs, Vec::new());
        let ready_at = plan.interface.ready_at.map(|it| self.interface(it, Vec::new())).into_iter();
        let items = code! {
            type Itself = Self;
            type State = #state;
            type Locals = #locals;
            type Memory = #memory;

            const MEMORY: Self::Memory = #initial;
            const OUTLINE: &'static __pleach::Shape = #shape;
            #(const CHILDREN: __pleach::usize = #children;)*

            #[inline]
            fn into_locals(self) -> Self::Locals {
                self.__machine.locals
            }

            #[inline]
            fn needs(state: &Self::State, locals: &Self::Locals, memory: &Self::Memory) -> __pleach::Wake {
                #needs
            }

            #(#[inline]
            fn ready_at(memory: &Self::Memory) -> __pleach::Option<__pleach::Deadline> {
                #ready_at
            })*
        };
        self.implement(Some(code!(__pleach::Subtree)), &plan.header.name, items)
    }

    fn calls(&self) -> TokenStream {
        let (header, interface) = (self.plan.header, &self.plan.interface);
        let NamedContext { ty: context, mut lifetimes } = NamedContext::new(&header.context.ty);
        lifetimes.extend(self.plan.keyed.map(|_| Lifetime::new("'__keyed", Span::mixed_site())));
        let generics = with_lifetimes(&header.generics, lifetimes);
        let ((generics, _, where_clause), tree) =
            (generics.split_for_impl(), self.generic(&header.name));
        let (tick, stop) = (
            self.interface(interface.tick, Vec::new()),
            self.interface(interface.stop, vec![code!(stop)]),
        );
        let is_ready = interface.is_ready.map_or(code!(true), |it| self.interface(it, Vec::new()));
        // A tree that has keys gets them with its context.
        let (context, unpack, clock) = match self.plan.keyed {
            None => (context, code!(), code!(cx)),
            Some(Keyed { keys, .. }) => (
                code!(__pleach::xml::Keyed<'__keyed, #context, #keys>),
                code!(let (cx, keys, instance) = (&mut *cx.cx, &mut *cx.keys, cx.at);),
                code!(&*cx.cx),
            ),
        };
        code! {
            impl #generics __pleach::SubtreeFor<#context> for #tree #where_clause {
                #[inline(always)]
                fn call(
                    call: __pleach::Call<'_, Self>,
                    memory: &mut Self::Memory,
                    cx: &mut #context,
                    probe: impl __pleach::Probe,
                    children: &mut impl __pleach::Handed<#context>,
                ) -> __pleach::Outcome {
                    #unpack
                    match call {
                        __pleach::Call::Tick(state, locals) => __pleach::outcome(#tick),
                        __pleach::Call::Stop(state, locals, stop) => __pleach::outcome(#stop),
                        __pleach::Call::IsReady => __pleach::outcome(#is_ready),
                    }
                }

                fn time(cx: &#context) -> __pleach::Option<__pleach::Duration> {
                    __pleach::Time::new(#clock).read()
                }
            }
        }
    }
}

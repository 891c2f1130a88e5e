//! The traits through which the runtime, and the trees that use this one, reach it.

use pleach_machine::machine::{Keeper, LaneId, Usage};
use proc_macro2::{Span, TokenStream};
use quote::ToTokens;
use syn::Lifetime;

use super::context::{NamedContext, with_lifetimes};
use super::emitter::{Emitter, index};
use super::records::parameter_field;
use crate::syntax::Keyed;

impl Emitter<'_> {
    pub fn subtree(&self) -> TokenStream {
        let (rules, parts, calls) = (self.rule_shapes(), self.subtree_parts(), self.calls());
        let (name, children) = (&self.plan.header.name, index(self.plan.machine.children));
        let takes = self.implement(Some(code!(__pleach::TakesChildren<#children>)), name, code!());
        let hands = self.plan.own.values().into_iter().enumerate().map(|(field, (position, ty))| {
            let [field, position] = [field, position].map(index);
            let take = code!(#[inline] fn take(__handed: &__pleach::Cell<__pleach::Option<Self::Values>>) -> __pleach::Option<#ty> { __handed.take()?.#field });
            self.implement(Some(code!(__pleach::Hands<#position, #ty>)), name, take)
        });
        code!(#rules #parts #calls #takes #(#hands)*)
    }

    /// The type in which the tree hands values to its children.
    pub fn values(&self) -> TokenStream {
        let types = self.plan.own.values().into_values();
        code!((#(__pleach::Option<#types>,)*))
    }

    fn subtree_parts(&self) -> TokenStream {
        let (plan, k, shape, record) =
            (self.plan, &self.keep, self.tree_shape(), self.part("Locals"));
        let [state, locals, memory] = self.parts(&k.to_token_stream());
        let parameters = plan.header.parameters.iter().map(|it| parameter_field(&it.name));
        let place = self
            .variable(0, |usage| usage == Usage::Place)
            .map(|place| self.slot(place))
            .into_iter();
        let (outlook, listening) = (self.own_outlook().into_iter(), self.listening_constants());
        let children = (plan.machine.children > 0).then(|| code!(, children));
        let kept = plan
            .machine
            .variables
            .iter()
            .filter(|(_, it)| it.usage == Usage::Memory(Some(Keeper::User)));
        let abandon = TokenStream::from_iter(kept.map(|(id, _)| {
            let (parked, memory) = (self.parked(id), self.slot(id));
            code!(#parked.abandon(&mut #memory);)
        }));
        let abandon = (!abandon.is_empty()).then_some(abandon).into_iter();
        let values = self.values();
        let items = code! {
            type Itself = Self;
            type Values = #values;
            type State<#k: __pleach::Keep> = #state;
            type Locals<#k: __pleach::Keep> = #locals;
            type Memory<#k: __pleach::Keep> = #memory;
            const OUTLINE: &'static __pleach::Shape = #shape;
            #listening

            #[inline]
            fn into_locals<#k: __pleach::Keep>(self) -> Self::Locals<#k> {
                #record::new(#(self.__machine.locals.#parameters),*)
            }

            #[inline]
            fn needs<#k: __pleach::Keep>(state: &Self::State<#k>, locals: &Self::Locals<#k>, memory: &Self::Memory<#k>, children: &[__pleach::Outlook]) -> __pleach::Wake {
                state.wake(locals, memory #children)
            }

            #(#[inline] fn has_place<#k: __pleach::Keep>(locals: &Self::Locals<#k>) -> __pleach::bool { #place.is_some() })*
            #(#[inline] fn abandon<#k: __pleach::Keep>(memory: &mut Self::Memory<#k>) { #abandon })*
            #(#[inline] fn outlook<#k: __pleach::Keep>(memory: &Self::Memory<#k>, children: &[__pleach::Outlook]) -> __pleach::Outlook { #outlook })*
        };
        self.implement(Some(code!(__pleach::Subtree)), &plan.header.name, items)
    }

    fn calls(&self) -> TokenStream {
        let (header, machine, k) = (self.plan.header, &self.plan.machine, &self.keep);
        let NamedContext { ty: context, mut lifetimes } = NamedContext::new(&header.context.ty);
        lifetimes.extend(self.plan.keyed.map(|_| Lifetime::new("'__keyed", Span::mixed_site())));
        let generics = with_lifetimes(&header.generics, lifetimes);
        let ((generics, _, where_clause), tree) =
            (generics.split_for_impl(), self.generic(&header.name));

        let around = self.surroundings();
        let handed = code!(Tick::new(locals, memory, probe), #around);
        let restore = machine.lanes[LaneId::ROOT].restore.map(
            |_| code!(Call::Restore(state, locals) if #k::KEEPS => state.restore(#handed).into(),),
        );
        let is_ready = machine.readiness.as_ref().map(
            |_| code!(Call::IsReady => Self::State::<#k>::is_ready(memory, probe, #around).into(),),
        );
        let look = machine.lanes[LaneId::ROOT]
            .listener
            .as_ref()
            .map(|_| code!(Call::Look(locals) => Self::State::<#k>::look(#handed).into(),));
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
                fn call<#k: __pleach::Keep>(
                    call: __pleach::Call<'_, Self, #k>,
                    memory: &mut Self::Memory<#k>,
                    cx: &mut #context,
                    probe: impl __pleach::Probe,
                    children: &mut impl __pleach::Lanes<#context, Self::Values>,
                ) -> __pleach::FullStatus {
                    use __pleach::{Call, Tick};
                    #unpack
                    match call {
                        Call::Enter(state, locals) if !probe.is_observed() => state.enter(#handed).into(),
                        Call::Enter(state, locals) | Call::Tick(state, locals) => state.tick(#handed).into(),
                        Call::Stop(state, locals, stop) => state.stop(#handed, stop).into(),
                        #restore
                        #is_ready
                        #look
                        _ => __pleach::FullStatus::Success,
                    }
                }

                fn time(cx: &#context) -> __pleach::Option<__pleach::Duration> {
                    __pleach::Time::new(#clock).read()
                }
            }
        }
    }
}

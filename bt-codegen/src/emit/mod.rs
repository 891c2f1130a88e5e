//! A machine to tokens. Nothing here can fail.
//!
//! Control flow is a set of small methods on the tree's frame, one for each place that control can
//! arrive at. Each ends by calling the next, and the optimiser turns those calls into jumps.

/// `quote!`, with locals that the user's expressions cannot see.
macro_rules! code {
    ($($tokens:tt)*) => {
        quote::quote_spanned!(proc_macro2::Span::mixed_site()=> $($tokens)*)
    };
}

mod api;
mod choices;
mod custom;
mod decorators;
mod derives;
mod dispatch;
mod docs;
mod expressions;
mod flow;
mod guards;
mod leaves;
mod logic;
mod names;
mod parallel;
mod ports;
mod reactive;
mod regions;
mod registers;
mod save;
mod seam;
mod shape;
mod standard;
mod states;
mod types;
mod user_code;
mod wake;

use proc_macro2::TokenStream;
use quote::quote_spanned;

use self::names::Names;
use crate::errors::Warning;
use crate::machine::{Id, Machine};
use crate::syntax::{Header, Op};

struct Emitter<'a> {
    machine: &'a Machine<'a>,
    header: &'a Header,
    names: Names,
}

pub fn emit(machine: &Machine<'_>, warnings: &[Warning], was_repaired: bool) -> TokenStream {
    let header = &machine.tree.header;
    let emitter = Emitter { machine, header, names: Names::new(machine) };
    let ids = || 0..machine.nodes.len();

    let types = emitter.types();
    let (private, on_all) = (&emitter.names.private, &header.attributes.on_all);
    let allow_own_name = header.attributes.deprecated.then(|| code!(#[allow(deprecated)]));
    let allow_leftovers = was_repaired.then(|| code!(#[allow(unused)]));
    let user_code =
        emitter.implement(&emitter.names.frame, ids().map(|id| emitter.user_code(id)).collect());
    let (api, derives) = (emitter.api(), emitter.derives());
    let choices = ids().map(|id| emitter.choice_type(id));
    let states = machine.regions.iter().map(|region| emitter.state_methods(region));
    let frame = emitter.implement(&emitter.names.frame, {
        let (root, shared) = (emitter.root_methods(), emitter.shared_expressions());
        let regions = machine.regions.iter().map(|region| emitter.region(region));
        let nodes = ids().map(|id| emitter.node(id));
        let keepers = machine.keepers.iter().map(|keeper| emitter.needs(keeper));
        code!(#root #(#nodes)* #(#regions)* #(#keepers)* #shared)
    });
    let warnings = warnings.iter().map(warning);
    code! {
        #on_all
        #allow_own_name
        #allow_leftovers
        #[allow(clippy::ptr_arg, clippy::unnested_or_patterns)]
        const _: () = {
            use #private as __pleach;
            use ::core::{cmp::Ord as _, convert::From as _};

            #user_code
            #api
            #frame
            #(#choices)*
            #(#states)*
            #derives
        };

        #types

        #(#on_all const _: () = #warnings;)*
    }
}

impl Emitter<'_> {
    /// The methods of one node.
    fn node(&self, id: Id) -> TokenStream {
        match self.machine[id].op {
            Op::Condition(_) | Op::Word(_) => self.condition(id),
            Op::Do(_) => self.instant(id),
            Op::Run(action) => self.run(id, action),
            Op::Use(subtree) => self.subtree(id, subtree),
            Op::Constant(outcome) => self.enter(id, self.finish(id, *outcome)),
            Op::Running => self.enter(id, self.suspend(id)),
            Op::Wait(length) => self.wait(id, length),
            Op::Chain(_) => self.watching_fallback(id),
            Op::Reactive(goes_on) => self.reactive(id, *goes_on),
            Op::Loop | Op::Forever => self.endless(id),
            Op::Parallel(thresholds) => self.parallel(id, *thresholds),
            Op::Match { .. } => self.choice(id),
            Op::Random { weights } => self.random(id, weights),
            Op::Custom(control) => self.custom(id, control),
            Op::Map { .. } => self.after(id, |outcome| self.finish(id, outcome.opposite())),
            Op::Counted { repeats, count } => self.counted(id, *repeats, count),
            Op::While(check) => self.repeat_while(id, check),
            Op::Guard(check) => self.guard(id, check),
            Op::Timeout(length) => self.timeout(id, length),
            Op::Cooldown(length) => self.cooldown(id, length),
            Op::Once => self.once(id),
            Op::Service { every, jitter, .. } => self.service(id, every, jitter.as_ref()),
            Op::Logic => self.logic(id),
            Op::Rule(rule) => self.rule(id, *rule),
            Op::Decide(_) => self.decide(id),
        }
    }
}

/// Stable Rust lets a macro warn only through a lint, and this one carries a message.
fn warning(Warning { span, message }: &Warning) -> TokenStream {
    let used = quote_spanned!(*span=> DEAD_BRANCH);
    code!({
        #[deprecated(note = #message)]
        const DEAD_BRANCH: () = ();
        #used
    })
}

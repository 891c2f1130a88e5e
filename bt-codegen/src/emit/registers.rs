//! The walk over the slots that are in use.
//!
//! It is also the saved format, so what a node passes depends on the tree's shape alone: a literal
//! duration has no slot, but is passed as if it had one.

use proc_macro2::TokenStream;

use super::Emitter;
use super::names::{number, slot_field};
use super::types::slot_type;
use crate::machine::{Id, Keeper, Purpose, Region, Stance};
use crate::syntax::{Count, Length, Op, Thresholds};

impl Emitter<'_> {
    pub(super) fn registers(&self) -> TokenStream {
        let (slots, state) = (&self.names.slots, self.generic(&self.state(0)));
        let (generics, _, where_clause) = self.header.generics.split_for_impl();
        let keepers = self.machine.keepers.iter().map(|keeper| self.keep(keeper));
        let regions = self.machine.regions.iter().map(|region| self.walk(region));
        code! {
            impl #generics __pleach::Slots<#state> for #slots #where_clause {
                fn walk(&self, state: &#state, kept: &mut Self, registers: &mut impl __pleach::Registers) {
                    state.walk(self, kept, registers);
                }
            }

            impl #slots { #(#keepers)* }
            #(#regions)*
        }
    }

    fn walk(&self, region: &Region) -> TokenStream {
        let arms = region.points.iter().filter_map(|&point| {
            let placed = &self.machine[point];
            let chain = placed.keeper.map(|keeper| {
                let keep = self.keeper_method("keep", &self.machine.keepers[keeper]);
                code!(slots.#keep(kept, registers);)
            });
            let lanes = placed
                .children
                .iter()
                .filter(|_| placed.op.has_lanes())
                .map(|&lane| self.names.field(lane));
            let sound = match placed.op {
                Op::Parallel(thresholds) => Some(self.is_sound(point, *thresholds)),
                Op::Logic => {
                    let tree = self.generic(&self.header.name);
                    Some(code!(stored.is_possible_in(<#tree as __pleach::Machine>::SHAPE)))
                }
                _ => None,
            };
            let require = sound.map(|sound| code!(registers.require(#sound);));
            let body = code!(#chain #require #(stored.#lanes.walk(slots, kept, registers);)*);
            let pattern = self.pattern(point, code!(stored));
            (!body.is_empty()).then(|| code!(#pattern => { #body }))
        });
        let rows = region.points.iter().map(|&point| {
            let (pattern, row) = (self.pattern(point, code!(_)), self.row(point));
            code!(#pattern => __pleach::Some(#row),)
        });
        let slots = &self.names.slots;
        self.implement(&self.state(region.root), code! {
            fn walk(&self, slots: &#slots, kept: &mut #slots, registers: &mut impl __pleach::Registers) {
                match self { #(#arms)* _ => {} }
            }

            fn row(&self) -> __pleach::Option<__pleach::u16> {
                match self { #(#rows)* _ => __pleach::None }
            }
        })
    }

    /// Whether a parallel's counts fit its lanes.
    fn is_sound(&self, id: Id, thresholds: Thresholds) -> TokenStream {
        let Thresholds { successes, failures, .. } = thresholds;
        let (counted, _) = thresholds.split(&self.machine[id].children);
        let lanes = counted.iter().map(|&lane| self.names.field(lane));
        let [won, lost] = [Purpose::Successes, Purpose::Failures].map(|purpose| {
            let field = self.machine[id].slot(purpose).map(slot_field);
            code!(__pleach::usize::from(kept.#field))
        });
        code!(__pleach::counts_fit(&[#(stored.#lanes.is_idle()),*], [(#won, #successes), (#lost, #failures)], self.mark()))
    }

    fn keep(&self, keeper: &Keeper) -> TokenStream {
        let (id, name) = (keeper.node, self.keeper_method("keep", keeper));
        let outer = keeper.outer.map(|outer| {
            let keep = self.keeper_method("keep", &self.machine.keepers[outer]);
            code!(self.#keep(kept, registers);)
        });
        let field = |purpose| self.machine[id].slot(purpose).map(slot_field);
        let pass = |purpose, otherwise: TokenStream| match field(purpose) {
            Some(field) => code!(kept.#field = registers.pass(self.#field);),
            None => code!(let _ = registers.pass(#otherwise);),
        };
        let length = |purpose, length: Option<&Length>| {
            let literal = length.map(|length| self.length("length", id, length));
            pass(purpose, literal.unwrap_or(code!(__pleach::Duration::ZERO)))
        };
        // A count may have been saved from a tree with a higher one.
        let count = |purpose, most: usize| {
            let ty = self.machine[id].slot(purpose).map(|slot| slot_type(slot.ty).0);
            let (field, most) = (field(purpose), number(most));
            code!(kept.#field = registers.pass(__pleach::u32::from(self.#field)).min(#most) as __pleach::#ty;)
        };
        let own = match self.machine[id].op {
            _ if keeper.stance == Stance::Rechecking => vec![],
            Op::Counted { count: limit, .. } => {
                let most = if let Count::Literal(most) = limit { *most } else { u32::MAX };
                let remaining = field(Purpose::Remaining);
                vec![
                    count(Purpose::Remaining, most as usize),
                    code!(registers.require(kept.#remaining > 0);),
                ]
            }
            Op::Parallel(thresholds) => {
                vec![
                    count(Purpose::Successes, thresholds.successes),
                    count(Purpose::Failures, thresholds.failures),
                    count(Purpose::Owed, 1),
                ]
            }
            Op::Timeout(_) => vec![pass(Purpose::Deadline, code!())],
            Op::Cooldown(rest) => vec![length(Purpose::Length, Some(rest))],
            Op::Service { every, jitter, .. } => vec![
                pass(Purpose::Deadline, code!()),
                length(Purpose::Length, Some(every)),
                length(Purpose::Jitter, jitter.as_ref()),
            ],
            Op::Guard(check) | Op::While(check) => {
                let watch = check.lower.then(|| pass(Purpose::Watch, code!()));
                watch
                    .into_iter()
                    .chain([pass(Purpose::Wake, code!(__pleach::Wake::POLL))])
                    .collect()
            }
            _ => vec![],
        };
        code! {
            fn #name(&self, kept: &mut Self, registers: &mut impl __pleach::Registers) {
                #outer
                #(#own)*
            }
        }
    }
}

//! When the next tick is needed: the point's own need, and those of its chain of keepers.

use proc_macro2::{Ident, TokenStream};

use super::Emitter;
use super::names::numbered;
use crate::machine::{Id, Keeper, Purpose, Region, Stance};
use crate::syntax::Op;

impl Emitter<'_> {
    /// An idle region needs nothing: whether it is to be entered is its owner's matter.
    pub(super) fn wake(&self, region: &Region) -> TokenStream {
        let needs = |point| self.or_needs(self.point_needs(point), self.machine[point].keeper);
        let body = self.at_each(region.points.iter().copied(), needs, code!(__pleach::Wake::NEVER));
        let name = self.region_method("wake", region.root);
        let parameters = self.reading_parameters(region.root);
        code! {
            #[inline]
            fn #name(#parameters) -> __pleach::Wake {
                let mark = state.mark();
                #body
            }
        }
    }

    fn point_needs(&self, point: Id) -> TokenStream {
        let (field, children) = (self.names.field(point), &self.machine[point].children);
        let with_lanes = |own: TokenStream, memory: TokenStream| {
            let wakes = children.iter().map(|&child| self.region_method("wake", child));
            let lanes = children.iter().map(|&child| self.names.field(child));
            code!(({
                let (mut wake, memory) = (#own, #memory);
                #(wake = wake.or(self.#wakes(&stored.#lanes, memory));)*
                wake
            }))
        };
        match self.machine[point].op {
            Op::Run(action) => self.ask(point, action, "wake"),
            Op::Use(subtree) => {
                let ty = &subtree.ty;
                code!(<#ty as __pleach::Machine>::wake(stored, &memory.#field))
            }
            Op::Wait(_) => code!(stored.wake()),
            Op::Running => code!(__pleach::Wake::NEVER),
            Op::Parallel(thresholds) => {
                let background = thresholds.split(children).1.first();
                let restarts = background.map(|&background| {
                    let lane = self.names.field(background);
                    code!(|| (stored.#lane.is_idle() && mark == __pleach::Mark::NONE))
                });
                let owed = self.slot(point, Purpose::Owed);
                let own = code!(if #owed != 0 #restarts { __pleach::Wake::POLL } else { __pleach::Wake::NEVER });
                with_lanes(own, code!(memory))
            }
            Op::Custom(control) => {
                let (host, below) = (self.host(control), self.names.method("below", point));
                let wake =
                    code!(#host::wake(control, &stored.progress, mark != __pleach::Mark::NONE));
                let own =
                    code!(memory.#field.as_ref().map_or(__pleach::Wake::POLL, |control| #wake));
                with_lanes(own, code!(&memory.#below))
            }
            _ => code!(__pleach::Wake::POLL),
        }
    }

    pub(super) fn needs(&self, keeper: &Keeper) -> Option<TokenStream> {
        let (own, row) = (self.own_needs(keeper)?, self.row(keeper.node));
        let wake = self.or_needs(code!(own), keeper.outer);
        let name = self.keeper_method("needs", keeper);
        let memory = self.generic(&self.names.memory(self.machine[keeper.node].host));
        // A timeout's passed deadline asks for the tick in which its holders start to wind down.
        let expired = matches!(self.machine[keeper.node].op, Op::Timeout(_))
            .then(|| code!(|| mark == __pleach::Mark::of(#row)));
        Some(code! {
            #[inline]
            fn #name(&self, memory: &#memory, mark: __pleach::Mark) -> __pleach::Wake {
                let own = if mark.spares(#row) #expired { #own } else { __pleach::Wake::NEVER };
                #wake
            }
        })
    }

    fn own_needs(&self, &Keeper { node, stance, .. }: &Keeper) -> Option<TokenStream> {
        let watched = || {
            let stated = self.machine[node].op.check()?.wake.as_ref();
            let method = numbered("watch", node);
            self.slot(node, Purpose::Wake).or(stated.map(|_| code!(self.#method())))
        };
        let watched = || watched().unwrap_or(code!(__pleach::Wake::POLL));
        match (stance, self.machine[node].op) {
            (Stance::Rechecking, _) => Some(code!(__pleach::Wake::POLL)),
            (Stance::Beside, _) => {
                let (watch, cooldown, watched) =
                    (self.slot(node, Purpose::Watch), self.cooldown_end(node + 1), watched());
                Some(code!(#watch.wake(#cooldown).or(#watched)))
            }
            (Stance::Above, Op::Guard(check) | Op::While(check)) => check.own.then(watched),
            (Stance::Above, _) => {
                self.slot(node, Purpose::Deadline).map(|deadline| code!(#deadline.wake()))
            }
        }
    }

    /// `wake`, or the needs of the chain that starts at `keeper`.
    fn or_needs(&self, wake: TokenStream, keeper: Option<usize>) -> TokenStream {
        let Some(needy) =
            self.machine.chain(keeper).find(|keeper| self.own_needs(keeper).is_some())
        else {
            return wake;
        };
        let needs = self.keeper_method("needs", needy);
        code!(#wake.or(self.#needs(memory, mark)))
    }

    pub(super) fn keeper_method(&self, verb: &str, keeper: &Keeper) -> Ident {
        let stance = if keeper.stance == Stance::Beside { "_beside" } else { "" };
        self.names.method(&format!("{verb}{stance}"), keeper.node)
    }
}

//! Halting and interrupting.

use crate::emit::states::Field;
use pleach_machine::machine::{
    Branch, Content, Hook, LaneId, Number, State, StateId, States, Stop, Test,
};
use proc_macro2::TokenStream;

use super::truths::Truth;
use super::{Printed, Printer, Routine};
use crate::emit::emitter::{index, number};
use crate::syntax::Row;

/// In a tree of up to this many nodes, each parallel has a halt of its own, which is quicker than the lane's.
const MOST_SPECIALISED: usize = 64;

impl Printer<'_> {
    /// The `t` and the runtime's `Stop` for a stop by a node.
    fn stop_by(&mut self, Stop { by, below, has_succeeded }: Stop) -> (TokenStream, TokenStream) {
        let (by, below, succeeding) =
            (number(by), number(below), has_succeeded.then(|| at!(self; .succeeding())));
        self.frame.lends = true;
        (at!(self; t.by(#by)), at!(self; Stop::below(#below, #by) #succeeding))
    }

    pub(super) fn halt(&mut self, routine: Routine, stop: Stop) -> TokenStream {
        let (t, stop) = self.stop_by(stop);
        if self.emitter.has_enum(self.describe(&routine).0) {
            self.call_with(routine, t, stop)
        } else {
            code!()
        }
    }

    pub(super) fn pass_on(&mut self, lane: LaneId, stop: TokenStream) -> TokenStream {
        let call =
            self.emitter.has_enum(lane).then(|| self.call(Routine::Stop(lane), stop)).into_iter();
        at!(self; #(#call;)*)
    }

    pub(super) fn interrupts(&mut self, branch: &Branch, stop: Stop, ticked: Number) -> Truth {
        let (by, (t, stop), count) = (stop.by, self.stop_by(stop), self.number(ticked));
        let (lane, arguments) = match *branch {
            Branch::Lanes(state) => {
                let is_small = self.plan.machine.nodes.len() <= MOST_SPECIALISED;
                let routine = Routine::Interrupt(state.lane, is_small.then(|| (by, state.into())));
                let arguments = at!(self; #stop.after_lanes(#count), false);
                return Truth::Code(self.call_with(routine, t, arguments));
            }
            Branch::Lane(lane) | Branch::Among(States { lane, .. })
                if ticked == Number::Literal(0) =>
            {
                (lane, at!(self; #stop, false))
            }
            Branch::Lane(lane) | Branch::Among(States { lane, .. }) => {
                (lane, at!(self; #stop, #count > 0))
            }
        };
        if self.emitter.has_enum(lane) {
            Truth::Code(self.call_with(Routine::Interrupt(lane, None), t, arguments))
        } else {
            Truth::Known(true)
        }
    }

    pub(super) fn makes_way(&mut self, Stop { by, below, .. }: Stop, chosen: Row) -> Truth {
        let (lane, rows) = (self.frame.lane, [below, by, chosen].map(number));
        if !self.emitter.has_enum(lane) {
            return Truth::Known(true);
        }
        Truth::Code(self.call(Routine::MakeWay(lane), code!(#(#rows),*)))
    }

    /// Says whether the lane is idle.
    pub(super) fn make_way(&mut self, lane: LaneId) -> Printed {
        self.frame.lends = true;
        let (t, stop) = (at!(self; t.by(by)), at!(self; Stop::below(below, by)));
        let halt = self.call_with(Routine::Stop(lane), t, stop);
        let holding = self.can_hold(lane).then(|| at!(self; if self.holds() { return false; }));
        let body = at! {self;
            if !self.is_idle() {
                t.probe.chose(by, chosen);
                #holding
                #halt;
            }
            true
        };
        let rows = at!(self; below: __pleach::u16, by: __pleach::u16, chosen: __pleach::u16);
        Printed::new(rows, Some(code!(__pleach::bool)), body).always_inlined()
    }

    /// Says whether the lane is idle. `ticked` says that it has had this tick.
    pub(super) fn interrupt(&mut self, among: Option<(Row, States)>) -> Printed {
        let passes = [
            code!(stop.with(__pleach::Pass::Release)),
            code!(stop.with(__pleach::Pass::Wind).after(ticked)),
        ];
        let whole = Routine::Stop(self.frame.lane);
        let [release, wind] = passes.map(|stop| self.call(whole.clone(), stop));
        let halt =
            self.call(among.map_or(whole, |(by, states)| Routine::Halt(by, states)), code!(stop));
        let holding = self
            .can_hold(self.frame.lane)
            .then(|| at!(self; if self.holds() { #release; #wind; return self.is_idle(); }));
        Printed::new(
            at!(self; stop: Stop, ticked: __pleach::bool),
            Some(code!(__pleach::bool)),
            at!(self; #holding #halt; true),
        )
        .always_inlined()
    }

    /// One pass over a lane. A halt by one node `among` a few states has only their code, and is small
    /// enough to be inlined.
    pub(super) fn stop_pass(&mut self, id: LaneId, among: Option<(Row, &States)>) -> Printed {
        let lane = &self.plan.machine.lanes[id];
        let states = among
            .map_or(States { lane: id, indices: 1..lane.states.len() }, |(_, states)| {
                states.clone()
            });
        let mut settlers = Vec::from_iter(states.iter().filter_map(|state| self.settler(state)));
        settlers.dedup();
        let only = if let [only] = &settlers[..] { Some(only.clone()) } else { None };

        let mut arms = vec![(self.patterns(&id.idle().into()), at!(self; return))];
        arms.extend(self.merged_within(
            states.iter().collect(),
            only.is_none(),
            |printer, state| {
                printer.frame.opened = Some(state);
                let mut how =
                    printer.with_prelude(|printer| printer.stop_state(state).unwrap_or_default());
                if only.is_none() && printer.settler(state).is_some() {
                    let settled = printer.settled(state, at!(printer; how));
                    how = at!(printer; let how = { #how }; #settled);
                }
                (!how.is_empty()).then(|| (printer.fields(state), how))
            },
        ));
        let how = self.on_state(arms, Some(at!(self; Some(End::Halted))));
        self.frame.opened = None;
        let leave = only.map_or(at!(self; self.leave_after(how)), |states| {
            self.call(Routine::Settle(states), at!(self; how))
        });

        let known = among.map(|(by, _)| Stop { by, below: by, has_succeeded: false });
        let nodes = Vec::from_iter(states.iter().map(|state| self.content(state).0));
        let hooks = Vec::from_iter(
            lane.hooks
                .iter()
                .filter_map(|hook| self.hook(hook, lane.root, among.map(|_| &nodes[..]), known)),
        );
        let (hooks, root) = (self.apart(hooks), self.row(lane.root));
        let ended = if hooks.is_empty() {
            at!(self; #leave;)
        } else {
            at!(self; if let Some(how) = #leave { #hooks })
        };
        let started =
            TokenStream::from_iter(states.iter().filter_map(|state| self.start_if_held(state)));
        let body = at! {self;
            #started
            let node = self.node();
            let how = #how;
            #ended
            t.probe.stop(node, #root, stop, how);
        };
        let printed = Printed::new(
            at!(self; stop: Stop),
            None,
            if states.is_empty() { code!() } else { body },
        );
        if among.is_some() { printed.always_inlined() } else { printed }
    }

    /// An action that held when it was saved without its value is started, so that it can wind down.
    fn start_if_held(&mut self, state: StateId) -> Option<TokenStream> {
        let (row, Content::Afresh) = self.content(state) else { return None };
        let is_action = |it: &State| it.node == row && matches!(it.content, Content::Action(_));
        let earlier = &self.plan.machine.lanes[state.lane].states[..state.index];
        let start = match self.plan.machine.node(row).start_held {
            Some(pick) => Routine::Function(pick),
            None => {
                Routine::Start(StateId { index: earlier.iter().rposition(is_action)?, ..state })
            }
        };
        let held = self
            .emitter
            .filled(state, |field| if field == Field::Holds { code!(true) } else { code!(_) });
        let start = self.call(start, code!());
        Some(
            at!(self; if stop.pass != __pleach::Pass::Halt && ::core::matches!(self, #held) { #start; }),
        )
    }

    /// Nothing, if it cannot apply to a stop that is `known` to end one of these `nodes`.
    fn hook(
        &mut self,
        Hook { rows, condition, steps }: &Hook,
        root: Row,
        nodes: Option<&[Row]>,
        known: Option<Stop>,
    ) -> Option<TokenStream> {
        if nodes.is_some_and(|nodes| !nodes.iter().any(|node| rows.contains(node))) {
            return None;
        }
        let condition = match self.test_of(condition, known) {
            Truth::Known(false) => return None,
            truth => truth.code(),
        };
        let is_whole = *rows == self.plan.inlined.tree.rows(root);
        let (rows, steps) = ((!is_whole).then(|| self.rows(rows)).into_iter(), self.steps(steps));
        Some(at!(self; if #((#rows).contains(&node) &&)* #condition { #steps }))
    }

    /// How the state's node ends, unless it is simply halted.
    fn stop_state(&mut self, state: StateId) -> Option<TokenStream> {
        let (row, content) = self.content(state);
        Some(match *content {
            Content::Idle | Content::Pause { .. } | Content::Suspended(_) => return None,
            Content::Action(ref action) => self.stop_action(state, action),
            Content::Subtree(ref subtree) => self.stop_subtree(state, subtree),
            Content::Child { position, keeper } => self.stop_child(position, keeper),
            Content::Control { .. } => {
                let (how, fields) = (
                    self.call(Routine::Step(state), at!(self; Some(stop.pass))),
                    self.fields(state),
                );
                at!(self; let how = #how; if let #fields = self { stop.mark(mark, how) } else { how })
            }
            Content::Lanes(ref lanes) => {
                let row = self.row(row);
                let passes =
                    TokenStream::from_iter(lanes.iter().enumerate().map(|(position, &lane)| {
                        let position = index(position);
                        self.pass_on(lane, at!(self; stop.in_lane(#row, #position)))
                    }));
                let are_idle =
                    self.test(&Test::All(lanes.iter().copied().map(Test::IsIdle).collect())).code();
                at!(self; #passes __pleach::halted_if(#are_idle))
            }
            Content::Holder { stop, .. } => self.call(Routine::Function(stop), at!(self; stop)),
            Content::Rules { .. } => {
                at!(self; t.probe.halted(__pleach::widened(action)); Some(End::Halted))
            }
            Content::Afresh => {
                at!(self; stop.mark(mark, __pleach::halted_if(!mark.get().is_set() || stop.pass != __pleach::Pass::Release)))
            }
            Content::Pending(place) => {
                let keep = place.map(|(place, keeper)| {
                    let (keeps, place) =
                        (self.test(&Test::Keeps(keeper)).code(), self.variable(place));
                    at!(self; if #keeps { #place = __pleach::Keep::at(__pleach::Place::PENDING); })
                });
                at!(self; #keep self.leave(); return;)
            }
        })
    }
}

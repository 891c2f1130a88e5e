//! What a lane is asked between ticks: where it is, whether it holds, and when it wakes.

use std::collections::HashMap;

use pleach_machine::machine::{Content, LaneId, Need, StateId, States, Wake};
use proc_macro2::TokenStream;

use super::exits::Arm;
use super::truths::balanced;
use super::{Frame, Printed, Printer, Routine};
use crate::emit::emitter::number;
use crate::emit::states::Field;
use crate::tokens::generated_at;

impl Printer<'_> {
    fn states(&self, lane: LaneId) -> Vec<StateId> {
        States { lane, indices: 1..self.plan.machine.lanes[lane].states.len() }.iter().collect()
    }

    /// An arm for each state for which `print` gives a pattern and code. Plain actions of one type share theirs.
    pub(super) fn merged(
        &mut self,
        states: Vec<StateId>,
        print: impl FnMut(&mut Self, StateId) -> Option<(TokenStream, TokenStream)>,
    ) -> Vec<Arm> {
        self.merged_within(states, false, print)
    }

    /// The same, but perhaps only among those that one function ends.
    pub(super) fn merged_within(
        &mut self,
        states: Vec<StateId>,
        by_settler: bool,
        mut print: impl FnMut(&mut Self, StateId) -> Option<(TokenStream, TokenStream)>,
    ) -> Vec<Arm> {
        let (mut arms, mut known) = (Vec::<Arm>::new(), HashMap::new());
        for state in states {
            let Some((pattern, code)) = print(self, state) else { continue };
            let is_plain = matches!(self.content(state).1, Content::Action(action) if action.product.is_none());
            let run = self
                .emitter
                .variant(state)
                .fields
                .last()
                .filter(|(field, _)| is_plain && *field == Field::Run);
            let key =
                run.map(|(_, ty)| (ty.to_string(), self.settler(state).filter(|_| by_settler)));
            let arm = key.map_or(arms.len(), |key| *known.entry(key).or_insert(arms.len()));
            if arm == arms.len() {
                arms.push((Vec::new(), self.braced(code)));
            }
            arms[arm].0.push((state, pattern));
        }
        arms
    }

    fn arms_of(
        &mut self,
        lane: LaneId,
        print: impl Fn(&mut Self, StateId) -> Option<TokenStream>,
    ) -> Vec<Arm> {
        self.merged(self.states(lane), |printer, state| {
            Some((printer.fields(state), print(printer, state)?))
        })
    }

    /// Those of the runtime's trait `Lane`.
    pub(super) fn lane_methods(&mut self, lane: LaneId) -> TokenStream {
        let root = self.plan.machine.lanes[lane].root;
        (self.frame, self.span) = (
            Frame { lane, is_query: true, ..Frame::default() },
            generated_at(self.plan.node(root).span),
        );
        let root = (root > 0).then(|| number(root)).into_iter();
        let nodes = self
            .states(lane)
            .into_iter()
            .map(|state| (self.emitter.any_of(state), number(self.content(state).0)));
        let nodes = Vec::from_iter(nodes.map(|(pattern, row)| at!(self; #pattern => #row,)));

        let (holders, reports) =
            (self.arms_of(lane, Self::holder), self.arms_of(lane, Self::report_below));
        let [holders, reports] =
            [(holders, at!(self; None)), (reports, at!(self; {}))].map(|(arms, otherwise)| {
                (!arms.is_empty()).then(|| self.on_state(arms, Some(otherwise))).into_iter()
            });
        at! {self;
            const IDLE: Self = Self::Idle;
            #[inline]
            fn idle() -> Self { Self::Idle }
            #(const ROOT: __pleach::u16 = #root;)*
            #[inline]
            fn node(&self) -> __pleach::u16 { match self { #(#nodes)* _ => __pleach::NO_NODE } }
            #(#[inline] fn holder(&self) -> __pleach::Option<Mark> { #holders })*
            #(#[inline] fn report_below(&self, probe: impl Probe) { #reports })*
        }
    }

    /// The lanes of a state that have states themselves, by their fields.
    fn inner(&self, state: StateId) -> impl Iterator<Item = (LaneId, TokenStream)> {
        let lanes =
            self.content(state).1.lanes().iter().filter(|&&lane| self.emitter.has_enum(lane));
        lanes.map(|&lane| (lane, self.field(Field::Lane(lane))))
    }

    fn holder(&mut self, state: StateId) -> Option<TokenStream> {
        let (row, content) = self.content(state);
        let inner = Vec::from_iter(
            self.inner(state).filter(|(lane, _)| self.can_hold(*lane)).map(|it| it.1),
        );
        let holds = match content {
            Content::Idle
            | Content::Pause { .. }
            | Content::Suspended(_)
            | Content::Rules { .. }
            | Content::Pending(_) => return None,
            Content::Action(_) => return Some(self.holder_in_action(state)),
            Content::Subtree(subtree) if !subtree.is_marked => {
                return Some(at!(self; subtree.holder().map(Mark::outside)));
            }
            Content::Lanes(_) => {
                let holders = inner.iter().map(|lane| at!(self; #lane.holder())).collect();
                return (!inner.is_empty()).then(|| {
                    balanced(holders, &|first, second| at!(self; Mark::outer(#first, #second)))
                });
            }
            Content::Subtree(_) => at!(self; subtree.holds()),
            Content::Control { .. } => {
                let own = self.control(row, "holds");
                let all = [at!(self; #own(control, progress))]
                    .into_iter()
                    .chain(inner.iter().map(|lane| at!(self; #lane.holds())));
                balanced(all.collect(), &|first, second| at!(self; #first || #second))
            }
            Content::Child { .. } => at!(self; *holds),
            Content::Holder { .. } => code!(true),
            Content::Afresh if self.emitter.has_own_action(self.content(state).0) => {
                at!(self; *holds || mark.get().is_set())
            }
            Content::Afresh => at!(self; mark.get().is_set()),
        };
        Some(at!(self; mark.if_holding(#holds)))
    }

    fn report_below(&mut self, state: StateId) -> Option<TokenStream> {
        let (row, content) = self.content(state);
        let row = self.row(row);
        let own = match content {
            Content::Subtree(_) => Some(at!(self; subtree.report(probe.subtree(#row));)),
            Content::Rules { .. } => {
                Some(at!(self; probe.acted(__pleach::widened(action), Running);))
            }
            _ => None,
        };
        let reports = TokenStream::from_iter(
            own.into_iter()
                .chain(self.inner(state).map(|(_, lane)| at!(self; #lane.report(probe);))),
        );
        (!reports.is_empty()).then_some(reports)
    }

    /// An idle lane needs nothing: whether it is to be entered is its owner's matter.
    pub(super) fn wake(&mut self, id: LaneId) -> Printed {
        let is_asleep = |state: &StateId| {
            matches!(
                self.content(*state).1,
                Content::Pause { polls: false } | Content::Child { .. }
            )
        };
        let asleep = [id.idle()].into_iter().chain(self.states(id).into_iter().filter(is_asleep));
        let mut arms = vec![(
            asleep.map(|state| (state, self.emitter.any_of(state))).collect(),
            at!(self; Wake::NEVER),
        )];
        arms.extend(self.arms_of(id, Self::wake_of_state));
        let own = self.on_state(arms, Some(at!(self; Wake::POLL)));

        let needs =
            Vec::from_iter(self.plan.machine.lanes[id].needs.iter().map(|need| self.need(need)));
        let (changes, needs) = ((!needs.is_empty()).then(|| code!(mut)), self.apart(needs));
        Printed::new(
            code!(),
            Some(code!(Wake)),
            at!(self; let #changes wake = #own; #needs self.hurry(wake)),
        )
    }

    fn wake_of_state(&mut self, state: StateId) -> Option<TokenStream> {
        let (row, content) = self.content(state);
        let own = match content {
            Content::Action(_) => Some(self.wake_of_action(state)),
            Content::Subtree(subtree) => {
                let (needs, keep) = (
                    self.emitter.subtree_part(&self.emitter.stored(row), "needs"),
                    self.emitter.keep(subtree.keeper),
                );
                let memory = self.variable(subtree.memory);
                let children = subtree.lanes.iter().map(|&lane| self.outlook_in_state(lane));
                Some(self.on_clock(
                        row,
                        at!(self; #needs::<#keep>(subtree, subtree_locals, &#memory, &[#(#children),*])),
                    ))
            }
            Content::Control { lanes, .. } => Some(self.wake_of_control(row, lanes)),
            Content::Lanes(_) | Content::Holder { .. } => None,
            Content::Idle
            | Content::Pause { .. }
            | Content::Suspended(_)
            | Content::Child { .. } => return None,
            Content::Rules { .. } | Content::Afresh | Content::Pending(_) => return None,
        };
        let children = (self.plan.machine.children > 0).then(|| code!(, children));
        let inner = Vec::from_iter(self.inner(state)).into_iter().map(|(lane, field)| {
            let wake = self.name(Routine::Wake(lane));
            at!(self; #field.#wake(locals, memory #children))
        });
        let wakes = Vec::from_iter(own.into_iter().chain(inner));
        Some(if wakes.is_empty() {
            at!(self; Wake::NEVER)
        } else {
            balanced(wakes, &|first, second| at!(self; #first.or(#second)))
        })
    }

    /// For a lane that is lent to a subtree, once their state is opened.
    fn outlook_in_state(&self, lane: LaneId) -> TokenStream {
        let (outlook, field) = (self.emitter.outlook_of_lane(lane), self.field(Field::Lane(lane)));
        if self.plan.machine.lanes[lane].listener.is_some() && self.emitter.has_enum(lane) {
            at!(self; #outlook.while_idle(#field.is_idle()))
        } else {
            outlook
        }
    }

    fn need(&mut self, Need { states, node, wake }: &Need) -> TokenStream {
        let (is_active, row) = (self.is_among(states).code(), number(*node));
        let sooner = self.with_prelude(|printer| {
            let need = match *wake {
                Wake::Poll => at!(printer; Wake::POLL),
                Wake::PollIf(ref test) => {
                    let is_due = printer.test(test).code();
                    at!(printer; if #is_due { Wake::POLL } else { Wake::NEVER })
                }
                Wake::At(timer) => printer.method(timer, "wake", code!()),
                Wake::Computed(expr) => printer.evaluate(expr),
                Wake::Stored(stored) => printer.variable(stored),
                Wake::Watch(watch, ready_at) => {
                    printer.method(watch, "wake", printer.emitter.ready_at(ready_at, false))
                }
                Wake::Subtree(_) | Wake::Child(_) => printer.emitter.listening(wake),
            };
            at!(printer; wake = wake.or(#need);)
        });
        self.frame.opened = None;
        at!(self; if #is_active && self.mark().spares(#row) { #sooner })
    }
}

//! The instructions that are true or false.

use pleach_machine::machine::{Content, Instant, Keeper, LaneId, Quorum, States, Stop, Test};
use proc_macro2::{Ident, TokenStream};
use quote::quote_spanned;

use super::{Printer, Routine};
use crate::emit::emitter::{bound_type, index, number};
use crate::plan::Storage;
use crate::tokens::{first_span, generated_at};

/// More states than this are told from the others by their rows.
const MOST_LISTED: usize = 24;

pub enum Truth {
    Known(bool),
    Code(TokenStream),
    /// It needs parentheses as an operand.
    Loose(TokenStream),
}

impl Truth {
    pub fn code(self) -> TokenStream {
        match self {
            Self::Known(truth) => code!(#truth),
            Self::Code(code) | Self::Loose(code) => code,
        }
    }

    fn operand(self) -> TokenStream {
        if let Self::Loose(code) = self { code!((#code)) } else { self.code() }
    }
}

impl Printer<'_> {
    pub(super) fn test(&mut self, test: &Test) -> Truth {
        self.test_of(test, None)
    }

    /// Within a pass whose `stop` may be known.
    pub(super) fn test_of(&mut self, test: &Test, stop: Option<Stop>) -> Truth {
        Truth::Code(match *test {
            Test::Always(truth) => return Truth::Known(truth),
            Test::Not(ref test) => match self.test_of(test, stop) {
                Truth::Known(truth) => return Truth::Known(!truth),
                truth => {
                    let operand = truth.operand();
                    at!(self; !#operand)
                }
            },
            Test::All(ref tests) => return self.joined(tests, true, stop),
            Test::Any(ref tests) => return self.joined(tests, false, stop),
            Test::Call(function) => self.call(Routine::Function(function), code!()),
            Test::Reported(row, ref test) => {
                let (row, truth) = (self.row(row), self.test(test).code());
                at!(self; t.probe.leave(#row, #truth))
            }

            Test::Condition(expr) => self.evaluate(expr),
            Test::Script(expr) => {
                let found = self.evaluate(expr);
                return Truth::Loose(at!(self; #found == Some(true)));
            }
            Test::Found(role) => self.found(role),
            Test::HasChanged(bindings) => {
                let (ty, slot) =
                    (bound_type(&self.emitter.bindings(bindings.0)), self.variable(bindings));
                let differs = self.users(quote_spanned!(generated_at(first_span(&ty))=> <#ty as __pleach::PartialEq>::ne));
                let before = self.emitter.bound(bindings.0, at!(self; before));
                at!(self; ::core::matches!(&#slot, #before if #differs(before, &bound)))
            }

            Test::IsAmong(ref states) => return self.is_among(states),
            Test::IsIdle(lane) => {
                return self
                    .lane(lane)
                    .map_or(Truth::Known(true), |lane| Truth::Code(at!(self; #lane.is_idle())));
            }
            Test::Holds(lane) => return self.of_holder(lane, at!(self; holds())),
            Test::IsAwaited(lane, row) => {
                let row = number(row);
                return self.of_holder(lane, at!(self; waits_for(#row)));
            }
            Test::AwaitsSuccess => {
                return self.of_holder(self.frame.lane, at!(self; mark().has_succeeded()));
            }
            Test::Starts(state) => self.call(Routine::Start(state), code!()),
            Test::IsSubtreeReady(memory, ref lanes) => {
                return Truth::Loose(self.is_subtree_ready(memory, lanes));
            }
            Test::IsChildReady(position) => {
                let position = index(position);
                return Truth::Loose(
                    at!(self; children.command(#position, Command::IsReady, cx) == FullStatus::Success),
                );
            }
            Test::SubtreeHasEvent(memory, ref lanes) => {
                return Truth::Loose(self.subtree_has_event(memory, lanes));
            }
            Test::ChildHasEvent(position) => {
                let position = index(position);
                return Truth::Loose(
                    at!(self; children.command(#position, Command::Look, cx) == FullStatus::Success),
                );
            }
            Test::Interrupts(ref branch, stop, ticked) => {
                return self.interrupts(branch, stop, ticked);
            }
            Test::MakesWay(stop, chosen) => return self.makes_way(stop, chosen),

            Test::PassIs(pass) => {
                let pass = Ident::new(&format!("{pass:?}"), self.span);
                return Truth::Loose(at!(self; stop.pass == __pleach::Pass::#pass));
            }
            Test::Reaches(row) | Test::Keeps(Keeper::Resumable(row)) => match (stop, number(row)) {
                (Some(stop), _) => return Truth::Known(stop.below < row),
                (None, row) => at!(self; stop.reaches(#row)),
            },
            Test::Keeps(_) if stop.is_some() => return Truth::Known(false),
            Test::Keeps(keeper) => {
                let keep = self.emitter.keep(Some(keeper));
                at!(self; stop.keeps::<#keep>())
            }
            Test::HasPlace(place) => self.method(place, "is_some", code!()),
            Test::IsParked(memory) => {
                let parked = self.parked(memory);
                at!(self; #parked.is_some())
            }
            Test::WasHalted => return Truth::Loose(at!(self; place.place().how == End::Halted)),

            Test::IsSet(flag) => self.variable(flag),
            Test::HasResult(verdict) => self.method(verdict, "is_some", code!()),
            Test::HasSucceeded(verdict) => {
                let is_kept = self.emitter.storage(verdict.0) == Storage::KeptVerdict;
                let (verdict, success) = (
                    self.variable(verdict),
                    if is_kept { code!(__pleach::kept_verdict) } else { code!(Some) },
                );
                return Truth::Loose(at!(self; #verdict == #success(true)));
            }
            Test::IsAtLeast(position, least) => {
                let (position, least) = (self.variable(position), index(least));
                return Truth::Loose(at!(self; #position >= #least));
            }
            Test::IsZero(attempts) => {
                let attempts = self.variable(attempts);
                return Truth::Loose(at!(self; #attempts == 0));
            }
            Test::TakesAnother(attempts) => self.method(attempts, "take_another", code!()),
            Test::IsBelow(rounds, limit) => {
                let (rounds, limit) = (self.variable(rounds), self.number(limit));
                at!(self; __pleach::has_round(#rounds, #limit))
            }
            Test::IsUp(timer, Instant::Noted) => self.method(timer, "has_passed", at!(self; now)),
            Test::IsUp(timer, Instant::Now) => {
                let code = self.own_code();
                self.method(timer, "is_up", at!(self; cx, #code::now))
            }
            Test::Fires(watch, ref is_ready) => {
                let is_ready = self.test(is_ready).code();
                self.method(watch, "fires", is_ready)
            }
            Test::IsTallied(tally, position) => {
                let position = index(position);
                self.method(tally, "has_finished", code!(#position))
            }
            Test::Quorum(tally, question) => {
                let tally = self.variable(tally);
                return Truth::Loose(match question {
                    Quorum::HasSucceeded => at!(self; quorum.verdict(&#tally) == Some(true)),
                    Quorum::HasFailed => at!(self; quorum.verdict(&#tally) == Some(false)),
                    Quorum::IsSkipped => at!(self; quorum.is_skipped()),
                    Quorum::IsComplete => at!(self; quorum.verdict_of_all(&#tally).is_some()),
                    Quorum::HasTooManyFailures => {
                        at!(self; quorum.verdict_of_all(&#tally) == Some(false))
                    }
                });
            }
        })
    }

    /// All of `tests`, or else any.
    fn joined(&mut self, tests: &[Test], is_all: bool, stop: Option<Stop>) -> Truth {
        let mut operands = Vec::new();
        for test in tests {
            match self.test_of(test, stop) {
                Truth::Known(truth) if truth == is_all => {}
                Truth::Known(truth) if operands.is_empty() => return Truth::Known(truth),
                truth => operands.push(truth),
            }
        }
        if operands.len() <= 1 {
            return operands.pop().unwrap_or(Truth::Known(is_all));
        }
        let operator = if is_all { at!(self; &&) } else { at!(self; ||) };
        Truth::Loose(balanced(
            operands.into_iter().map(Truth::operand).collect(),
            &|first, second| code!(#first #operator #second),
        ))
    }

    /// Asks the lane, unless nothing in it can hold.
    fn of_holder(&mut self, lane: LaneId, question: TokenStream) -> Truth {
        match self.can_hold(lane).then(|| self.lane(lane)).flatten() {
            Some(lane) => Truth::Code(at!(self; #lane.#question)),
            None => Truth::Known(false),
        }
    }

    pub(super) fn can_hold(&self, lane: LaneId) -> bool {
        self.plan.machine.lanes[lane].states.iter().any(|state| match &state.content {
            Content::Lanes(lanes) => lanes.iter().any(|&lane| self.can_hold(lane)),
            content => content.is_marked() || matches!(content, Content::Subtree(_)),
        })
    }

    pub(super) fn is_among(&mut self, states: &States) -> Truth {
        if states.is_empty() {
            return Truth::Known(false);
        }
        let this = self.this();
        if states.indices.len() <= MOST_LISTED {
            let patterns = states.iter().map(|state| self.emitter.any_of(state));
            return Truth::Code(at!(self; ::core::matches!(#this, #(#patterns)|*)));
        }
        let rows = || states.iter().map(|state| self.plan.machine.state(state).node);
        let [first, last] = [rows().min(), rows().max()].map(|row| number(row.unwrap_or(0)));
        Truth::Code(at!(self; (#first..=#last).contains(&#this.node())))
    }

    /// An array that says for each whether the lane is in one of its states.
    pub(super) fn each_is_among(&mut self, all: &[States]) -> TokenStream {
        let each = Vec::from_iter(all.iter().map(|states| self.is_among(states).code()));
        at!(self; [#(#each),*])
    }
}

/// Joins many operands in halves, since rustc recurses once for each operator in a row.
pub fn balanced(
    mut operands: Vec<TokenStream>,
    join: &impl Fn(TokenStream, TokenStream) -> TokenStream,
) -> TokenStream {
    if operands.len() <= MOST_LISTED {
        return operands.into_iter().reduce(join).unwrap_or_default();
    }
    let later = operands.split_off(operands.len() / 2);
    let [first, second] = [operands, later].map(|half| balanced(half, join));
    join(code!((#first)), code!((#second)))
}

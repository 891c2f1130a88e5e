//! The instructions that change something.

use std::ops::Range;

use pleach_machine::machine::{
    Bindings, Branch, Content, Instant, Report, Sight, Source, StateId, Step, Usage, VariableId,
};
use pleach_machine::tree::{Outcome, Status};
use proc_macro2::{Ident, TokenStream};

use super::{Printer, Routine};
use crate::emit::emitter::{index, number};
use crate::emit::states::Field;
use crate::plan::Storage;
use crate::syntax::Row;
use crate::tokens::{is_word, spelling};

/// The borrow checker's time is quadratic in the length of a function.
const MOST_STEPS: usize = 48;

/// Whether nothing after these statements is reached, as when a lane without states makes a test certain.
pub(super) fn returns(statements: &TokenStream) -> bool {
    statements.clone().into_iter().any(|token| is_word(&token, "return"))
}

impl Printer<'_> {
    pub(super) fn steps(&mut self, steps: &[Step]) -> TokenStream {
        let mut printed = Vec::new();
        for step in steps {
            if !printed.last().is_some_and(returns) {
                printed.push(self.with_prelude(|printer| printer.step(step)));
            }
        }
        if steps.iter().all(|step| matches!(step, Step::Reset(_))) {
            self.apart(printed)
        } else {
            printed.into_iter().collect()
        }
    }

    /// Statements that do not jump, in closures if they are many.
    pub(super) fn apart(&self, statements: Vec<TokenStream>) -> TokenStream {
        let are_many = statements.len() > 2 * MOST_STEPS;
        statements
            .chunks(MOST_STEPS)
            .map(|some| self.in_closure_if(are_many, code!(#(#some)*)))
            .collect()
    }

    pub(super) fn in_closure_if(&self, is_apart: bool, statements: TokenStream) -> TokenStream {
        if is_apart { at!(self; __pleach::evaluate(|| { #statements });) } else { statements }
    }

    fn step(&mut self, step: &Step) -> TokenStream {
        let value = match *step {
            // No step binds a name that a later one could mistake.
            Step::Nested(ref block) => return self.statements(block),
            Step::Call(function) => self.call(Routine::Function(function), code!()),
            Step::Report(ref report) => self.report(report),
            Step::Perform(expr) => self.evaluate(expr),

            Step::Take(state) | Step::Suspend(state) => return self.take(state),
            Step::Start(state, source) => match self.content(state) {
                (row, &Content::Child { position, .. }) => {
                    let (hand, take) = (self.hand(row, position), self.take(state));
                    return code!(#hand #take);
                }
                _ => self.call(Routine::Start(state), built_by(source)),
            },
            Step::Leave => {
                let Some(this) = self.lane(self.frame.lane) else { return code!() };
                at!(self; #this.leave())
            }
            Step::Descend(state) => self.call(Routine::Descend(state), code!()),
            Step::Abandon(memory) => {
                let (parked, memory) = (self.parked(memory), self.variable(memory));
                at!(self; #parked.abandon(&mut #memory))
            }

            Step::Halt(Branch::Among(ref states), stop) => {
                self.halt(Routine::Halt(stop.by, states.clone()), stop)
            }
            Step::Halt(Branch::Lane(lane) | Branch::Lanes(StateId { lane, .. }), stop) => {
                self.halt(Routine::Stop(lane), stop)
            }
            Step::PassOn(lane) => return self.pass_on(lane, at!(self; stop)),
            Step::PassWithin(lane) => {
                let root = self.row(self.plan.machine.lanes[lane].root);
                return self.pass_on(lane, at!(self; stop.within(#root)));
            }
            Step::Keep { place, node, how } => {
                let (place, node) = (
                    self.variable(place),
                    node.map(number).map_or(at!(self; node), |row| code!(#row)),
                );
                let how = how.map_or(at!(self; how), |how| self.end(how));
                at!(self; __pleach::keep(&mut #place, #node, #how))
            }
            Step::ForgetChild(position) => {
                let position = index(position);
                at!(self; children.command(#position, Command::Forget, cx))
            }

            Step::Reset(variable) => self.reset(variable),
            Step::Store(bindings) => return self.store(bindings),
            Step::StoreParameters(Bindings(variable), source) => {
                self.call(Routine::StoreParameters(variable), built_by(source))
            }
            Step::SetFlag(flag, ref test) => {
                let truth = self.test(test).code();
                self.set(flag, truth)
            }
            Step::SetVerdict(verdict, outcome) => {
                let has_succeeded = outcome == Outcome::Success;
                match self.emitter.storage(verdict.0) {
                    Storage::KeptVerdict => {
                        self.set(verdict, at!(self; __pleach::kept_verdict(#has_succeeded)))
                    }
                    _ => self.set(verdict, at!(self; Some(#has_succeeded))),
                }
            }
            Step::SetPosition(position, to) => {
                let to = index(to);
                self.set(position, code!(#to))
            }
            Step::Advance(count) => self.method(count, "advance", code!()),
            Step::Allow(attempts, count) => {
                let count = self.number(count);
                self.set(attempts, count)
            }
            Step::CountRound(rounds)
                if self.plan.machine.variables[rounds.0].usage == Usage::Round =>
            {
                self.method(rounds, "advance", code!())
            }
            Step::CountRound(rounds) => {
                self.set(rounds, self.method(rounds, "saturating_add", code!(1)))
            }
            Step::StoreLength(stored, ref length) => {
                let length = self.length(length);
                self.set(stored, length)
            }
            Step::StoreWake(stored, expr) => {
                let wake = self.evaluate(expr);
                self.set(stored, wake)
            }
            Step::See(watch, ref sight) => {
                let sight = match sight {
                    Sight::False => code!(False),
                    Sight::WasFalse => code!(WasFalse),
                    Sight::Admitted(is_ready) => {
                        let is_ready = self.test(is_ready).code();
                        at!(self; admitting(#is_ready))
                    }
                };
                self.set(watch, at!(self; __pleach::Watch::#sight))
            }
            Step::NoteTime(_) => {
                let code = self.own_code();
                at!(self; let now = #code::now(cx))
            }
            Step::StartTimer(timer, from, ref length) => {
                let (length, code) = (self.length(length), self.own_code());
                match from {
                    Instant::Now => self.method(timer, "start", at!(self; cx, #code::now, #length)),
                    Instant::Noted => self.set(timer, at!(self; Deadline::after(now, #length))),
                }
            }
            Step::CancelTimer(timer) => self.set(timer, at!(self; Deadline::NEVER)),
            Step::Tally(_, _, Status::Skipped | Status::Running) => at!(self; quorum.skip()),
            Step::Tally(tally, position, status) => {
                let (position, has_succeeded) = (index(position), status == Status::Success);
                self.method(tally, "note", code!(#position, #has_succeeded))
            }
        };
        if value.is_empty() { value } else { at!(self; #value;) }
    }

    fn set(&self, variable: impl Into<VariableId>, value: TokenStream) -> TokenStream {
        let variable = self.variable(variable);
        at!(self; #variable = #value)
    }

    pub(super) fn method(
        &self,
        variable: impl Into<VariableId>,
        name: &str,
        arguments: TokenStream,
    ) -> TokenStream {
        let (variable, name) = (self.variable(variable), Ident::new(name, self.span));
        at!(self; #variable.#name(#arguments))
    }

    /// In a debug build a large value takes stack, which a call gives back.
    fn reset(&self, variable: VariableId) -> TokenStream {
        let place = self.variable(variable);
        let parked = self.parked(variable).into_iter();
        match self.emitter.storage(variable) {
            Storage::Bindings | Storage::Subtree | Storage::Control => {
                at!(self; __pleach::renew(&mut #place) #(; __pleach::renew(&mut #parked))*)
            }
            _ => self.set(variable, self.emitter.initial(self.plan.slot_of[variable])),
        }
    }

    pub(super) fn take(&mut self, state: StateId) -> TokenStream {
        let (this, state) = (self.this(), self.blank(state));
        at!(self; #this.set(|| #state);)
    }

    /// A state as it is taken. What the user's code has built is in the variable of its field's name.
    pub(super) fn blank(&self, state: StateId) -> TokenStream {
        self.emitter.filled(state, |field| match field {
            Field::Run => at!(self; Run::Suspended(__pleach::Suspended::at(place))),
            _ => self.initial_field(field),
        })
    }

    pub(super) fn initial_field(&self, field: Field) -> TokenStream {
        match field {
            Field::Mark | Field::Acting => code!(0),
            Field::SameClock => code!(true),
            Field::Holds | Field::Stale => code!(false),
            Field::Progress => at!(self; __pleach::Progress::START),
            Field::Suspended => at!(self; __pleach::Suspended::at(place)),
            Field::Lane(_) | Field::Subtree(..) => at!(self; __pleach::Lane::idle()),
            Field::Run | Field::Action | Field::SubtreeLocals | Field::Control | Field::Bound => {
                self.field(field)
            }
        }
    }

    pub(super) fn report(&mut self, report: &Report) -> TokenStream {
        let (method, arguments) = match *report {
            Report::Entered(row) => ("enter", vec![self.at_row(row)]),
            Report::Returned(row, status) => ("leave", vec![self.at_row(row), self.status(status)]),
            Report::StillRunning(lane) => {
                return self
                    .lane(lane)
                    .map(|lane| at!(self; #lane.report(t.probe)))
                    .unwrap_or_default();
            }
            Report::TimedOut(row) => ("timed_out", vec![self.at_row(row)]),
            Report::Lapsed(row) => ("lapsed", vec![self.at_row(row)]),
            Report::Decided { node, child, status } => {
                let status = Ident::new(&format!("{status:?}"), self.span);
                ("decided", vec![self.at_row(node), self.at_row(child), code!(#status)])
            }
        };
        let method = Ident::new(method, self.span);
        at!(self; t.probe.#method(#(#arguments),*))
    }

    fn at_row(&self, row: Row) -> TokenStream {
        let row = self.row(row);
        code!(#row)
    }

    pub(super) fn rows(&self, rows: &Range<Row>) -> TokenStream {
        let (start, end) = (number(rows.start), number(rows.end));
        at!(self; #start..#end)
    }

    /// Moves `bound` into its slot.
    pub(super) fn store(&self, Bindings(variable): Bindings) -> TokenStream {
        let (told, store) = (
            self.tell_bound(variable, at!(self; bound)),
            self.set(variable, self.emitter.bound(variable, at!(self; bound))),
        );
        at!(self; #told #store;)
    }

    /// Each tick begins with these, so that its reports need none from before it.
    pub(super) fn tell_values(&self) -> TokenStream {
        let parameters = self.plan.header.parameters.iter().map(|parameter| {
            let (star, value) = (parameter.is_ref.then(|| code!(*)), self.parameter(parameter));
            self.tell(0, &parameter.name, code!(#star #value))
        });
        let bound =
            self.plan.machine.variables.iter().filter(|(_, it)| it.usage.is_bindings()).map(
                |(id, _)| {
                    let (pattern, slot, told) = (
                        self.emitter.bound(id, at!(self; bound)),
                        self.variable(id),
                        self.tell_bound(id, at!(self; (*bound))),
                    );
                    at!(self; if let #pattern = &#slot { #told })
                },
            );
        let told = self.apart(parameters.chain(bound).collect());
        if told.is_empty() { told } else { at!(self; if t.probe.is_observed() { #told }) }
    }

    fn tell_bound(&self, id: VariableId, bound: TokenStream) -> TokenStream {
        let (variable, names) = (&self.plan.machine.variables[id], self.emitter.bindings(id));
        // Parameters belong to the subtree's root.
        let row = variable.node() + Row::from(variable.usage == Usage::Parameters);
        let tell = |(position, typed): (usize, &crate::syntax::Typed)| {
            let field = (names.len() > 1).then(|| index(position)).into_iter();
            self.tell(row, &typed.name, code!(#bound #(.#field)*))
        };
        names.iter().enumerate().map(tell).collect()
    }

    /// Says nothing of a type that cannot be printed.
    fn tell(&self, row: Row, name: &Ident, value: TokenStream) -> TokenStream {
        let (row, name) = (self.row(row), spelling(name));
        at!(self; __pleach::Printed::new(&#value).tell(t.probe, #row, #name);)
    }
}

fn built_by(source: Source) -> TokenStream {
    if source == Source::Arm { code!(built) } else { code!() }
}

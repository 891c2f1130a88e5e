//! Blocks, and the instructions that decide where control goes.

use std::collections::BTreeMap;

use pleach_machine::machine::{
    Block, Case, Content, End, Exit, Number, Reply, Report, Restore, StateId, States, Step,
};
use pleach_machine::tree::{Expr, Op, Status};
use proc_macro2::TokenStream;

use super::steps::returns;
use super::truths::Truth;
use super::{Printer, Routine};
use crate::emit::emitter::{index, number};
use crate::emit::enums::{EnumId, PAGE, fields};
use crate::emit::user_code::chosen_arm;

#[derive(Clone, Copy, PartialEq)]
pub enum Position {
    /// Its value is the function's.
    Tail,
    Inner,
}

/// The states of an arm of a `match` on the lane, each with its pattern, and the arm's code.
pub type Arm = (Vec<(StateId, TokenStream)>, TokenStream);

impl Printer<'_> {
    /// Without braces.
    pub(super) fn block(&mut self, block: &Block, position: Position) -> TokenStream {
        let (steps, last) = match (&block.steps[..], &block.exit) {
            // A report gives its status back.
            (
                [steps @ .., Step::Report(report @ Report::Returned(_, told))],
                Exit::Return(Reply::Status(status)),
            ) if told == status => (steps, Some(report)),
            (steps, _) => (steps, None),
        };
        let mut code = self.steps(steps);
        if returns(&code) {
            return code;
        }
        code.extend(self.with_prelude(|printer| match last {
            Some(report) => {
                let report = printer.report(report);
                printer.give(report, position)
            }
            None => printer.exit(&block.exit, position),
        }));
        code
    }

    /// A block that other statements may follow.
    pub(super) fn statements(&mut self, block: &Block) -> TokenStream {
        let code = self.block(block, Position::Inner);
        let is_open = matches!(
            block.exit,
            Exit::Return(_) | Exit::Jump(_) | Exit::JumpWith(..) | Exit::Act { .. }
        );
        if is_open { at!(self; #code;) } else { code }
    }

    /// A block that stands within braces of its own. What it binds is gone after it.
    pub(super) fn branch(&mut self, block: &Block, position: Position) -> TokenStream {
        let opened = self.frame.opened;
        let code = self.block(block, position);
        self.frame.opened = opened.filter(|_| self.frame.opened == opened || jumps(block));
        code
    }

    fn arm(&mut self, block: &Block, position: Position) -> TokenStream {
        let code = self.branch(block, position);
        self.braced(code)
    }

    /// With braces, if it needs them.
    pub(super) fn braced(&self, code: TokenStream) -> TokenStream {
        let has_statements =
            code.clone().into_iter().any(|token| crate::tokens::is_punct(&token, ';'));
        if has_statements || code.is_empty() || starts_with_block(&code) {
            at!(self; { #code })
        } else {
            code
        }
    }

    fn give(&self, value: TokenStream, position: Position) -> TokenStream {
        if position == Position::Tail { value } else { at!(self; return #value) }
    }

    fn exit(&mut self, exit: &Exit, position: Position) -> TokenStream {
        let value = match *exit {
            Exit::Next => return code!(),
            Exit::If(ref test, ref blocks) => {
                return match self.test(test) {
                    Truth::Known(truth) if position == Position::Inner => {
                        self.statements(&blocks[usize::from(!truth)])
                    }
                    Truth::Known(truth) => self.block(&blocks[usize::from(!truth)], position),
                    truth => self.conditional(truth.code(), blocks, position),
                };
            }
            Exit::Poll(ref poll, row, ref blocks) => {
                let status = self.poll(poll, row);
                return self.by_status(status, blocks, position);
            }
            Exit::Select(ref choice, ref blocks) => {
                let chosen = self.choice(choice);
                let patterns = (1..blocks.len())
                    .map(|next| index(next - 1))
                    .map(|it| code!(#it))
                    .chain([code!(_)]);
                let arms = Vec::from_iter(blocks.iter().map(|block| self.arm(block, position)));
                return at!(self; match #chosen { #(#patterns => #arms,)* });
            }
            Exit::Resume(ref cases) if !cases.is_empty() => return self.resume(cases, position),
            Exit::Find(expr, ref blocks) => {
                let (name, found) = (self.found(expr.role), self.evaluate(expr));
                return self.conditional(at!(self; let Some(#name) = #found), blocks, position);
            }
            Exit::Arms(expr, ref running, ref blocks) => {
                return self.arms(expr, running.as_deref(), blocks, position);
            }
            Exit::Quorum(tally, thresholds, ref blocks) => {
                return self.quorum(tally.0, thresholds, blocks, position);
            }
            Exit::Restore(ref restore) => return self.restore(restore),
            Exit::Rule(call, ref blocks) => {
                let (ruling, offset) = (self.call_rule(call), number(call.offset));
                let [yes, no] = blocks.each_ref().map(|block| self.arm(block, position));
                let acted = self.give(at!(self; ruling.below(#offset)), position);
                return at!(self; match #ruling { Ruling::True => #yes, Ruling::False => #no, ruling => #acted });
            }

            Exit::Resume(_) => at!(self; Lost::LOST),
            Exit::Return(reply) => self.reply(reply),
            Exit::Jump(function) => {
                let takes_stop = self.plan.machine.functions[function].output
                    == pleach_machine::machine::Output::Ending;
                self.call_with(
                    Routine::Function(function),
                    at!(self; t),
                    if takes_stop { at!(self; stop) } else { code!() },
                )
            }
            Exit::JumpWith(function, argument) => {
                let argument = number(argument);
                self.call_with(Routine::Function(function), at!(self; t), code!(#argument))
            }
            Exit::Act { work, offset } => {
                let (status, offset) = (self.evaluate(work), number(offset));
                at!(self; Ruling::acted(#status, #offset))
            }
        };
        self.give(value, position)
    }

    fn reply(&mut self, reply: Reply) -> TokenStream {
        match reply {
            Reply::Status(status) => self.status(status),
            Reply::Truth(true) if self.frame.returns_ruling => at!(self; Ruling::True),
            Reply::Truth(false) if self.frame.returns_ruling => at!(self; Ruling::False),
            Reply::Truth(truth) => at!(self; #truth),
            Reply::Position(position) => {
                let position = index(position);
                code!(#position)
            }
            Reply::Ends(how) => {
                let how = self.end(how);
                at!(self; Some(#how))
            }
            // A node that always holds is owed no tick beyond those that it asks for.
            Reply::Holds(state) => {
                self.open(state);
                at!(self; stop.with(__pleach::Pass::Wind).mark(mark, None))
            }
        }
    }

    pub(super) fn status(&self, status: Status) -> TokenStream {
        let name = proc_macro2::Ident::new(&format!("{status:?}"), self.span);
        if self.plan.machine.skips { at!(self; FullStatus::#name) } else { code!(#name) }
    }

    pub(super) fn end(&self, how: End) -> TokenStream {
        let name = proc_macro2::Ident::new(&format!("{how:?}"), self.span);
        at!(self; End::#name)
    }

    fn conditional(
        &mut self,
        condition: TokenStream,
        [yes, no]: &[Block; 2],
        position: Position,
    ) -> TokenStream {
        let (yes, no) = (self.branch(yes, position), self.branch(no, position));
        if no.is_empty() {
            at!(self; if #condition { #yes })
        } else {
            at!(self; if #condition { #yes } else { #no })
        }
    }

    fn by_status(
        &mut self,
        status: TokenStream,
        blocks: &[Block; 4],
        position: Position,
    ) -> TokenStream {
        let statuses = [Status::Running, Status::Success, Status::Failure, Status::Skipped];
        let statuses = &statuses[..3 + usize::from(self.plan.machine.skips)];
        let block = |status: Status| &blocks[status as usize];
        let is_returned = |status: Status| {
            *block(status) == Block { steps: Vec::new(), exit: Exit::Return(Reply::Status(status)) }
        };
        if statuses.iter().all(|&it| is_returned(it)) {
            return self.give(status, position);
        }
        if statuses.iter().all(|&it| block(it).is_empty()) {
            return at!(self; #status;);
        }
        let mut arms = TokenStream::new();
        for (at, &first) in statuses.iter().enumerate() {
            if statuses[..at].iter().all(|&earlier| block(earlier) != block(first)) {
                let patterns = Vec::from_iter(
                    statuses
                        .iter()
                        .filter(|&&it| block(it) == block(first))
                        .map(|&it| self.status(it)),
                );
                let code = self.arm(block(first), position);
                arms.extend(at!(self; #(#patterns)|* => #code,));
            }
        }
        at!(self; match #status { #arms })
    }

    /// The widest case is written `_`, so that nested matches do not list a state once for each level.
    fn resume(&mut self, cases: &[Case], position: Position) -> TokenStream {
        let widest =
            (0..cases.len()).max_by_key(|&case| cases[case].states.indices.len()).unwrap_or(0);
        let listed: usize = cases.iter().map(|case| case.states.indices.len()).sum::<usize>()
            - cases[widest].states.indices.len();
        // The arms of so large a `match` are spread over closures.
        let inner = if listed > 4 * PAGE { Position::Tail } else { position };
        self.this();
        let others = cases.iter().enumerate().filter(|(case, _)| *case != widest);
        let arms = others
            .map(|(_, case)| (self.patterns(&case.states), self.arm(&case.resume, inner)))
            .collect();
        let otherwise = self.arm(&cases[widest].resume, inner);
        let code = self.on_state(arms, Some(otherwise));
        if inner == position { code } else { self.give(code, position) }
    }

    pub(super) fn patterns(&self, states: &States) -> Vec<(StateId, TokenStream)> {
        states.iter().map(|state| (state, self.emitter.any_of(state))).collect()
    }

    /// The borrow checker's time is quadratic in the length of a function, so each page of a large
    /// `match` gets a closure.
    pub(super) fn on_state(&self, arms: Vec<Arm>, otherwise: Option<TokenStream>) -> TokenStream {
        let is_large = arms.iter().map(|(states, _)| states.len()).sum::<usize>() > 4 * PAGE;
        let mut pages = BTreeMap::<Option<usize>, TokenStream>::new();
        let page_of = |(state, _): &(StateId, _)| self.emitter.page_of(*state).filter(|_| is_large);
        for (states, code) in &arms {
            for states in states.chunk_by(|a, b| page_of(a) == page_of(b)) {
                let patterns = states.iter().map(|(_, pattern)| pattern);
                pages
                    .entry(page_of(&states[0]))
                    .or_default()
                    .extend(at!(self; #(#patterns)|* => #code,));
            }
        }
        let otherwise = otherwise.map(|code| at!(self; _ => #code,));
        let pages = pages.into_iter().map(|(page, arms)| match page.map(|page| self.emitter.page(EnumId::Lane(self.frame.lane), page).0) {
            Some(page) => at!(self; Self::#page(_) => __pleach::evaluate(|| match self { #arms #otherwise }),),
            None => arms,
        });
        at!(self; match self { #(#pages)* #otherwise })
    }

    fn arms(
        &mut self,
        expr: Expr,
        running: Option<&[States]>,
        blocks: &[Block],
        position: Position,
    ) -> TokenStream {
        let ((tree, row), running) =
            (self.plan.origin(expr.node), running.map(|running| self.each_is_among(running)));
        let (Op::Match { arms, .. }, chosen) =
            (tree.tree.op(row), self.evaluate_with(expr, running.unwrap_or_default()))
        else {
            return code!();
        };
        let arms = Vec::from_iter(arms.iter().zip(blocks).enumerate().map(|(at, (arm, block))| {
            let held = fields(
                arm.binds.then(|| code!(bound)).into_iter().chain(arm.builds.then(|| code!(built))),
            );
            let (variant, code) =
                (chosen_arm(&tree.syntax.header, row, at), self.arm(block, position));
            at!(self; #variant #held => #code,)
        }));
        at!(self; match #chosen { #(#arms)* })
    }

    fn quorum(
        &mut self,
        tally: pleach_machine::machine::VariableId,
        thresholds: [Number; 2],
        blocks: &[Block; 2],
        position: Position,
    ) -> TokenStream {
        let (row, thresholds) =
            (self.plan.machine.variables[tally].node(), thresholds.map(|it| self.number(it)));
        let children = index(self.plan.inlined.tree.children(row).count());
        let quorum =
            self.checked(row, at!(self; __pleach::xml::Quorum::new(#children, #(#thresholds),*)));
        self.conditional(at!(self; let Some(mut quorum) = #quorum), blocks, position)
    }

    fn restore(
        &mut self,
        Restore { place, top, pending, restarts, states }: &Restore,
    ) -> TokenStream {
        let (place, top) = (self.variable(*place), self.row(*top));
        if states.is_empty() && pending.is_none() {
            return at!(self; #place = None;);
        }
        let pending = pending.map(|state| self.take(state)).into_iter();
        let restarts = Vec::from_iter(restarts.iter().map(|(rows, steps)| {
            let (rows, steps) = (self.rows(rows), self.steps(steps));
            at!(self; if (#rows).contains(&node) { #steps })
        }));
        // Most states are plain values, which need no code of their own.
        let (mut values, mut others) = (Vec::new(), Vec::new());
        for (row, block) in states {
            match (&block.steps[..], &block.exit) {
                (&[Step::Take(state) | Step::Suspend(state)], Exit::Next)
                    if self.plan.machine.state(state).content != Content::Idle =>
                {
                    values.push((*row, self.blank(state)));
                }
                _ => others.push((*row, self.arm(block, Position::Inner))),
            }
        }
        let (restarts, mut body) = (self.apart(restarts), TokenStream::new());
        for page in others.chunks(PAGE) {
            let (rows, arms) = (page.iter().map(|it| number(it.0)), page.iter().map(|it| &it.1));
            body.extend(self.in_closure_if(
                others.len() > PAGE,
                at!(self; match node { #(#rows => #arms,)* _ => {} }),
            ));
        }
        for page in values.chunks(PAGE) {
            let (rows, arms) = (page.iter().map(|it| number(it.0)), page.iter().map(|it| &it.1));
            body.extend(self.in_closure_if(
                values.len() > PAGE,
                at!(self; *self = match node { #(#rows => #arms,)* _ => return };),
            ));
        }
        at! {self;
            let Some(place) = #place.take() else { return };
            #(if place.place() == __pleach::Place::PENDING { #pending return; })*
            let node = place.place().node;
            t.probe.enter_path(#top, node);
            #restarts
            #body
        }
    }
}

/// Whether control never goes on after the block.
fn jumps(block: &Block) -> bool {
    match &block.exit {
        Exit::Next | Exit::Restore(_) => false,
        Exit::Return(_)
        | Exit::Jump(_)
        | Exit::JumpWith(..)
        | Exit::Resume(_)
        | Exit::Act { .. } => true,
        Exit::If(_, blocks)
        | Exit::Find(_, blocks)
        | Exit::Rule(_, blocks)
        | Exit::Quorum(_, _, blocks) => blocks.iter().all(jumps),
        Exit::Poll(_, _, blocks) => blocks.iter().all(jumps),
        Exit::Select(_, blocks) | Exit::Arms(_, _, blocks) => blocks.iter().all(jumps),
    }
}

fn starts_with_block(code: &TokenStream) -> bool {
    let first = code.clone().into_iter().next();
    first.is_some_and(|first| {
        ["if", "match"].iter().any(|word| crate::tokens::is_word(&first, word))
            || matches!(first, proc_macro2::TokenTree::Group(_))
    })
}

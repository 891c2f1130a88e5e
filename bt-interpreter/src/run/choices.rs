//! What gives a position or a number.

use pleach_machine::machine::{Choice, Number};
use pleach_machine::tree::{Expr, Role};
use pleach_runtime::private::{Probe, pick_best, pick_weighted};

use super::{Frame, Returned, Run};
use crate::Host;

impl Frame {
    #[inline]
    pub(super) fn found(&mut self, role: Role) -> &mut i64 {
        &mut self.found[usize::from(role == Role::Failures)]
    }
}

impl<H: Host> Run<'_, H> {
    #[inline]
    pub(super) fn number(&mut self, number: Number, frame: &mut Frame) -> i64 {
        match number {
            Number::Literal(number) => number,
            Number::Computed(expr) => self.host.count(expr, self.cx).into(),
            Number::Found(role) => *frame.found(role),
            Number::Argument => frame.argument.into(),
        }
    }

    /// Scores and weights are each evaluated once, into the words after the state.
    #[inline(never)]
    pub(super) fn choose(
        &mut self,
        choice: &Choice,
        frame: &mut Frame,
        probe: impl Probe,
    ) -> usize {
        let size = self.state.program.size();
        match *choice {
            Choice::Stored(position) => self.state.get::<u32>(position) as usize,
            Choice::Taken(position) => {
                std::mem::take(&mut self.state.variable_mut(position.0)[0]) as usize
            }
            Choice::Found => *frame.found(Role::Case) as usize,
            Choice::Call(function) => {
                let Returned::Position(it) = self.call(function, probe) else { return usize::MAX };
                it as usize
            }
            Choice::Best { node, ref running, ref able, has_margin } => {
                let mut score = |role| self.host.score(Expr { node, role }, self.cx);
                for (position, word) in (0..).zip(&mut self.state.words[size..][..running.len()]) {
                    *word = score(Role::Score(position)).to_bits();
                }
                let margin = if has_margin { score(Role::Margin) } else { 0.0 };
                let words = size..size + running.len();
                let score = |&bits: &u32| f32::from_bits(bits);
                probe.scored(node, self.state.words[words.clone()].iter().map(score));
                for (word, is_able) in words.clone().zip(able) {
                    if !self.test(is_able, frame, probe) {
                        self.state.words[word] = 0;
                    }
                }
                let scores = self.state.words[words].iter().map(score);
                pick_best(scores, running.iter().map(|states| self.state.is_among(states)), margin)
            }
            Choice::Draw { node, ref weights } => {
                for (position, &weight) in weights.iter().enumerate() {
                    let expr = Expr { node, role: Role::Weight(position as u16) };
                    let is_computed = matches!(weight, Number::Computed(_));
                    let written = (!is_computed).then(|| self.number(weight, frame) as u32);
                    self.state.words[size + position] = self.host.weight(expr, written, self.cx);
                }
                let weights = self.state.words[size..][..weights.len()].iter().copied();
                pick_weighted(weights, || self.host.draw(self.cx))
            }
        }
    }
}

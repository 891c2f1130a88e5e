//! Adding functions to the machine. Nodes add them freely, since `splice` removes the trivial ones.

use super::Lowerer;
use super::blocks::block;
use super::site::Site;
use crate::machine::{Block, Function, FunctionId, Inlining, LaneId, Output, Step, Test};

/// rustc's borrow checker takes time that is quadratic in the length of a function.
const MOST_STEPS: usize = 48;

impl Lowerer<'_> {
    /// A function that control jumps to and does not come back from. [`define`](Self::define) gives its body.
    pub fn declare(&mut self, site: &Site<'_>, verb: &'static str) -> FunctionId {
        self.label(site, verb, Block::default())
    }

    pub fn define(&mut self, function: FunctionId, body: impl Into<Block>) {
        self.machine.functions[function].body = body.into();
    }

    /// [`declare`](Self::declare) and [`define`](Self::define) at once.
    pub fn label(&mut self, site: &Site<'_>, verb: &'static str, body: Block) -> FunctionId {
        let function = self.function(site, verb, site.output, body);
        self.inline(function, Inlining::Splice)
    }

    /// A function that returns to its caller. What a debug build gives it of the stack is then free
    /// again, so the user's values, which may be large, are handled in these.
    pub fn function(
        &mut self,
        site: &Site<'_>,
        verb: &'static str,
        output: Output,
        body: Block,
    ) -> FunctionId {
        let (node, lane, inlining) = (site.row, site.lane, Inlining::Hint);
        self.machine.functions.push(Function {
            node,
            verb,
            lane,
            output,
            has_argument: false,
            needs_state: true,
            inlining,
            body,
        })
    }

    /// The same, with a body that reads its argument.
    pub fn function_of_number(
        &mut self,
        site: &Site<'_>,
        verb: &'static str,
        output: Output,
        body: Block,
    ) -> FunctionId {
        let function = self.function(site, verb, output, body);
        self.machine.functions[function].has_argument = true;
        function
    }

    /// A test that any lane can make, since its `body` reads no state.
    pub fn stateless_test(&mut self, site: &Site<'_>, verb: &'static str, body: Block) -> Test {
        let id = self.function(site, verb, Output::Truth, body);
        let function = &mut self.machine.functions[id];
        (function.lane, function.needs_state) = (LaneId::ROOT, false);
        Test::Call(id)
    }

    pub fn inline(&mut self, function: FunctionId, inlining: Inlining) -> FunctionId {
        self.machine.functions[function].inlining = inlining;
        function
    }

    /// `steps` and then `last`, over as many functions as their number calls for.
    pub fn in_turn(&mut self, site: &Site<'_>, mut steps: Vec<Step>, mut last: Block) -> Block {
        while steps.len() > 2 * MOST_STEPS {
            let later = steps.split_off(steps.len() - MOST_STEPS);
            let part = self.label(site, "go_on", block![later => last]);
            last = self.inline(part, Inlining::Never).into();
        }
        block![steps => last]
    }
}

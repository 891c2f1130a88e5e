//! The nodes of `logic!`. A rule is emitted once, and called wherever it is used.

use proc_macro2::TokenStream;

use super::Emitter;
use super::names::numbered;
use crate::machine::Id;

impl Emitter<'_> {
    pub(super) fn logic(&self, id: Id) -> TokenStream {
        let (point, idle, call) =
            (self.point(id, code!(decision)), self.idle(id), self.call_rule(id, 0));
        self.enter(
            id,
            code! {
                let before = match __pleach::replace(state, #idle) {
                    #point => __pleach::Some(decision),
                    _ => __pleach::None,
                };
                #call
                let #point = *state else {
                    return __pleach::Decision::none(before, status, probe);
                };
                let status = decision.conclude(before, probe);
                if status != __pleach::Status::Running {
                    *state = #idle;
                }
                status
            },
        )
    }

    pub(super) fn rule(&self, id: Id, rule: usize) -> TokenStream {
        let call = self.call_rule(id, rule);
        let branch = self.branch(id, code!(status), code!(status), |_| code!());
        self.enter(id, code!(#call #branch))
    }

    pub(super) fn decide(&self, id: Id) -> TokenStream {
        let (act, offset) = (numbered("act", id), self.offset(id));
        let point = self.point(0, code!(__pleach::Decision::new(#offset, self.#act(cx))));
        self.enter(id, code!(*state = #point; __pleach::Status::Running))
    }

    /// Leaves the rule's result in `status`.
    fn call_rule(&self, id: Id, rule: usize) -> TokenStream {
        let (row, body) = (self.row(id), self.go_to(self.machine.rules[rule]));
        let (point, offset) = (self.point(0, code!(decision)), self.offset(id));
        code! {
            let place = probe.descend(#row);
            let status = { #body };
            probe.ascend(place);
            if let (__pleach::Status::Running, #point) = (status, &mut *state) {
                decision.nest(#offset);
            }
        }
    }

    /// The id of a node within its rule.
    fn offset(&self, id: Id) -> TokenStream {
        let (row, root) = (self.row(id), id - usize::from(self.machine[id].row));
        let shape = self.rule_shape(root);
        if root == 0 { code!(0) } else { code!(const { __pleach::offset(&#shape, #row) }) }
    }
}

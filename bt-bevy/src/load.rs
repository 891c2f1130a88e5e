use pleach::xml::load::Borrows;

use crate::{Agent, Scope};

/// So `Registry::<Agent<'static>>::borrowing()` loads missions for agents.
impl<D: Scope> Borrows for Agent<'static, D> {
    type For<'a> = Agent<'a, D>;
}

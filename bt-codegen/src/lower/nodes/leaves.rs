//! `if`, `do`, `Running` and `Yield`.

use crate::lower::builder::Builder;
use crate::lower::dispatch::{Case, by_status};
use crate::lower::lane::Conduct;
use crate::lower::lane_functions::{leave, take_state};
use crate::lower::site::{Lowered, Site};
use crate::plan::{Access, Block, Body, Source, Type, Value, VariantId};
use crate::syntax::Expr;

/// Stops the tick in a state that stores nothing.
pub fn suspend(site: &Site<'_>, variant: VariantId) -> Block {
    site.running().after([take_state(variant, Vec::new())])
}

impl Builder<'_> {
    pub(super) fn condition(&mut self, site: &Site<'_>, condition: &Expr) -> Lowered {
        Lowered::instant(site.succeed_if(self.read(site, "check", "bool", condition)))
    }

    pub(super) fn work(&mut self, site: &Site<'_>, work: &Expr) -> Lowered {
        let status = self.status_of(site, Source::Expr(work.clone()));
        let variant = self.pause(site, Conduct::PLAIN);
        let body = by_status(status, suspend(site, variant), site.succeed(), site.fail());
        let act = self.place(site, "do", body);
        Lowered::new(act.into(), vec![Case::new(variant, Block::from(act).after([leave()]))])
    }

    pub(super) fn status_of(&mut self, site: &Site<'_>, source: Source) -> Value {
        let act = self.expression(
            site,
            "act",
            Access::Mutable,
            Type::named("Status"),
            Body::Status(source),
        );
        Value::User(act, vec![Value::Probe])
    }

    pub(super) fn running(&mut self, site: &Site<'_>) -> Lowered {
        let variant = self.pause(site, Conduct::waking(Value::Runtime("Wake::NEVER")));
        Lowered::new(suspend(site, variant), vec![Case::new(variant, site.running())])
    }

    pub(super) fn yielding(&mut self, site: &Site<'_>) -> Lowered {
        let variant = self.variant(site, "", Vec::new());
        let resume = Case::new(variant, site.succeed().after([leave()]));
        self.restarting(site, Lowered::new(suspend(site, variant), vec![resume]))
    }
}

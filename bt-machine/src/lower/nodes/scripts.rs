//! The scripts around a node from XML: its attributes, and `Precondition`.

use crate::lower::Lowerer;
use crate::lower::blocks::{NEXT, block, branch, find, when};
use crate::lower::site::{Lowered, Site};
use crate::machine::{Block, Case, FunctionId, Number, Report, Step, Stop, Test, Wake};
use crate::tree::{Expr, Hook, Role, Setting, Status};

/// Asks the keys a question.
pub fn ask(
    question: Expr,
    yes: impl Into<Block>,
    no: impl Into<Block>,
    faulty: impl Into<Block>,
) -> Block {
    find(question, branch(Test::Found(question.role), yes, no), faulty)
}

/// Goes on with `then`, which is given the value of a port.
pub fn with_number(
    site: &Site<'_>,
    role: Role,
    port: Setting<i32>,
    faulty: Block,
    then: impl FnOnce(Number) -> Block,
) -> Block {
    match port {
        Setting::Fixed(number) => then(Number::Literal(number.into())),
        Setting::Key => find(site.expr(role), then(Number::Found(role)), faulty),
    }
}

impl<'t> Lowerer<'t> {
    pub(super) fn scripted(&mut self, site: &Site<'t>, hooks: &[Hook]) -> Lowered {
        let script = |hook| hooks.contains(&hook).then(|| site.expr(Role::Hook(hook)));
        let mut child = site.child().interruptible(script(Hook::While).is_some());
        let ends = [
            (Status::Success, Hook::OnSuccess, "on_success"),
            (Status::Failure, Hook::OnFailure, "on_failure"),
        ];
        let [succeeded, failed] = ends.map(|(status, own, verb)| {
            let scripts = [own, Hook::Post].into_iter().filter_map(script);
            let run =
                Vec::from_iter(scripts.map(|script| when(!Test::Script(script), site.fail())));
            let has_scripts = !run.is_empty();
            let end = self.label(site, verb, block![run => site.finish(status)]);
            if has_scripts {
                child = child.clone().on(status, end);
            }
            end
        });
        let child = self.node(&child);
        if let Some(script) = script(Hook::OnHalted) {
            self.hook(site, site.rows(), Test::Reaches(site.row + 1), vec![Step::Perform(script)]);
        }

        let check = |&hook: &Hook| {
            let (yes, no): (Block, Block) = match hook {
                Hook::FailureIf => (failed.into(), NEXT.into()),
                Hook::SuccessIf => (succeeded.into(), NEXT.into()),
                Hook::SkipIf => (site.finish(Status::Skipped), NEXT.into()),
                Hook::While | Hook::OnlyIf => (NEXT.into(), site.finish(Status::Skipped)),
                Hook::OnStart => (NEXT.into(), failed.into()),
                Hook::OnHalted | Hook::OnSuccess | Hook::OnFailure | Hook::Post => return None,
            };
            Some(ask(site.expr(Role::Hook(hook)), yes, no, failed))
        };
        let checks = Vec::from_iter(hooks.iter().filter_map(check));
        let cases = match script(Hook::While) {
            Some(condition) => self.watch_while(site, condition, &child, failed),
            None => child.cases,
        };
        Lowered::new(block![checks => child.enter], cases)
    }

    /// `_while`. The mark's result tells a skip from a script that has failed.
    fn watch_while(
        &mut self,
        site: &Site<'_>,
        condition: Expr,
        child: &Lowered,
        failed: FunctionId,
    ) -> Vec<Case> {
        let ends = [("skip", true, site.finish(Status::Skipped)), ("abort", false, failed.into())];
        let [skip, abort] = ends.map(|(verb, has_succeeded, then)| {
            let body = self.abort(site, Stop { has_succeeded, ..site.stop() }, then);
            self.label(site, verb, body)
        });
        let resume = block![
            when(site.is_waiting(), branch(Test::AwaitsSuccess, skip, abort))
            => ask(condition, child.resume(), block![Report::Lapsed(site.row) => skip], abort)
        ];
        self.need(site, &child.states, Wake::Poll);
        Case::all(&child.states, self.label(site, "resume", resume))
    }

    pub(super) fn precondition(&mut self, site: &Site<'t>, otherwise: Status) -> Lowered {
        let check = self.declare(site, "check");
        let (pause, paused) =
            (otherwise == Status::Running).then(|| self.next_tick(site, check)).unzip();
        let mut child = self.node(&site.child());
        self.define(
            check,
            ask(
                site.expr(Role::Condition),
                child.enter,
                pause.unwrap_or_else(|| site.finish(otherwise)),
                site.fail(),
            ),
        );
        child.cases.extend(paused);
        Lowered::new(check, child.cases)
    }
}

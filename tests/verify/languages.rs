//! Models of `logic!`, of generic trees, and of subtrees that are handed children.

use pleach::bounds::{Subtree, SubtreeFor};
use pleach::verify::Rule;
use pleach::{Status, logic, tree};

use crate::robot::{Mystery, Robot, Work, sentence};

struct Npc;

impl Npc {
    fn is_thirsty(&self) -> bool {
        unreachable!()
    }

    fn has_water(&self) -> bool {
        unreachable!()
    }

    fn drink(&mut self) {}

    fn search(&mut self) {}

    fn rest(&mut self) {}
}

logic! {
    #[cfg_attr(test, derive(Model))]
    tree Survivor(npc: &mut Npc) {
        Default = "Thirst | [Rest]";
        Thirst = IsThirsty & HasWater & [Drink] | IsThirsty & [Search];
    }
}

#[test]
fn a_word_stands_for_all_its_uses() {
    let model = Survivor::model();
    model
        .assert(Rule::only_while("[Drink]", "HasWater"))
        .assert(Rule::only_while("[Search]", "IsThirsty"));
    model.assert(Rule::never_together("Thirst", "[Rest]")).assert(Rule::can_finish());
    assert!(sentence(&model, Rule::only_while("[Search]", "HasWater")).starts_with("tick 1"));

    let mut run = model.rehearse();
    run.script("HasWater", [false]).script("[Search]", [Status::Running]).tick();
    assert!(run.is_running("[Search]"));
    run.script("IsThirsty", [false]).tick();
    assert_eq!((run.halted(), run.status("[Rest]")), (vec!["[Search]"], Some(Status::Success)));
}

mod elsewhere {
    use super::{Mystery, Robot, Work, tree};

    tree! {
        #[derive(Model)]
        pub tree Patrol<'r, T: Copy + Into<u32>>(r: &mut Robot, route: &'r [T]) {
            For(point: T in route.iter().copied()) {
                Sequence { "clear?": if point.into() > r.count, "go": run Work with r.count }
            }
        }

        #[derive(Model)]
        pub tree Carefully(r: &mut Robot) {
            Sequence { "safe?": if r.ok, "tries": Retry(2) { Child(0) }, Child(0x1) }
        }

        #[derive(Model)]
        pub tree Somehow(_r: &mut Robot) {
            @Mystery { Child(1), Sequence { "first": Success, Child(0) } }
        }
    }
}

tree! {
    #[derive(Model)]
    tree Night<'r>(_r: &mut Robot, route: &'r [u8]) {
        Sequence {
            use elsewhere::Carefully { use elsewhere::Patrol::<'r, u8>(route), "report": run Work },
            use elsewhere::Somehow { "zero": run Work, "one": run Work },
        }
    }

    #[derive(Model)]
    #[cfg_attr(any(), derive(Model))]
    tree Wrapped<S: Subtree + SubtreeFor<Robot>>(_r: &mut Robot) {
        "only": run Work
    }

    /// Its subtree has no model, which is no mistake while the derive is off.
    #[cfg_attr(any(), derive(Model))]
    tree Off(_r: &mut Robot) { use Plain }

    tree Plain(_r: &mut Robot) { Success }
}

#[test]
fn a_model_reaches_through_generic_subtrees_and_handed_children() {
    let model = Night::model();
    model.assert(Rule::only_after("go", "clear?")).assert(Rule::only_after("report", "safe?"));
    model.assert(Rule::only_after("zero", "first")).assert(Rule::only_after("one", "report"));
    assert!(sentence(&model, Rule::only_after("one", "first")).starts_with("tick 1"));
    assert!(sentence(&model, Rule::never_together("zero", "one")).starts_with("tick 1"));
    // `tries` is ticked before the child that it is handed has checked anything.
    assert!(sentence(&model, Rule::only_while("tries", "clear?")).starts_with("tick 1"));
    Wrapped::<Off>::model().assert(Rule::reachable("only"));
}

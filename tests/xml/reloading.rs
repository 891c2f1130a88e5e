//! Editing a mission while it runs.

use pleach::xml::XmlNode;
use pleach::xml::load::{Mission, RefusalKind, Registry};
use pleach::{Action, Status, Wake};

use crate::loading::{file, mission};
use crate::stage::{World, registry};

/// `[a:RS]` stands for a `Play`.
pub fn spelt(body: &str) -> String {
    body.replace('[', "<Play id=\"")
        .replace(':', "\" script=\"")
        .replace(']', "\"/>")
        .replace("\" script=\"=", ":=")
}

/// Some steps of one mission and then of another, or of the first again after a refusal.
fn edited(
    before: &str,
    ticks: usize,
    after: &str,
    more: usize,
) -> (Result<(), RefusalKind>, String) {
    let (mut tree, mut world) = (mission(&spelt(before)).tree(), World::default());
    (0..ticks).for_each(|_| _ = world.step(&mut tree));
    let outcome = tree.reload(&mission(&spelt(after))).map_err(|refusal| refusal.kind());
    assert_eq!(world.take(), "");
    (outcome, Vec::from_iter((0..more).map(|_| world.step(&mut tree))).join(" | "))
}

#[test]
fn the_running_action_goes_on_between_new_steps() {
    let outcome = edited(
        "<Sequence>[a:S][b:RS]</Sequence>",
        1,
        "<Sequence>[x:S][a:S][b:RS][y:S]</Sequence>",
        2,
    );
    assert_eq!(outcome, (Ok(()), "b y S | x a b R".to_owned()));
}

#[test]
fn after_a_refusal_the_old_mission_goes_on() {
    let before = r#"<Sequence>[a:S][b:RS][c:S]</Sequence>"#;
    for (after, kind) in [
        ("<Sequence>[a:S][c:S]</Sequence>", RefusalKind::Gone),
        ("<Sequence>[a:S][c:S][b:RS]</Sequence>", RefusalKind::Reordered),
        ("<Sequence>[a:S]<Parallel>[b:RS][d:S]</Parallel>[c:S]</Sequence>", RefusalKind::Moved),
        (
            r#"<Sequence>[a:S]<Timeout msec="5">[b:RS]</Timeout>[c:S]</Sequence>"#,
            RefusalKind::MissingState,
        ),
    ] {
        assert_eq!(edited(before, 1, after, 1), (Err(kind), "b c S".to_owned()), "{after}");
    }
}

#[test]
fn deadlines_counts_and_memories_are_kept() {
    let timed = r#"<Sequence><Timeout msec="150">[a:R]</Timeout></Sequence>"#;
    let after = timed.replace("<Sequence>", "<Sequence>[x:S]");
    assert_eq!(edited(timed, 1, &after, 2), (Ok(()), "a R | -a F".to_owned()));

    let counted = r#"<Repeat num_cycles="3">[a:S]</Repeat>"#;
    let after = format!("<Sequence>[x:S]{counted}</Sequence>");
    assert_eq!(edited(counted, 2, &after, 1), (Ok(()), "a S".to_owned()));
    assert_eq!(edited(counted, 1, &counted.replace('3', "1"), 1), (Ok(()), "a S".to_owned()));

    let once = "<Sequence><RunOnce>[a:S]</RunOnce>[b:S]</Sequence>";
    assert_eq!(
        edited(once, 1, &once.replace("[b:S]", "[b:S][c:S]"), 1),
        (Ok(()), "b c S".to_owned())
    );

    let remembering = "<SequenceWithMemory>[a:S][b:FS]</SequenceWithMemory>";
    let after = remembering.replace("[a", "[x:S][a");
    assert_eq!(edited(remembering, 2, &after, 1), (Ok(()), "b S".to_owned()));
}

#[test]
fn a_parallel_takes_a_new_child_and_a_control_keeps_its_turn() {
    let outcome =
        edited("<Parallel>[a:S][b:RRS]</Parallel>", 1, "<Parallel>[a:S][b:RRS][c:S]</Parallel>", 2);
    assert_eq!(outcome, (Ok(()), "b c R | b S".to_owned()));

    let recovery = "<Sequence><RecoveryNode>[a:FS][b:RS]</RecoveryNode></Sequence>";
    let after = recovery.replace("</Sequence>", "[c:S]</Sequence>");
    assert_eq!(edited(recovery, 1, &after, 1), (Ok(()), "b a c S".to_owned()));
}

#[test]
fn an_action_that_holds_still_winds_down() {
    let before = r#"<Sequence><Timeout msec="50">[a:HHHR]</Timeout></Sequence>"#;
    let after = before.replace("<Sequence>", "<Sequence>[x:S]");
    assert_eq!(edited(before, 2, &after, 2), (Ok(()), "a R | a -a F".to_owned()));
}

#[test]
fn keys_move_across_and_convert() {
    let before = r#"<Sequence><Script code="n := 7"/>[a:RS]<Say text="{n}"/></Sequence>"#;
    let after = before.replace(
        "</Sequence>",
        r#"<Script code="n += 0.5"/><Say name="more" text="{n}"/></Sequence>"#,
    );
    assert_eq!(edited(before, 1, &after, 1), (Ok(()), "a 7.000000 7.500000 S".to_owned()));
}

#[test]
fn a_key_whose_writer_has_gone_by_cannot_be_added() {
    let before = r#"<Sequence><Script code="n := 7"/>[a:RS]<Say text="{n}"/></Sequence>"#;
    let renamed = before.replace("n :=", "m :=").replace("{n}", "{m}");
    let counted = before
        .replace("n := 7", "n := 7; k := 0")
        .replace("<Say", r#"<Script code="k += 1"/><Say"#);
    for after in [&renamed, &counted] {
        assert_eq!(
            edited(before, 1, after, 1),
            (Err(RefusalKind::MissingState), "a 7 S".to_owned())
        );
    }
    let set_later = renamed.replace("<Say", r#"<Script code="m := 8"/><Say"#);
    assert_eq!(edited(before, 1, &set_later, 1), (Ok(()), "a 8 S".to_owned()));
    let [before, renamed] = [before, &renamed].map(|it| it.replace("Sequence", "ReactiveSequence"));
    assert_eq!(edited(&before, 1, &renamed, 1), (Ok(()), "a 7 S".to_owned()));
}

#[test]
fn a_key_cannot_be_renamed_between_its_writer_and_any_reader() {
    let (set, say) = (r#"<Script code="KEY := 7"/>"#, r#"<Say text="{KEY}"/>"#);
    let outcome = |body: &str, ticks| {
        let body = format!("<Sequence>{}</Sequence>", body.replace("SET", set).replace("SAY", say));
        edited(&body.replace("KEY", "old"), ticks, &body.replace("KEY", "new"), 0).0
    };
    for body in [
        r#"SET<ReactiveFallback><ScriptCondition code="KEY > 9"/>[a:R]</ReactiveFallback>"#,
        r#"SET[a:R]<Switch2 variable="{KEY}" case_1="1" case_2="7">[b:S][c:S][d:S]</Switch2>"#,
        r#"SET<Sequence _while="KEY">[a:R]</Sequence>"#,
        r#"SET<Repeat num_cycles="2"><Sequence>SAY[a:R]</Sequence></Repeat>"#,
        r#"SET[a:R]<Script code="KEY := 1" _skipIf="true"/>SAY"#,
        r#"SET<Finally>[a:R]SAY</Finally>"#,
        r#"<Parallel success_count="2">SET[a:R]</Parallel>SAY"#,
        r#"<RunOnce>SET</RunOnce>SAY"#,
    ] {
        assert_eq!(outcome(body, 1), Err(RefusalKind::MissingState), "{body}");
        assert_eq!(outcome(body, 0), Ok(()), "{body}");
    }
    for body in [
        r#"SET SAY[a:R]"#,
        r#"[a:R]SET SAY"#,
        r#"<Repeat num_cycles="2"><Sequence>SET SAY[a:R]</Sequence></Repeat>"#,
        r#"<RecoveryNode>[a:R]<Sequence><ForceSuccess>SET</ForceSuccess>SAY</Sequence></RecoveryNode>"#,
    ] {
        assert_eq!(outcome(body, 1), Ok(()), "{body}");
    }
}

/// Counts its `goal` down, and sleeps.
#[derive(XmlNode, serde::Serialize, serde::Deserialize)]
pub struct Go {
    #[input(default = "50")]
    goal: u8,
    #[input]
    via: Option<String>,
    #[input]
    pace: Option<u8>,
}

impl Action<World> for Go {
    fn tick(&mut self, world: &mut World) -> Status {
        world.log.push(format!("{}{}", self.goal, self.via.as_deref().unwrap_or("")));
        self.goal -= self.pace.unwrap_or(1);
        Status::Running
    }

    fn wake(&self) -> Wake {
        Wake::NEVER
    }
}

pub fn with_go() -> Registry<World> {
    let mut nodes = registry();
    nodes.action::<Go>("Go");
    nodes
}

pub fn going(body: &str) -> Mission<World> {
    let part = r#"<BehaviorTree ID="Part"><Go name="go" goal="{goal}" via="{via}" pace="{pace}"/></BehaviorTree></root>"#;
    let text = file(&format!(r#"<Sequence><Script code="a := 10; b := 20"/>{body}</Sequence>"#))
        .replace("</root>", part)
        .replace("<root ", "<root main_tree_to_execute=\"Main\" ");
    with_go().key::<String>("unset").load_text(&text).unwrap()
}

#[test]
fn a_running_action_gets_the_inputs_that_were_edited_and_no_others() {
    let leaves = [
        (r#"goal="{a}""#, r#"goal="{b}""#, "20"),
        (r#"goal="{a}""#, r#"goal="7""#, "7"),
        (r#"goal="7""#, r#"goal="{a}""#, "10"),
        (r#"goal="7""#, r#"goal="8""#, "8"),
        (r#"goal="7""#, r#"goal="""#, "50"),
        (r#"goal="7""#, "", "50"),
        (r#"goal="{a}""#, "", "50"),
        ("", r#"goal="7""#, "7"),
        (r#"goal="7""#, r#"via="x" goal="7""#, "6x"),
        (r#"goal="{a}" via="x""#, r#"goal="{a}""#, "9"),
        (r#"via="x""#, r#"via="{unset}""#, "49"),
    ];
    let subtrees = [
        (r#"goal="{a}""#, r#"goal="{b}""#, "20"),
        (r#"goal="{a}""#, r#"goal="7""#, "7"),
        (r#"goal="7""#, r#"goal="{a}""#, "10"),
        (r#"goal="7""#, r#"goal="8""#, "8"),
    ];
    let leaves = leaves.map(|it| ("Go", it)).into_iter();
    for (element, (before, after, expected)) in
        leaves.chain(subtrees.map(|it| (r#"SubTree ID="Part""#, it)))
    {
        let [first, second] =
            [before, after].map(|it| going(&format!(r#"<{element} name="it" {it}/>"#)));
        let (mut tree, mut world) = (first.tree(), World::default());
        world.step(&mut tree);
        tree.reload(&first).unwrap();
        assert_eq!(tree.wake(), Wake::NEVER, "{element} {before}");
        tree.reload(&second).unwrap();
        let outcome = (tree.wake(), world.step(&mut tree), tree.wake());
        assert_eq!(
            outcome,
            (Wake::POLL, format!("{expected} R"), Wake::NEVER),
            "{element} {before} to {after}"
        );
    }
}

#[test]
fn a_constant_that_stays_is_not_given_again() {
    let body = r#"<SubTree ID="Part" name="it" goal="7" other="1"/>"#;
    let (mut tree, mut world) = (going(body).tree(), World::default());
    world.step(&mut tree);
    tree.reload(&going(&body.replace('1', "2"))).unwrap();
    assert_eq!(world.step(&mut tree), "6 R");
}

#[test]
fn a_constant_that_is_removed_or_emptied_leaves_the_input_empty() {
    let body = r#"<SubTree ID="Part" name="it" goal="7" via="x" pace="2"/>"#;
    let (mut tree, mut world) = (going(body).tree(), World::default());
    assert_eq!(world.step(&mut tree), "7x R");
    tree.reload(&going(&body.replace(r#" via="x""#, "").replace('2', ""))).unwrap();
    assert_eq!([world.step(&mut tree), world.step(&mut tree)], ["5 R", "4 R"]);
}

#[test]
fn a_running_control_gets_an_edited_literal() {
    let before = r#"<RecoveryNode number_of_retries="1">[a:F][b:RS]</RecoveryNode>"#;
    assert_eq!(edited(before, 1, before, 1), (Ok(()), "b a F".to_owned()));
    assert_eq!(edited(before, 1, &before.replace('1', "2"), 1), (Ok(()), "b a b R".to_owned()));
}

#[test]
fn a_key_of_the_program_outlives_a_mission_that_does_not_name_it() {
    let [number, none, text] = [r#"<Go goal="{g}"/>"#, "<Go/>", r#"<Say text="{g}"/>"#]
        .map(|body| with_go().load_text(&file(body)).unwrap());
    let mut tree = number.tree();
    tree.set("g", 5).unwrap();
    tree.reload(&none).unwrap();
    assert_eq!(tree.get::<u8>("g"), Some(&5));
    tree.set("g", 6).unwrap();
    tree.reload(&text).unwrap();
    assert_eq!(World::default().step(&mut tree), "6 S");

    tree.reload(&none).unwrap();
    tree.set("g", "far").unwrap();
    assert_eq!(tree.reload(&number).unwrap_err().kind(), RefusalKind::Value);
    tree.set("g", "7").unwrap();
    tree.reload(&none).unwrap();
    tree.reload(&number).unwrap();
    assert_eq!(World::default().step(&mut tree), "7 R");
}

#[test]
fn the_program_reads_a_number_whose_type_an_edit_has_changed() {
    let mut tree = mission(r#"<Script code="n := 1"/>"#).tree();
    tree.set("n", 3).unwrap();
    tree.reload(&mission(r#"<Script code="n := 0.5"/>"#)).unwrap();
    assert_eq!(
        (tree.get("n"), tree.get("n"), tree.get("n")),
        (Some(&3_i64), Some(&3_u8), Some(&3.0))
    );
    tree.tick(&mut World::default());
    let error = tree.try_get::<i64>("n").unwrap_err().to_string();
    assert_eq!(error, "the key `n` is `f64`, and its value is no `i64`");
    assert_eq!((tree.take::<i64>("n"), tree.take::<f32>("n")), (None, Some(0.5)));
    assert_eq!(tree.try_get::<f64>("n").unwrap_err().to_string(), "the key `n` is not set");
    assert!(tree.try_get::<f64>("m").unwrap_err().to_string().ends_with("did you mean `n`?"));
}

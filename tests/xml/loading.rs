//! Trees that are loaded while the program runs. `checked_steps` holds them against compiled ones.

use std::fs;
use std::time::Duration;

use pleach::observe::Recorder;
use pleach::verify::{Rule, Verdict};
use pleach::xml::load::{LoadedTree, Mission, Registry};
use pleach::xml::{XmlEnum, XmlNode};
use pleach::{Action, Status, Wake, tree};

use crate::stage::{World, registry, steps};

pub fn file(body: &str) -> String {
    format!("<root BTCPP_format=\"4\"><BehaviorTree ID=\"Main\">\n{body}\n</BehaviorTree></root>")
}

pub fn mission(body: &str) -> Mission<World> {
    registry().load_text(&file(body)).unwrap()
}

fn mistakes(nodes: &Registry<World>, body: &str) -> Vec<String> {
    let error = nodes.load_text(&file(body)).unwrap_err();
    error.mistakes().iter().map(|it| format!("{}:{} {}", it.line, it.column, it.message)).collect()
}

#[derive(Clone, Debug, PartialEq)]
struct Pose(i32);

#[derive(XmlEnum, Clone, Debug, PartialEq)]
enum Mode {
    Idle,
    GoHome,
}

#[derive(XmlNode)]
struct Shift {
    #[input(default = "{goal}")]
    from: Pose,
    #[input(default = "1")]
    by: u8,
    #[output]
    to: Option<Pose>,
}

impl Action<World> for Shift {
    fn tick(&mut self, _: &mut World) -> Status {
        self.to = Some(Pose(self.from.0 + i32::from(self.by)));
        Status::Success
    }
}

#[test]
fn keys_are_set_and_read_by_name() {
    let mut nodes = registry();
    nodes.action::<Shift>("Shift").key::<Pose>("goal");
    let body = r#"<Sequence><Shift by="{step}" to="{next}"/><Script code="step += 1"/></Sequence>"#;
    let mut tree = nodes.load_text(&file(body)).unwrap().tree();
    tree.set("goal", Pose(10)).unwrap();
    tree.set("step", 2).unwrap();

    assert_eq!(tree.tick(&mut World::default()), Status::Success);
    assert_eq!((tree.get("next"), tree.get("step")), (Some(&Pose(12)), Some(&3_u8)));
    assert_eq!((tree.take("next"), tree.get::<Pose>("next")), (Some(Pose(12)), None));
    let refusal = |result: Result<(), pleach::xml::load::KeyError>| result.unwrap_err().to_string();
    assert_eq!(refusal(tree.set("gaol", 1)), "the mission has no key `gaol`; did you mean `goal`?");
    assert_eq!(
        refusal(tree.set("step", 300)),
        "the key `step` is `u8`, and this `i32` does not fit"
    );
}

#[test]
fn scripts_name_constants_and_variants() {
    let mut nodes = registry();
    nodes.constant("RED", 1).constant("HOME", Pose(0)).variants::<Mode>();
    nodes.key::<Mode>("mode").key::<Pose>("goal");
    let body = r#"<Sequence>
        <Script code="mode := GoHome; goal := HOME; n := RED + 1"/>
        <ScriptCondition code="mode != Idle &amp;&amp; goal == HOME"/>
        <Switch2 variable="{n}" case_1="RED" case_2="2"><Say text="a"/><Say text="{mode}"/><Say text="c"/></Switch2>
    </Sequence>"#;
    assert_eq!(steps(nodes.load_text(&file(body)).unwrap().tree(), 1), "GoHome S");
}

#[test]
fn all_mistakes_are_found_at_once() {
    let mut nodes = registry();
    nodes.action::<Shift>("Shift").key::<Pose>("goal");
    let body = r#"<Sequence>
<Sya text="a"/>
<Say txt="a"/>
<Say/>
<Shift by="300" to="x"/>
<Say text="{goal}"/>
<Script code="n := BLUE"/>
<Script code="n := (1"/>
<RecoveryNode><Say text="a"/></RecoveryNode>
<Say text="a"><Say text="b"/></Say>
</Sequence>"#;
    let found = mistakes(&nodes, body);
    let expected = [
        "3:1 there is no node `Sya`; did you mean `Say`?",
        "4:6 `Say` has no port `txt`; did you mean `text`?",
        "5:1 `Say` needs the input `text`, a `String`",
        "6:8 `by` cannot be `300`; write a whole number that fits `u8`",
        "6:17 `to` is an output",
        "7:6 the key `goal` is `Pose`, as the registry declares, but here the port `text` is `String`",
        "8:20 there is no constant `BLUE`",
        "9:22 the script ends too soon",
        "10:1 `RecoveryNode` takes 2 children, and has 1",
        "11:1 `Say` is a leaf, and has children",
    ];
    assert_eq!(found.len(), expected.len(), "{found:#?}");
    assert!(
        found.iter().zip(expected).all(|(found, start)| found.starts_with(start)),
        "{found:#?}"
    );
}

#[test]
fn empty_text_is_no_number() {
    let mut nodes = registry();
    nodes.key::<u8>("n");
    for body in [r#"<Script code="n := ''"/>"#, r#"<SetBlackboard output_key="n" value=""/>"#] {
        let found = mistakes(&nodes, body).concat();
        assert!(found.contains("a whole number that fits `u8`"), "{found}");
    }
}

#[test]
fn a_registered_node_does_not_hide_a_tree_of_its_name() {
    let with = |main: &str| {
        registry().load_text(&format!(
            r#"<root BTCPP_format="4" main_tree_to_execute="Main"><BehaviorTree ID="Main">{main}</BehaviorTree>
            <BehaviorTree ID="Say"><AlwaysSuccess/></BehaviorTree></root>"#
        ))
    };
    let error = with(r#"<SubTree ID="Say" text="hello"/>"#).unwrap_err().to_string();
    assert!(error.contains("`Say` is both a tree and a registered node"), "{error}");
    assert_eq!(steps(with(r#"<Say text="hello"/>"#).unwrap().tree(), 1), "hello S");
}

#[test]
fn a_control_has_more_children_than_a_word_has_bits() {
    let children =
        "<AlwaysSuccess/>".repeat(40) + r#"<Play id="a" script="RS"/><Play id="b" script="R"/>"#;
    let mut tree = mission(&format!("<PipelineSequence>{children}</PipelineSequence>")).tree();
    let world = &mut World::default();
    assert_eq!([(); 3].map(|()| world.step(&mut tree)), ["a R", "a b R", "a b R"]);
    tree.halt(world);
    assert_eq!(world.take(), "-a -b");
}

#[test]
fn a_timed_node_needs_a_clock() {
    let found = mistakes(&Registry::without_clock(), r#"<Sleep msec="5"/>"#);
    assert!(found[0].contains("`Sleep` needs the time"), "{found:?}");
}

#[test]
fn files_can_include_others_and_a_text_cannot() {
    let folder = tempfile::tempdir().unwrap();
    let [main, part] = ["main.xml", "part.xml"].map(|name| folder.path().join(name));
    fs::write(&part, file(r#"<Say text="{word}"/>"#).replace("Main", "Part")).unwrap();
    let text = file(r#"<SubTree ID="Part" word="hello"/>"#)
        .replace("<BehaviorTree", &format!("<include path={part:?}/><BehaviorTree"));
    fs::write(&main, &text).unwrap();

    let mission = registry().load(&main).unwrap();
    assert_eq!((mission.files().count(), steps(mission.tree(), 1)), (2, "hello S".to_owned()));
    let error = registry().load_text(&text).unwrap_err().to_string();
    assert!(
        error.starts_with("text:1:") && error.contains("a text cannot include a file"),
        "{error}"
    );
}

#[test]
fn a_text_is_not_decoded_again() {
    let text =
        format!("<?xml version=\"1.0\" encoding=\"ISO-8859-1\"?>{}", file(r#"<Say text="é"/>"#));
    assert_eq!(steps(registry().load_text(&text).unwrap().tree(), 1), "é S");
}

/// Each of the trees nests the next in `levels` of `open` and `close`.
fn nested(trees: usize, levels: usize, [open, close]: [&str; 2]) -> String {
    let trees = (0..trees).map(|at| {
        let inner = match at + 1 {
            next if next < trees => format!("<SubTree ID=\"T{next}\"/>"),
            _ => r#"<Play id="a" script="R"/>"#.to_owned(),
        };
        format!(
            "<BehaviorTree ID=\"T{at}\">{}{inner}{}</BehaviorTree>",
            open.repeat(levels),
            close.repeat(levels)
        )
    });
    format!("<root BTCPP_format=\"4\">{}</root>", String::from_iter(trees))
}

#[test]
fn the_deepest_tree_runs_and_a_deeper_one_is_refused() {
    for pair in [
        ["<Parallel>", "</Parallel>"],
        ["<SingleTrigger>", "</SingleTrigger>"],
        ["<RateController>", "</RateController>"],
        ["<Timeout msec=\"9\">", "</Timeout>"],
    ] {
        let mut tree = registry().load_text(&nested(4, 39, pair)).unwrap().tree();
        let world = &mut World::default();
        assert_eq!((world.step(&mut tree), tree.active_nodes().count()), ("a R".to_owned(), 160));
        tree.halt(world);
        assert_eq!(world.take(), "-a");
        let error = registry().load_text(&nested(4, 40, pair)).unwrap_err().to_string();
        assert!(error.contains("at most 160 nodes deep"), "{error}");
    }
}

tree! {
    tree Nap(world: &mut World) {
        Sequence { Once { do world.log.push("yawn".to_owned()) }, "doze": Wait(Duration::from_secs(1)) }
    }
}

#[test]
fn closures_and_compiled_trees_are_leaves() {
    let mut nodes = registry();
    nodes.condition("IsEarly", |world| world.now.as_secs() < 5).tree::<Nap>("Nap");
    nodes.work("Stretch", |world| world.log.push("stretch".to_owned()));
    let body = "<Sequence><IsEarly/><Nap/><Stretch/></Sequence>";
    let (mut tree, world) = (nodes.load_text(&file(body)).unwrap().tree(), &mut World::default());

    assert_eq!(
        (world.step(&mut tree), tree.wake()),
        ("yawn R".to_owned(), Wake::at(Duration::from_secs(1)))
    );
    let active = Vec::from_iter(tree.active_nodes().map(|node| node.label()));
    assert_eq!(active, ["Sequence", "Nap", "Sequence", "doze"]);
    world.now = Duration::from_secs(1);
    assert_eq!([world.step(&mut tree), world.step(&mut tree)], ["stretch S", "R"]);
    assert!(nodes.tree_nodes_model().contains("<Condition ID=\"IsEarly\"/>"));
}

tree! {
    tree Supervised<'a>(world: &mut World, mission: &'a Mission<World>) {
        Timeout(Duration::from_millis(50)) { run mission.tree() as LoadedTree<World> }
    }
}

#[test]
fn a_compiled_tree_waits_for_a_loaded_one_that_holds() {
    let mission = mission(r#"<Play id="a" script="HHR"/>"#);
    assert_eq!(steps(Supervised::new(&mission), 3), "a R | a R | a -a F");
}

#[test]
fn a_tree_is_send_and_sync_and_ticks_without_allocating() {
    #[derive(XmlNode)]
    struct Count {
        #[input]
        most: u32,
        done: std::cell::Cell<u32>,
    }

    impl Action<World> for Count {
        fn tick(&mut self, _: &mut World) -> Status {
            if self.done.replace(self.done.get() + 1) < self.most {
                Status::Running
            } else {
                Status::Success
            }
        }
    }

    fn shared(_: &(impl Send + Sync)) {}

    let body = r#"<RecoveryNode><Sequence><Script code="n := 2"/><Count most="{n}"/></Sequence><Count most="1"/></RecoveryNode>"#;
    let mut tree = registry().action::<Count>("Count").load_text(&file(body)).unwrap().tree();
    let (world, mut statuses) = (&mut World::default(), [Status::Failure; 3]);
    let allocations = allocation_counter::measure(|| statuses.fill_with(|| tree.tick(world)));
    assert_eq!(
        (statuses, allocations.count_total),
        ([Status::Running, Status::Running, Status::Success], 0)
    );
    shared(&tree);
}

#[test]
fn loading_a_text_again_keeps_nothing_more() {
    let (nodes, text) =
        (registry(), file(r#"<Sequence><Say text="a;b"/><Script code="s := 'x'"/></Sequence>"#));
    let mut tree = nodes.load_text(&text).unwrap().tree();
    let mut reload = || tree.reload(&nodes.load_text(&text).unwrap()).unwrap();
    reload();
    assert_eq!(allocation_counter::measure(|| (0..20).for_each(|_| reload())).bytes_current, 0);
}

#[test]
fn a_new_mission_keeps_what_the_manual_says() {
    const NODES: i64 = 100;
    let nodes = registry();
    let load = |mission: usize| {
        let steps =
            (0..NODES).map(|step| format!(r#"<Say text="mission {mission}, step {step}"/>"#));
        let text = file(&format!("<Sequence>{}</Sequence>", String::from_iter(steps)));
        nodes.load_text(&text).unwrap();
    };
    load(0);
    let kept = allocation_counter::measure(|| (1..=10).for_each(load)).bytes_current / (10 * NODES);
    assert!((100..300).contains(&kept), "{kept} bytes a node");
}

#[test]
fn a_text_that_is_refused_keeps_nothing() {
    let nodes = registry();
    let refuse = |n: usize| {
        let body = format!(
            r#"<Sequence><Say text="a{n};b"/><Say text="{{key{n}}}"/><Script code="key{n} := 'x{n}' .. 1"/>
            <LoopInt queue="{n};1"><AlwaysSuccess/></LoopInt><Switch2 variable="v{n}" case_1="A{n}" case_2="b">
            <Node{n}/><RecoveryNode number_of_retries="{n};1"/><Sleep msec="{{key{n}}}"/></Switch2></Sequence>"#
        );
        assert!(mistakes(&nodes, &body)[0].contains("there is no node"));
    };
    refuse(0);
    assert_eq!(allocation_counter::measure(|| (1..9).for_each(refuse)).bytes_current, 0);
}

/// Its derive can see nothing of `T`.
#[derive(XmlNode)]
struct Tell<T: std::fmt::Debug> {
    #[input]
    goal: T,
}

impl<T: std::fmt::Debug> Action<World> for Tell<T> {
    fn tick(&mut self, world: &mut World) -> Status {
        world.log.push(format!("{:?}", self.goal));
        Status::Success
    }
}

#[test]
fn a_generic_port_takes_what_its_type_does() {
    let mut nodes = registry();
    nodes.action::<Tell<u8>>("Byte").action::<Tell<Vec<i32>>>("List").key::<i64>("n");
    nodes.action::<Tell<Mode>>("Mode").variants::<Mode>();
    nodes.action::<Tell<char>>("Letter");
    assert!(mistakes(&nodes, r#"<Letter goal="x"/>"#)[0].contains("`parsed_type`"));
    assert!(mistakes(&nodes, r#"<Byte goal="300"/>"#)[0].contains("fits `u8`"));
    let body = r#"<Sequence><Script code="n := 4"/><Byte goal="3"/><Byte goal="{n}"/>
        <List goal="1;2"/><Mode goal="GoHome"/><Letter goal="x"/></Sequence>"#;
    let mission = nodes.parsed_type::<char>().load_text(&file(body)).unwrap();
    assert_eq!(steps(mission.tree(), 1), "3 4 [1, 2] GoHome 'x' S");
}

#[test]
fn the_nodes_of_nav2_take_no_name_that_is_in_use() {
    let mut nodes = Registry::<World>::new();
    nodes.condition("RoundRobin", |_| false).nav2();
    assert_eq!(steps(nodes.load_text(&file("<RoundRobin/>")).unwrap().tree(), 1), "F");
}

#[test]
fn a_rule_is_checked_before_the_mission_runs() {
    let verdict = |kind: &str| {
        let text = file(&format!(
            r#"<{kind}><Play name="holding?" id="a"/><SubTree ID="Drop"/></{kind}>"#
        ))
        .replace(
            "</root>",
            r#"<BehaviorTree ID="Drop"><Say name="release" text="b"/></BehaviorTree></root>"#,
        );
        registry().load_text(&text).unwrap().model().check(Rule::only_after("release", "holding?"))
    };
    assert!(matches!(verdict("Sequence"), Verdict::Holds { .. }));
    assert!(matches!(verdict("Fallback"), Verdict::Broken { .. }));
}

#[test]
fn a_rule_about_ids_is_a_gate_for_any_mission() {
    let verdict = |body: &str, rule: Rule| {
        let verdict = mission(&format!("<Sequence>{body}</Sequence>")).model().check(rule);
        format!("{verdict:?}").split(' ').next().unwrap().to_owned()
    };
    let [check, drive, named] =
        [r#"<Play id="a"/>"#, r#"<Say text="b"/>"#, r#"<Say name="x" text="b"/>"#];
    for (body, expected) in [
        (format!("{check}{drive}{check}{named}{named}"), "Holds"),
        (format!("{named}{check}{drive}"), "Broken"),
        (format!(r#"<AlwaysSuccess name="Play"/>{drive}"#), "Broken"),
        (drive.to_owned(), "Broken"),
        (check.to_owned(), "Vacuous"),
    ] {
        assert_eq!(verdict(&body, Rule::only_after("Say", "Play")), expected, "{body}");
    }
    assert_eq!(verdict(drive, Rule::only_while("Say", "Play")), "Broken");
    assert_eq!(verdict(drive, Rule::followed_by("Say", "Play")), "Broken");
    assert_eq!(verdict(&drive.repeat(3), Rule::never_together("Say", "Play")), "Vacuous");
    assert_eq!(verdict(&named.repeat(2), Rule::at_most(1, "x")), "Broken");
    assert_eq!(verdict(check, Rule::at_most(0, "Say")), "Holds");
    assert_eq!(verdict(drive, Rule::at_most(0, "Sya")), "Vacuous");
}

#[test]
fn no_name_hides_a_node_from_a_rule_about_its_id() {
    let part = r#"<BehaviorTree ID="Part"><Say name="x" text="a"/></BehaviorTree></root>"#;
    let body = r#"<Sequence name="all"><SubTree ID="Part" name="early"/><Sleep name="y" msec="1"/>
        <Play id="check"/><SubTree ID="Part"/><Sleep msec="1"/></Sequence>"#;
    let text =
        file(body).replace("</root>", part).replace("<root", "<root main_tree_to_execute='Main'");
    let model = registry().load_text(&text).unwrap().model();
    for name in ["Part", "Sleep", "Part/Say", "early/Say", "Sequence/Part/Say", "all/Sleep"] {
        let verdict = model.check(Rule::only_after(name, "Play"));
        assert!(matches!(verdict, Verdict::Broken { .. }), "{name}: {verdict}");
    }
    model.assert(Rule::at_most(0, "Part/Play"));

    let slashed = registry().load_text(&text.replace("Part", "arm/Part")).unwrap().model();
    assert!(matches!(slashed.check(Rule::only_after("arm/Part", "Play")), Verdict::Broken { .. }));
}

#[test]
fn work_that_cannot_run_needs_no_assumption() {
    pleach::xml::xml_tree! {
        tree Compiled(world: &mut World) from "tests/xml/trees/release.xml" {
            nodes { Release => do world.log.clear() },
        }
    }

    let releases = |nodes: &Registry<World>| {
        let model = nodes.load("tests/xml/trees/release.xml").unwrap().model();
        model.check(Rule::always_followed_by("claim", "Release")).holds()
    };
    assert!(releases(&Registry::of::<Compiled>()));
    assert!(releases(registry().work("Release", |_| ())));
    assert!(!releases(registry().work("Release", |_| Status::Running)));
}

#[test]
fn a_switch_reads_its_key() {
    let switch = r#"<Switch2 variable="{n}" case_1="1" case_2="2"><Play id="a"/><Play id="b"/><Play id="c"/></Switch2>"#;
    let are_set = |body: String| {
        mission(&format!("<Sequence>{body}</Sequence>")).model().check(Rule::keys_are_set()).holds()
    };
    assert!(are_set(format!(r#"<Script code="n := 1"/>{switch}"#)));
    assert!(!are_set(format!(r#"{switch}<Script code="n := 1"/>"#)));
    let unbraced = mission(&switch.replace("{n}", "n"));
    assert!(unbraced.warnings()[0].message.ends_with("write `{n}`"));
}

#[test]
fn a_name_means_the_same_in_a_copy() {
    let body = r#"<Sequence><SetBlackboard output_key="x" value="GREEN"/><Script code="y := x; z := y"/>
        <ScriptCondition code="x == GREEN && z == GREEN"/><Say text="{z}"/></Sequence>"#;
    let mission = registry().constant("GREEN", 2).load_text(&file(body)).unwrap();
    assert_eq!(steps(mission.tree(), 1), "GREEN S");
}

#[test]
fn a_replay_doubts_an_edit_to_what_is_done_with_keys() {
    let body = r#"<Sequence><Script code="n := 2 * 1; k := 1"/><Play id="a" _onSuccess="k := 3"/>
        <ScriptCondition code="n > 1"/><Say text="{n}"/><Play name="last" id="b"/></Sequence>"#;
    let mut recorder = Recorder::new();
    mission(body).tree().tick_observed(&mut World::default(), &mut recorder);
    let doubts = |(from, to)| {
        let replay = mission(&body.replace(from, to)).model().replay(&recorder.trace());
        replay.doubt().is_some()
    };
    for edit in [("2 * 1", "2 * 0"), ("> 1", "> 5"), (r#" _onSuccess="k := 3""#, "")] {
        assert!(doubts(edit), "{edit:?}");
    }
    assert!(!doubts((r#"id="b""#, r#"id="c""#)));
    let named = body.replace("<Say", "<Say name='say'");
    let mut recorder = Recorder::new();
    mission(&named).tree().tick_observed(&mut World::default(), &mut recorder);
    let rewired = mission(&named.replace("{n}", "{k}")).model().replay(&recorder.trace());
    assert!(rewired.doubt().is_some());
}

#[test]
fn a_replay_follows_a_holder_that_is_stopped_long_after_its_last_tick() {
    let mission = mission(
        r#"<WhileDoElse><Play id="if" script="SRRF"/><Play id="a" script="HF"/><Play id="b" script="R"/></WhileDoElse>"#,
    );
    let (mut tree, mut world, mut recorder) = (mission.tree(), World::default(), Recorder::new());
    (0..4).for_each(|_| _ = tree.tick_observed(&mut world, &mut recorder));
    assert_eq!(world.take(), "if a if if if a b");
    assert!(mission.model().replay(&recorder.trace()).divergence().is_none());
}

#[test]
fn a_negative_rate_never_rests() {
    let body = r#"<PipelineSequence><RateController hz="-1"><Play id="a"/></RateController>
        <Play id="b" script="R"/></PipelineSequence>"#;
    assert_eq!(steps(mission(body).tree(), 2), "a b R | a b R");
}

#[test]
fn what_an_author_makes_up_is_refused_with_a_fix() {
    let mut nodes = registry();
    nodes.key::<u32>("n");
    let body = r#"<Selector><Say text="a" _skipUnless="n"/><RecoveryNode number_of_retries="n">
        <Say text="b" _note="c"/><Teleport/></RecoveryNode></Selector>"#;
    let found = mistakes(&nodes, body);
    let fixes =
        ["`Fallback`?", "`_skipUnless` would be ignored", "write `{n}`", "has `Play` and `Say`"];
    assert!(
        found.len() == 4 && found.iter().zip(fixes).all(|(it, fix)| it.contains(fix)),
        "{found:#?}"
    );

    let data = serde_json::to_value(nodes.load_text(&file(body)).unwrap_err()).unwrap();
    assert_eq!([&data[1]["line"], &data[1]["column"], &data[1]["length"]], [2, 25, 15]);
    let prompt = nodes.key::<Mode>("mode").variants::<Mode>().constant("RED", 1).prompt();
    for line in [
        "RecoveryNode (2 children)",
        "Sleep msec=\"..\"",
        "Mode: Idle, GoHome",
        "{n}: u32",
        "RED: i32",
    ] {
        assert!(prompt.contains(&format!("- {line}\n")), "{line} in {prompt}");
    }
}

#[test]
fn a_model_has_the_nodes_of_nav2_as_they_are() {
    let body = r#"<RecoveryNode number_of_retries="2"><Play name="go" id="a"/><Play name="mend" id="b"/></RecoveryNode>"#;
    let model = mission(body).model();
    model.assert(Rule::at_most(2, "mend"));
    assert!(matches!(model.check(Rule::at_most(1, "mend")), Verdict::Broken { .. }));
}

#[test]
fn retries_do_not_multiply_the_states_of_a_pipeline() {
    let body = r#"<RecoveryNode number_of_retries="6">
        <PipelineSequence><RateController><Play id="plan"/></RateController><Play name="follow" id="f"/></PipelineSequence>
        <RoundRobin wrap_around="true"><Play name="spin" id="s"/><Play id="wait"/></RoundRobin>
    </RecoveryNode>"#;
    let verdict = mission(body).model().check(Rule::never_together("follow", "spin"));
    assert!(
        matches!(&verdict, Verdict::Holds { effort, .. } if effort.steps < 60_000),
        "{verdict:?}"
    );
}

#[test]
fn a_short_run_breaks_a_rule_however_long_the_pipeline() {
    let stages = r#"<Play id="select"/>"#.repeat(8);
    let body = format!(
        r#"<RecoveryNode><PipelineSequence>{stages}<RateController><Play name="plan" id="p"/></RateController></PipelineSequence>
        <Play name="spin" id="s"/></RecoveryNode>"#
    );
    let verdict = mission(&body).model().check(Rule::only_after("plan", "spin"));
    assert!(
        matches!(&verdict, Verdict::Broken { effort, .. } if effort.steps < 1000),
        "{verdict:?}"
    );
}

#[test]
fn a_model_follows_keys() {
    let model = |script: &str| {
        let guarded = r#"<Say name="speak" text="{word}" _skipIf="is_quiet"/>"#;
        mission(&format!(r#"<Sequence><Script code="{script}"/>{guarded}</Sequence>"#)).model()
    };
    model("is_quiet := true; word := 'a'")
        .assert(Rule::at_most(0, "speak"))
        .assert(Rule::keys_are_set());
    let verdict = model("is_quiet := false").check(Rule::keys_are_set());
    assert!(matches!(verdict, Verdict::Broken { .. }), "{verdict:?}");
    let verdict = mission("<AlwaysSuccess/>").model().check(Rule::keys_are_set());
    assert!(matches!(verdict, Verdict::Holds { .. }), "{verdict:?}");
}

#[test]
fn damaged_text_is_refused_or_runs() {
    let nodes = registry();
    let text = file(
        r#"<PipelineSequence><Script code="n := 2; s := 'a' .. n" _skipIf="n > 9"/>
        <Parallel success_count="{n}"><Say text="{s}"/><LoopInt queue="1;2" value="{v}"><Say text="{v}"/></LoopInt></Parallel>
        <Switch2 variable="{s}" case_1="a" case_2="{n}"><Sleep msec="{n}"/><SubTree ID="Part" x="1"/><AlwaysFailure/></Switch2>
        </PipelineSequence>"#,
    )
    .replace("</root>", r#"<BehaviorTree ID="Part"><Say text="{x}"/></BehaviorTree></root>"#);
    let loads = (0..text.len())
        .step_by(2)
        .filter_map(|at| nodes.load_text(&[&text[..at], &text[at + 1..]].concat()).ok());
    let loaded = loads.inspect(|mission| _ = steps(mission.tree(), 3)).count();
    assert!((1..text.len() / 4).contains(&loaded), "{loaded}");
}

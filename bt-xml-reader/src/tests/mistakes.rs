//! Each mistake draws one report, with its place and its fix.

use super::{file, reports, survey};

#[track_caller]
fn assert_one(text: &str, expected: &[&str]) {
    let reports = reports(text);
    let is_right =
        matches!(&reports[..], [only] if expected.iter().all(|part| only.contains(part)));
    assert!(is_right, "expected one report with {expected:?}, and got {reports:#?}");
}

#[test]
fn a_report_shows_the_line_and_marks_the_place() {
    let expected = "Error a.xml:3:10: `Sleep` has no port `mesc`; did you mean `msec`?\n\
                    3 | <Sleep mesc=\"5\"/>\n  |        ^^^^^^^^";
    assert_eq!(reports(&file("  <Sleep mesc=\"5\"/>")), [expected]);
}

#[test]
fn mistakes_in_a_node() {
    for (body, column, fix) in [
        ("<Sequnce><A/></Sequnce>", 1, "did you mean `Sequence`?"),
        ("<Repeat><A/></Repeat>", 1, "needs `num_cycles`"),
        ("<Sleep msec='5s'/>", 8, "a whole number"),
        ("<Sleep msec='-1'/>", 8, "from 0"),
        ("<Inverter><A/><B/></Inverter>", 1, "takes one child, and has 2"),
        ("<Switch2 variable='{a}' case_1='1' case_2='2'><A/><B/></Switch2>", 1, "takes 3 children"),
        ("<Parallel success_count='2'><A/></Parallel>", 11, "write 1 or less"),
        ("<Precondition if='a' else='failure'><A/></Precondition>", 22, "`FAILURE`"),
        ("<LoopInt queue='1;x'><A/></LoopInt>", 10, "cannot be `x`"),
        ("<A _skipif='a'/>", 4, "did you mean `_skipIf`?"),
        ("<SubTree ID='Mian'/>", 1, "did you mean `Main`?"),
        ("<SubTree ID='Main'/>", 1, "in a circle"),
        ("<Script code='a := (1 +'/>", 24, "ends too soon"),
        ("<Script code='a := {b}'/>", 20, "without braces"),
        ("<Script code='a := 1 &lt; 2 and b'/>", 29, "write `&&`"),
        ("<Script code='a := \"x\" * 2'/>", 24, "write `..`"),
        ("<Sequence><A/>B/></Sequence>", 15, "begin it with `<`"),
        (
            "<Script code='stop := 1; stpo = 2'/>",
            26,
            "`stpo` is only assigned with `=`; did you mean `stop`?",
        ),
        (
            "<Script code='limit := 1; a := limt'/>",
            32,
            "`limt` is only read; did you mean `limit`?",
        ),
        (
            "<SetBlackboard output_key='{k}' value='1' _post=\"k := 'a'; a := 1\"/>",
            16,
            "without braces",
        ),
        ("<A/><B/>", 5, "`<Sequence>`"),
        ("<A b=c/>", 6, "straight quotes"),
        ("<Sequence><A></Sequence>", 11, "`<A>` is not closed"),
    ] {
        assert_one(&file(body), &[&format!("Error a.xml:3:{column}: "), fix]);
    }
}

#[test]
fn what_is_hardly_meant_is_a_warning() {
    assert_one(&file("<A _onFailure='done==false'/>"), &["Warning a.xml:3:20", "write `=`"]);
    let subtree =
        |body: &str| file(&format!("<SubTree ID='S'/></BehaviorTree><BehaviorTree ID='S'>{body}"));
    assert_one(&subtree("<Script code='a := 1'/>"), &["Warning", "written and never read"]);
    assert_one(&subtree("<A _skipIf='a'/>"), &["Warning", "read and never written"]);
    assert_eq!(reports(&subtree("<Script code='_a := 1; @b := 2'/>")), [""; 0]);
    assert_one(&file("<A _skipIf='battery = 30'/>"), &["Warning a.xml:3:13", "write `==`"]);
    assert_eq!(reports(&file("<A _skipIf='battery := 30'/>")), [""; 0]);
}

#[test]
fn a_digit_a_plural_or_an_axis_is_no_slip() {
    let code = "pose1 := pose2; goal := goals; goal_x := goal_y; poseA := poseB";
    assert_eq!(reports(&file(&format!("<Script code='{code}'/>"))), [""; 0]);
}

#[test]
fn what_may_be_meant_otherwise_is_a_warning() {
    assert_one(&file("<A _unless='a'/>"), &["Warning", "`_unless` would be ignored"]);
    assert_one(
        &file("<A _skipIf='stop' _onStart='stop := false' _post='stpo := true'/>"),
        &["Warning", "`stpo` is only written; did you mean `stop`?"],
    );
    assert_one(
        &file("<Switch2 variable='{a}' case_1='1.1' case_2='1.10'><A/><A/><A/></Switch2>"),
        &["Warning", "never taken, since `case_1` is the same number"],
    );
    assert_one(&file("<RoundRobin><A/></RoundRobin>"), &["Warning", "Jazzy", "wrap_around"]);
    let draft = file("<A/></BehaviorTree><BehaviorTree ID='Draft'><Inverter/>");
    assert_one(
        &draft.replace("<root", "<root main_tree_to_execute='Main'"),
        &["Warning", "one child"],
    );
}

#[test]
fn a_remapping_that_is_forgotten_or_misspelt_is_a_warning() {
    let project = |attributes: &str| {
        let model =
            "<TreeNodesModel><Action ID='Go'><input_port name='at'/></Action></TreeNodesModel>";
        let subtree = "<BehaviorTree ID='S'><Go at='{speed}'/>";
        file(&format!("<SubTree ID='S' {attributes}/></BehaviorTree>{model}{subtree}"))
    };
    assert_one(&project(""), &["Warning", "`speed` is read and never written inside `S`"]);
    assert_one(&project("speed='1' sped='2'"), &["Warning a.xml:3:27", "did you mean `speed`?"]);
    assert_eq!(reports(&project("speed='1' stale='2'")), [""; 0]);
    let slip = reports(&project("sped='2'"));
    assert!(
        slip.iter()
            .any(|it| it.starts_with("Error") && it.contains("its `<SubTree>` gives `sped`"))
    );
}

#[test]
fn a_name_that_another_use_gives_is_no_slip() {
    let uses = "<Sequence><SubTree ID='S' left='1'/><SubTree ID='S' lift='2'/></Sequence>";
    let text =
        file(&format!("{uses}</BehaviorTree><BehaviorTree ID='S'><A a='{{left}}' b='{{lift}}'/>"));
    assert_eq!(reports(&text), [""; 0]);
}

#[test]
fn a_node_of_the_users_may_resemble_a_built_in_one() {
    assert_eq!(reports("<root><BehaviorTree><Sleep/></BehaviorTree></root>"), [""; 0]);
    for body in ["<Repeater><A/></Repeater>", "<Sweep area='hall'/>", "<Relay/>"] {
        assert_eq!(reports(&file(body)), [""; 0]);
    }
}

#[test]
fn what_would_be_ignored_is_reported() {
    let subtree = |outer: &str, inner: &str| {
        file(&format!("<SubTree ID='S' {outer}/></BehaviorTree><BehaviorTree ID='S' {inner}><A/>"))
    };
    assert_one(&subtree("onlyIf='safe'", ""), &["Warning", "did you mean `_onlyIf`?"]);
    assert_one(&subtree("", "_onlyIf='@safe'"), &["Warning", "`_onlyIf` would be ignored here"]);
    assert_one(&file("<Sequence><A/><![CDATA[ <B/> ]]></Sequence>"), &["text among the nodes"]);
    assert_one(
        &file("<Script code='max_speed := 1; limit := maxSpeed'/>"),
        &["`maxSpeed` is only read; did you mean `max_speed`?"],
    );
}

#[test]
fn nav2s_nodes_and_shared_keys_are_held_against_a_model() {
    let modelled = |body: &str| {
        let model = "<Action ID='Plan'><output_port name='path' type='nav_msgs::msg::Path'/></Action>\
                     <Action ID='Go'><input_port name='to' type='Pose'/><input_port name='by' type='Path'/></Action>";
        file(body).replace("</root>", &format!("<TreeNodesModel>{model}</TreeNodesModel></root>"))
    };
    assert_one(
        &modelled("<RateController hzz='1'><Go/></RateController>"),
        &["did you mean `hz`?"],
    );
    assert_one(
        &modelled("<RecoveryNode><Go/></RecoveryNode>"),
        &["takes 2 children, and this has 1"],
    );
    let shared =
        |port| modelled(&format!("<Sequence><Plan path='{{p}}'/><Go {port}='{{p}}'/></Sequence>"));
    assert_one(&shared("to"), &["`p` is `nav_msgs::msg::Path`", "but this port is `Pose`"]);
    assert_eq!(reports(&shared("by")), [""; 0]);
}

#[test]
fn mistakes_among_files() {
    assert_one("<root><include path='b.xml'/></root>", &["a.xml:1:7", "cannot read `b.xml`"]);
    assert_one("<!DOCTYPE r [<!ENTITY a 'b'>]><root/>", &["entities are not expanded"]);
    assert_one(&file("<A/></BehaviorTree><BehaviorTree ID='B'><A/>"), &["`--main ID`"]);
    let include = |path: &str| format!("<root><include path='{path}'/></root>");
    let circle =
        survey([("a.xml", include("b.xml").as_bytes()), ("b.xml", include("a.xml").as_bytes())]);
    assert!(circle.reports().any(|(_, text)| text.starts_with("b.xml:1:7: `a.xml` includes this")));
}

#[test]
fn input_past_a_limit_is_refused() {
    assert_one(&file(&"<Inverter>".repeat(100_000)), &["nest at most 128"]);
    assert_one(&file(&format!("<Script code='a := {}'/>", "(".repeat(30_000))), &["at most 128"]);
    assert_one(&file(&format!("<Script code='a := 1{}'/>", "+1".repeat(30_000))), &["at most 128"]);
    assert_one(
        &file(&format!("<Script code='{}'/>", "a := 1;".repeat(10_000))),
        &["at most 64 KB"],
    );
    assert_one(&file(&"<A/>".repeat(100_001)), &["at most 100000 elements"]);
    let levels = |count: usize, uses: usize| {
        let level = |it: usize| {
            let uses = format!("<SubTree ID='{}'/>", it + 1).repeat(uses);
            format!("<BehaviorTree ID='{it}'><Sequence>{uses}</Sequence></BehaviorTree>")
        };
        let levels = String::from_iter((0..count).map(level));
        format!(
            "<root main_tree_to_execute='0'>{levels}<BehaviorTree ID='{count}'><A/></BehaviorTree></root>"
        )
    };
    assert_one(&levels(30, 10), &["at most 65535 nodes"]);
    assert_one(&levels(1000, 1), &["nest at most 32"]);
}

//! `pleach check`, `scaffold` and `draw`, as a user runs them.

use std::fs;
use std::process::Command;

const ERRAND: &str = "../tests/xml/trees/errand.xml";

/// The exit code, and what was printed and reported.
fn pleach(arguments: &[&str]) -> (i32, String, String) {
    let output = Command::new(env!("CARGO_BIN_EXE_pleach")).args(arguments).output().unwrap();
    let [printed, reported] =
        [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    (output.status.code().unwrap(), printed, reported)
}

fn on_tree(verb: &[&str], body: &str) -> (i32, String, String) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a tree.xml");
    fs::write(
        &path,
        format!("<root BTCPP_format='4'><BehaviorTree>\n{body}</BehaviorTree></root>"),
    )
    .unwrap();
    pleach(&[verb, &[path.to_str().unwrap()]].concat())
}

#[test]
fn check_exits_with_1_only_on_an_error() {
    assert_eq!(pleach(&["check", ERRAND]), (0, String::new(), String::new()));
    let (code, _, reported) = on_tree(&["check"], "<Script code='a == 1'/>");
    assert!(code == 0 && reported.starts_with("warning: "), "{reported}");
    for verb in ["check", "scaffold", "draw"] {
        let (code, printed, reported) = on_tree(&[verb], "<Inverter/>");
        assert_eq!((code, &*printed, reported.matches("error").count()), (1, "", 1));
        assert!(reported.contains("a tree.xml:2:1: `Inverter` takes one child"), "{reported}");
    }
}

#[test]
fn what_goes_against_a_model_is_an_error_only_if_strict() {
    let (model, body) =
        ("--model=../tests/xml/trees/palette.xml", "<push-door tries='-1' froce='1'/>");
    let (code, _, reported) = on_tree(&["check", model], body);
    assert!(
        code == 0
            && reported.contains("`tries` cannot be `-1`")
            && reported.contains("did you mean `force`?"),
        "{reported}"
    );
    assert_eq!(on_tree(&["check", model, "--strict"], body).0, 1);
}

#[test]
fn a_release_of_nav2_settles_what_a_round_robin_means() {
    let body = "<RoundRobin><A/></RoundRobin>";
    assert!(on_tree(&["check"], body).2.contains("--nav2 jazzy"));
    assert_eq!(on_tree(&["check", "--nav2=jazzy"], body), (0, String::new(), String::new()));
}

#[test]
fn a_key_that_is_listed_is_no_slip() {
    let body = "<Script code='limit := limt'/>";
    assert_eq!((on_tree(&["check"], body).0, on_tree(&["check", "--key=limt"], body).0), (1, 0));
    let body = r#"<ScriptCondition code="limt > 3"/>"#;
    assert_eq!((on_tree(&["check"], body).0, on_tree(&["check", "--key=limit"], body).0), (0, 1));
}

#[test]
fn scaffold_writes_every_mission_and_imports_nav2s_nodes() {
    let folder = tempfile::tempdir().unwrap();
    let model = "<TreeNodesModel><Action ID='Go'><output_port name='code' type='uint16'/>\
                 <input_port name='planner' type='string' default='&quot;grid&quot;'/>\
                 <input_port name='to' type='geometry_msgs::msg::PoseStamped'/></Action></TreeNodesModel>";
    let files = [
        ("patrol.xml", "<include path='elsewhere/parts.xml'/>", "<SubTree ID='Part'/>"),
        ("dock.xml", model, "<RateController><Go to='{dock}'/></RateController>"),
    ];
    let mut paths = Vec::from(files.map(|(name, head, body)| {
        let text = format!("<root main_tree_to_execute='Main'>{head}<BehaviorTree ID='Main'>{body}</BehaviorTree></root>");
        fs::write(folder.path().join(name), text).unwrap();
        folder.path().join(name)
    }));
    paths.push(folder.path().join("parts.xml"));
    fs::write(&paths[2], "<root><BehaviorTree ID='Part'><Go to='{a}'/></BehaviorTree></root>")
        .unwrap();
    let arguments = ["scaffold"].into_iter().chain(paths.iter().map(|it| it.to_str().unwrap()));
    let (_, module, reported) = pleach(&Vec::from_iter(arguments));
    for part in [
        "tree Patrol(",
        "tree Dock(",
        "nav2::RateController;",
        "Option<u16>",
        "to: PoseStamped",
        "default = \"grid\")",
    ] {
        assert!(module.contains(part), "{part} in {module}{reported}");
    }
    assert_eq!(
        (module.matches("xml_tree! {").count(), module.matches("struct Go").count()),
        (2, 1)
    );
}

/// The tests of `pleach` compile that module.
#[test]
fn scaffold_prints_a_module() {
    let (code, printed, _) = pleach(&["scaffold", "../tests/xml/trees/palette.xml"]);
    let expected = fs::read_to_string("../tests/xml/scaffolded.rs").unwrap();
    assert_eq!((code, printed.replace("../", "")), (0, expected));
}

#[test]
fn draw_nests_subtrees() {
    let (_, printed, _) = pleach(&["draw", ERRAND, "--main", "Fetch it"]);
    let expected = "\
✱ SequenceStar
├─ ◇ RetryUntilSuccesful num_attempts=\"2\"
│  └─ □ grab · play.it id=\"grab\" script=\"RFS\"
└─ ▣ Tell news=\"what\"
   └─ □ Say text=\"{news}\"
";
    assert_eq!(printed, expected);
}

#[test]
fn text_from_a_file_stays_text_in_a_drawing() {
    let body = "<A name='&quot;]; evil [&lt;b&gt;&#27;[2J&#10;' _skipIf='a'/>";
    for (format, start) in [("text", "◇ _skipIf"), ("mermaid", "flowchart"), ("dot", "digraph")] {
        let (_, printed, _) = on_tree(&["draw", "--format", format], body);
        assert!(printed.starts_with(start) && !printed.contains('\u{1b}'), "{printed}");
        assert!(
            format == "text" || !printed.replace("\\\"", "_").contains("\"]; evil"),
            "{printed}"
        );
    }
}

#[test]
fn text_from_a_file_stays_text_in_a_scaffold() {
    let id = "&quot;} fn evil() {} /* &#10; type";
    let (_, module, _) =
        on_tree(&["scaffold"], &format!("<Action ID='{id}' type='1' self='{{a b}}'/>"));
    assert!(module.contains(r#""\"} fn evil() {} /* \n type" => FnEvilType,"#), "{module}");
    assert_eq!(module.matches("evil").count(), 1, "{module}");
    assert!(module.contains("pub r#type: String"), "{module}");
}

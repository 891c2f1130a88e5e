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

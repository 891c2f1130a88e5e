//! A file as people save it means what the clean one does.

use super::{file, survey};
use crate::keys::mentions;
use crate::model::Node;
use crate::survey::Survey;

const BODY: &str = "<Sequence>\n<Say text=\"é &amp; {x}\" to=\"{y}\"/>\n\
                    <ScriptCondition code=\"a &lt; 2 &amp;&amp; b\"/>\n</Sequence>";

/// The nodes with their ports, and the keys that their scripts name.
fn meaning(survey: &Survey) -> String {
    assert_eq!(Vec::from_iter(survey.reports()), []);
    let ports = |node: &Node| Vec::from_iter(node.ports().iter().map(|it| it.argument.clone()));
    let nodes = Vec::from_iter(survey.project.nodes().map(|node| (&node.id, ports(node))));
    let keys = Vec::from_iter(survey.project.trees.iter().flat_map(mentions).map(|it| it.key));
    format!("{nodes:?} {keys:?}")
}

fn read(bytes: &[u8]) -> String {
    meaning(&survey([("a.xml", bytes)]))
}

#[test]
fn spellings_of_one_file() {
    let clean = file(BODY);
    for variant in [
        format!("\u{feff}{clean}"),
        format!("\n <?xml version=\"1.0\"?>\n<!-- a -- b -->{clean}\n"),
        clean.replace('\n', "\r\n"),
        clean.replace("&amp;", "&").replace("&lt;", "<"),
        clean.replace('"', "'"),
        clean.replace(" BTCPP_format=\"4\"", ""),
        clean.replace("<Say", "<Action ID=\"Say\" _collapsed=\"true\" _description=\"hi\""),
        clean.replace("\"4\"", "\"4.0\"").replace("<Sequence", "<Sequence ed:x='1'"),
        clean.replace("2 ", "2\n    "),
    ] {
        assert_eq!(read(variant.as_bytes()), read(clean.as_bytes()), "{variant}");
    }
}

#[test]
fn an_encoding_that_the_file_declares_is_read() {
    let declared = format!("<?xml version='1.0' encoding='ISO-8859-1'?>{}", file(BODY));
    let latin: Vec<_> = declared.chars().map(|letter| letter as u8).collect();
    let wide: Vec<_> =
        format!("\u{feff}{}", file(BODY)).encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [latin, wide] {
        assert_eq!(read(&bytes), read(file(BODY).as_bytes()));
    }
}

#[test]
fn another_encoding_is_named_as_the_cause() {
    let latin: Vec<_> = file(BODY).chars().map(|letter| letter as u8).collect();
    let wide: Vec<_> = file(BODY).encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [latin, wide] {
        assert!(survey([("a.xml", &bytes)]).reports().all(|(_, text)| text.contains("as UTF-8")));
        assert!(survey([("a.xml", &bytes)]).has_errors());
    }
}

#[test]
fn a_project_stands_for_its_files() {
    let project = "<root BTCPP_format=\"4\"><include path=\"a.xml\"/><TreeNodesModel/></root>";
    let whole = survey([("p.btproj", project.as_bytes()), ("a.xml", file(BODY).as_bytes())]);
    assert_eq!(meaning(&whole), read(file(BODY).as_bytes()));
}

//! A file as people save it means what the clean one does.

use super::{file, survey};

const BODY: &str = "<Sequence>\n<Say text=\"é &amp; {x}\" to=\"{y}\"/>\n\
                    <ScriptCondition code=\"a &lt; 2 &amp;&amp; b\"/>\n</Sequence>";

fn scaffold(bytes: &[u8]) -> String {
    let survey = survey([("a.xml", bytes)]);
    survey.scaffold().unwrap_or_else(|| panic!("{:?}", Vec::from_iter(survey.reports())))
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
        clean.replace("2 ", "2\n    "),
    ] {
        assert_eq!(scaffold(variant.as_bytes()), scaffold(clean.as_bytes()), "{variant}");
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
    let module =
        survey([("p.btproj", project.as_bytes()), ("a.xml", file(BODY).as_bytes())]).scaffold();
    assert_eq!(module.unwrap().replace("p.btproj", "a.xml"), scaffold(file(BODY).as_bytes()));
}

#[test]
fn text_from_a_file_stays_text_in_a_scaffold() {
    let id = "&quot;} fn evil() {} /* &#10; type";
    let module =
        scaffold(file(&format!("<Action ID=\"{id}\" type=\"1\" self=\"{{a b}}\"/>")).as_bytes());
    let items = syn::parse_file(&module).unwrap().items;
    assert!(!items.iter().any(|item| matches!(item, syn::Item::Fn(_))), "{module}");
    assert!(module.contains("pub r#type: String"), "{module}");
}

//! What must hold of any input. The fuzz target shares this file.

use std::path::PathBuf;

use pleach_xml_reader::project::Request;
use pleach_xml_reader::survey::{Rigour, Survey};

use crate::xml::compile;

/// Whatever `file` is, each report has its place, and all Rust that comes of it parses.
pub fn survive(file: &[u8]) {
    let files = [("a.xml", file)];
    let request = Request { paths: vec![PathBuf::from("a.xml")], ..Request::default() };
    let survey = Survey::new(&request, &files, Rigour::Checking);
    for (_, report) in survey.reports() {
        assert!(report.contains("a.xml:"), "{report}");
        assert!(!report.contains(|letter: char| letter.is_control() && letter != '\n'), "{report}");
    }
    let input = r#"tree Fuzzed(cx: &mut Cx, p: u8) from "a.xml" { keys { k: Pose }, nodes { L => if p > 0 } }"#;
    syn::parse2::<syn::File>(compile(input.parse().unwrap(), &files)).unwrap();
}

pub fn survive_script(script: &str) {
    let code = script.replace('&', "&amp;").replace('"', "&quot;");
    let node = format!("<SubTree ID=\"S\" a=\"{{k}}\" _skipIf=\"{code}\"/>");
    let trees = format!(
        "<BehaviorTree ID=\"M\"><Sequence>{node}<SubTree ID=\"S\" b=\"1\"/></Sequence></BehaviorTree>\
         <BehaviorTree ID=\"S\"><Script code=\"{code}\"/></BehaviorTree>"
    );
    survive(format!("<root BTCPP_format=\"4\">{trees}</root>").as_bytes());
}

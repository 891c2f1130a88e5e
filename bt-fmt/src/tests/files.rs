//! What stays as it is.

use super::{assert_same, format, steady};
use crate::file::compiles;

const UNTIDY: &str = "tree!{tree A(cx:&mut Cx){Once{do cx.go( 1 )}}}";
const TIDY: &str = "tree! {\n    tree A(cx: &mut Cx) {\n        Once { do cx.go(1) }\n    }\n}";

#[test]
fn only_calls_in_plain_rust_are_formatted() {
    let around = format!(
        "#!/usr/bin/env cargo\nfn  ugly( ) {{\t}}  \n// {UNTIDY}\n/** {UNTIDY} */\n\
        const É: &str = r#\"{UNTIDY}\"#;\nmacro_rules! wrap {{ () => {{ {UNTIDY} }} }}\n\
        quote::quote! {{ {UNTIDY} }}\nego_tree::tree!( 'a'=>{{ 'b' }} );\n\
        #[rustfmt::skip]\n{UNTIDY}\n#[rustfmt::skip]\nfn f() {{ {UNTIDY} }}\n\
        mod m {{ #![rustfmt::skip] fn f() {{}} {UNTIDY} }}\n\
        #[rustfmt::skip::macros(vec, tree)]\nmod k {{ {UNTIDY} }}\n\
        mod n {{ #![rustfmt::skip::macros(tree)] fn f() {{}} {UNTIDY} }}\n\
        tree! {{ #[rustfmt::skip] tree  A(cx:&mut Cx){{Yield}} }}\npleach::"
    );
    assert_same(&steady(&format!("{around}{UNTIDY}  "), compiles), &format!("{around}{TIDY}  "));
}

#[test]
fn line_endings_and_tabs_are_those_of_the_file() {
    let file = |tree: &str| format!("fn f() {{\r\n\t{tree}\r\n}}\r\n");
    let written = "tree! { tree A(cx: &mut Cx) { // Note.\r\n do { say(\"a\r\n  b\n\"); } } }";
    let expected = "tree! {\r\n\t\ttree A(cx: &mut Cx) { // Note.\r\n\t\t\tdo {\r\n\
        \t\t\t\tsay(\"a\r\n  b\n\");\r\n\t\t\t}\r\n\t\t}\r\n\t}";
    assert_same(&steady(&file(written), compiles), &file(expected));
}

#[test]
fn a_faulty_tree_is_left_with_one_message() {
    for (body, at_fault, message) in [
        ("Sequence { do a do b,  Sequnce { } }", "a do b", "expected `,` after this"),
        ("Once  { do cx.go(1 2) }", "2)", "expected `,`"),
    ] {
        let faulty = format!("  tree  Bad(cx: &mut Cx) {{\n\t{body}}}");
        let found = format(&format!("tree! {{\n{faulty} tree A(cx:&mut Cx){{Yield}} }}"), compiles);
        let good = "    tree A(cx: &mut Cx) {\n        Yield\n    }";
        assert_same(&found.text, &format!("tree! {{\n{faulty}\n{good}\n}}"));
        let [fault] = &found.faults[..] else { panic!("{:?}", found.faults) };
        assert!(found.text[fault.offset..].starts_with(at_fault), "{fault:?}");
        assert!(fault.message.contains(message), "{fault:?}");
    }
}

#[test]
fn a_bare_cr_is_named() {
    for text in [format!("/// Doc.\r{UNTIDY}\r"), UNTIDY.replace("Once{", "Once{ // Why.\r")] {
        let found = format(&text, compiles);
        assert!(found.faults[0].message.contains("bare CR"), "{:?}", found.faults);
        assert!(found.text == text && text[found.faults[0].offset..].starts_with('\r'));
    }
    assert!(format("tree! { \r", compiles).faults[0].message.contains("no partner"));
}

#[test]
fn spaces_that_mean_something_stay() {
    for (written, expected) in [
        ("do f( stringify!(a+b ), 1 )", "do f(stringify!(a+b ), 1)"),
        ("do pick!( & & 1,&&2 )", "do pick!(& &1, &&2)"),
        ("do f( cx.t.0 .0,cx.t.0.0 )", "do f(cx.t.0 .0, cx.t.0.0)"),
    ] {
        let found = steady(&format!("tree! {{ tree A(cx: &mut Cx) {{ {written} }} }}"), compiles);
        assert!(found.contains(expected), "{found}");
    }
    let documented = TIDY.replace("    tree", "    /// A line break  \n    /// follows.\n    tree");
    assert_same(&steady(&documented, compiles), &documented);
}

#[test]
fn input_past_the_limits_is_refused() {
    let deep = "Once {".repeat(5_000) + "Yield" + &"}".repeat(5_000);
    let long = format!("do [{}]", "1,".repeat(6_000));
    for (body, message) in [(deep, "levels deep"), (long, "10000 tokens")] {
        let written = format!("tree! {{ tree A(cx: &mut Cx) {{ {body} }} }}");
        let found = format(&written, compiles);
        assert_eq!(found.text, written);
        assert!(found.faults[0].message.contains(message), "{:?}", found.faults);
    }
}

#[test]
fn rust_that_rustfmt_refuses_spoils_nothing_else() {
    let written = "tree! { tree A(cx: &mut Cx) { Sequence { do f( let a = 1 ), do g( 1 ) } } }";
    assert!(steady(written, compiles).contains("Sequence { do f( let a = 1 ), do g(1) }"));
}

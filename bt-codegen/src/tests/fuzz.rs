use super::mutate::{compile_damaged, compile_text};
use super::{Language, on_rustc_stack};

#[test]
fn damaged_input_compiles_to_something_that_parses() {
    on_rustc_stack(|| {
        let mut rng = fastrand::Rng::with_seed(1);
        for case in 0..150 {
            compile_damaged(case % 12, &mut |limit| rng.usize(..limit));
        }
    });
}

#[test]
fn an_attribute_named_by_a_keyword_is_not_passed_on() {
    let source = "#[as(a)] #[cfg_attr(b, fn(c))] tree Task(cx: &mut u8) { Success }";
    assert!(compile_text(source, Language::Tree));
}

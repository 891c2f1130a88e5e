//! Fuzzes both parsers: `cargo +nightly fuzz run parsers`, from `bt-codegen`.

#![no_main]

#[path = "../src/tests/mutate.rs"]
mod mutate;

use libfuzzer_sys::Corpus;
use pleach_codegen::{Language, compile};

libfuzzer_sys::fuzz_target!(|input: &[u8]| -> Corpus {
    let [mode, input @ ..] = input else { return Corpus::Reject };
    let text = String::from_utf8_lossy(input);
    let in_a_tree = |body: &str| format!("tree Fuzzed(cx: &mut Cx) {{ {body} }}");
    let was_tokens = match mode % 5 {
        0 => mutate::compile_text(&text, Language::Tree),
        1 => mutate::compile_text(&in_a_tree(&text), Language::Tree),
        2 => mutate::compile_text(&in_a_tree(&text), Language::Logic),
        3 => mutate::compile_text(&in_a_tree(&format!("Default = {text:?};")), Language::Logic),
        _ => {
            let mut picks =
                input.chunks_exact(2).map(|two| usize::from(two[0]) << 8 | usize::from(two[1]));
            mutate::compile_damaged(input.len() / 6, &mut |limit| {
                picks.next().unwrap_or(0) % limit
            });
            true
        }
    };
    if was_tokens { Corpus::Keep } else { Corpus::Reject }
});

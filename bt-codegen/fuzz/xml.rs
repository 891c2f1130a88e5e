//! Fuzzes the XML and script parsers, and all that follows them: `cargo +nightly fuzz run xml`, from
//! `bt-codegen`. The files in `tests/xml/trees` make a good corpus.

#![no_main]

#[path = "../src/xml/tests/damage.rs"]
mod damage;

use pleach_codegen::xml;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    match input {
        [b'=', script @ ..] => damage::survive_script(&String::from_utf8_lossy(script)),
        file => damage::survive(file),
    }
});

//! One file in `ui/` for each mistake, beside the message that it must draw.

use std::fs;
use std::path::Path;

#[test]
fn each_mistake_draws_its_message() {
    let cases = trybuild::TestCases::new();
    cases.compile_fail("tests/ui/*.rs");
    if cfg!(feature = "xml") {
        // The cases are built in a crate of trybuild's, and their paths start at its manifest.
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("../tests/trybuild/pleach");
        fs::create_dir_all(&folder).unwrap();
        fs::copy("tests/ui/xml/mistakes.xml", folder.join("mistakes.xml")).unwrap();
        cases.compile_fail("tests/ui/xml/*.rs");
    }
}

//! Seeded damage to files and scripts.

mod damage;

use fastrand::Rng;

use self::damage::{survive, survive_script};

const FILES: [&str; 4] = [
    include_str!("../../../../examples/xml_navigate/navigate.xml"),
    include_str!("../../../../tests/xml/trees/parts/old.xml"),
    include_str!("../../../../tests/xml/trees/steady.xml"),
    include_str!("../../../../tests/xml/trees/deliver.xml"),
];

#[test]
fn a_damaged_file_is_refused_or_compiled() {
    let mut rng = Rng::with_seed(1);
    for case in 0..400 {
        let mut bytes = FILES[case % FILES.len()].as_bytes().to_vec();
        for _ in 0..rng.usize(..4) {
            let (at, from) = (rng.usize(..bytes.len()), rng.usize(..bytes.len()));
            let piece = match rng.u8(..3) {
                0 => vec![*rng.choice(b"<>&\"'{}@=;_/ \n\xff").unwrap()],
                1 => bytes[from..].iter().take(rng.usize(..30)).copied().collect(),
                _ => Vec::new(),
            };
            bytes.splice(at..bytes.len().min(at + rng.usize(..4)), piece);
        }
        survive(&bytes);
    }
}

#[test]
fn any_run_of_tokens_is_refused_or_compiled() {
    let operands =
        ["a", "b", "@k", "MAX", "1", "0x1F", ".5", "'t'", "true", "(a)", "-b", "!a", "é", "("];
    let signs = [":=", "+=", "==", "<", "&&", "..", "+", "/", "|", "?", ":", ";", ")"];
    let mut rng = Rng::with_seed(2);
    for _ in 0..400 {
        let token = |at: usize| {
            *rng.choice(if at.is_multiple_of(2) { &operands[..] } else { &signs }).unwrap()
        };
        let tokens = Vec::from_iter((0..9).map(token));
        survive_script(&tokens[..1 + 2 * rng.usize(..5)].join(" "));
    }
}

//! Seeded properties of the two parsers.

use fastrand::Rng;

use super::damage::{survive, survive_script};
use crate::xml::script::{self, Expr, Form};
use crate::xml::source::Place;

const FILES: [&str; 4] = [
    include_str!("../../../../examples/xml_navigate/navigate.xml"),
    include_str!("../../../../tests/xml/trees/parts/old.xml"),
    include_str!("../../../../tests/xml/trees/steady.xml"),
    include_str!("../../../../tests/xml/trees/deliver.xml"),
];

/// From the loosest to the tightest.
const OPERATORS: [&[&str]; 6] = [&["||"], &["&&"], &["|", "^"], &["&"], &["+", "-"], &["*", "/"]];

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

#[test]
fn brackets_that_precedence_makes_needless_change_nothing() {
    /// An expression with the fewest brackets and with all, and the level of its operator.
    fn random(rng: &mut Rng, depth: usize) -> (String, String, usize) {
        if depth == 0 || rng.u8(..4) == 0 {
            let operand =
                format!("{}{}", rng.choice(["", "-", "!", "~"]).unwrap(), rng.lowercase());
            return (operand.clone(), format!("({operand})"), OPERATORS.len());
        }
        let level = rng.usize(..OPERATORS.len());
        let sign = rng.choice(OPERATORS[level]).unwrap();
        let [(left, full_left), (right, full_right)] = [level, level + 1].map(|least| {
            let (bare, full, own) = random(rng, depth - 1);
            (if own < least { format!("({bare})") } else { bare }, full)
        });
        (format!("{left} {sign} {right}"), format!("({full_left}{sign}{full_right})"), level)
    }

    fn outline(expr: &Expr) -> String {
        let operands = Vec::from_iter(expr.operands().iter().map(outline));
        match &expr.form {
            Form::Key(name) => name.clone(),
            Form::Unary(operator, _) => format!("{operator:?}{operands:?}"),
            Form::Binary(operator, _) => format!("{operator:?}({})", operands.join(" ")),
            _ => unreachable!(),
        }
    }

    let parsed = |text: &str| {
        let script =
            script::parse(text, &|part| Place { file: 0, start: part.start, end: part.end });
        outline(&script.unwrap().statements[0])
    };
    let mut rng = Rng::with_seed(3);
    for _ in 0..1000 {
        let (bare, full, _) = random(&mut rng, 4);
        assert_eq!(parsed(&bare), parsed(&full), "{bare}");
    }
}

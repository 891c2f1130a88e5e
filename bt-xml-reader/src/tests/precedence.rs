//! A seeded property of the parser of scripts.

use fastrand::Rng;

use crate::script::{self, Expr, Form};
use crate::source::Place;

/// From the loosest to the tightest.
const OPERATORS: [&[&str]; 6] = [&["||"], &["&&"], &["|", "^"], &["&"], &["+", "-"], &["*", "/"]];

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

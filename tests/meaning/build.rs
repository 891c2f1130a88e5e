//! Writes trees with random Rust in each position, and beside each a function with the same Rust.

use std::path::Path;
use std::{env, fs};

use self::grammar::Grammar;

mod grammar;

const CASES: u64 = 8;

/// A node that notes what its Rust, at `?`, came to; the rule for that Rust; and a function's way.
#[rustfmt::skip]
const POSITIONS: &[(&str, &str, &str)] = &[
    ("do $cx.count = ?, do $cx.note_count()", "~Number", "?"),
    ("run Note(?)", "~Number", "?"),
    ("run ? as u32", "~Number", "?"),
    ("run Read with ?, do $cx.note(READ.get())", "~Number + 0", "?"),
    ("use Noted(?, 0)", "~Number", "?"),
    ("use Noted(0, ?)", "~Number", "?"),
    ("@Note(?)", "~Number", "?"),
    ("Match(?) { n => run Note(n) }", "~Number", "?"),
    ("Match(()) { () => use Noted(?, 0) }", "~Number", "?"),
    ("do $cx.count = 0, Repeat(?) { do $cx.count += 1 }, do $cx.note_count()", "~Number", "?"),
    ("Service($cx.count = ?, every = 1s) { do $cx.note_count() }", "~Number", "?"),
    ("Fallback { Sequence { if ?, do $cx.note(true) }, do $cx.note(false) }", "~Truth", "?"),
    ("Fallback { Sequence { do ?, do $cx.note(true) }, do $cx.note(false) }", "~Truth", "?"),
    ("Fallback { Guard(?, abort = none) { do $cx.note(true) }, do $cx.note(false) }", "~Truth", "?"),
    ("Fallback { Sequence { While(?) { Failure }, do $cx.note(false) }, do $cx.note(true) }", "~Truth", "?"),
    ("Match(0) { _ if ? => do $cx.note(true), _ => do $cx.note(false) }", "~Truth", "?"),
    ("Sequence { let n: u32 = ?, do $cx.note(n) }", "~Number", "?"),
    ("Sequence { let ref n: u32 = run Made(?), do $cx.note(n) }", "~Number", "?"),
    ("Guard(let n: u32 = ?, on_change = restart) { do $cx.note(n) }", "~Number", "?"),
    ("Invert { While(let n: u32 = ?) { Invert { do $cx.note(n) } } }", "~Number", "?"),
    ("For(n: u32 in Some(?)) { do $cx.note(n) }", "~Number", "?"),
    ("Match(?, abort = self) { n: u32 => Sequence { run Note(n) } }", "~Number", "?"),
    ("use Handed { run Note(?) }", "~Number", "?"),
    ("Priority { ? => do $cx.note(true), _ => do $cx.note(false) }", "~Truth", "?"),
    ("Forget(?) { do $cx.note(true) }", "~Truth", "true | (?)"),
    ("Utility { 2.5 => do $cx.note(false), ? as f32 => do $cx.note(true) }", "~Operand", "? as f32 > 2.5"),
    ("Fallback { Random { ? => do $cx.note(true) }, do $cx.note(false) }", "~Number", "(?) > 0"),
    ("Fallback { Sequence { let ? = $cx.a, do $cx.note(true) }, do $cx.note(false) }", "~Pattern", "matches!($cx.a, ?)"),
    ("Fallback { Guard(let ? = $cx.a) { do $cx.note(true) }, do $cx.note(false) }", "~Pattern", "matches!($cx.a, ?)"),
    ("Sequence { let ref named: Named<?> = Named::new(), do $cx.note(named.name()) }", "~Type", "type_name::<?>()"),
    ("use Applied(?, $k)", "~Closure", "apply(?, $k)"),
    ("Wait(?), do $cx.note_time()", "~Length", "?"),
    ("Invert { Timeout(?) { Running } }, do $cx.note_time()", "~Length", "?"),
    ("Match($cx.a) { ? => do $cx.note(true), _ => do $cx.note(false) }", "~Pattern", "match $cx.a { ? => true, _ => false }"),
    ("Match($cx.two()) { ? => do $cx.note(true), _ => do $cx.note(false) }", "~Compound", "match $cx.two() { ? => true, _ => false }"),
    ("run Named::<?>::new()", "~Type", "type_name::<?>()"),
    ("run Named::new() as Named<?>", "~Type", "type_name::<?>()"),
    ("use Naming::<?>", "~Type", "type_name::<?>()"),
    ("@Named::<?>", "~Type", "type_name::<?>()"),
    ("do $cx.note(parameter_of(Header::new))", "", "type_name::<$parameter>()"),
    ("do $cx.note(context_of(Header::tick))", "", "type_name::<$context>()"),
];

/// Those that a fragment's own text cannot use.
const FRAGMENTS: &[&str] = &[
    "$number",
    "$truth",
    "$pattern",
    "$type",
    "$word",
    "$object",
    "$constant",
    "$negative",
    "$field",
    "$two",
    "$local",
];

fn main() {
    let (first, count) = (setting("PLEACH_SEED", 0), setting("PLEACH_CASES", CASES));
    let seeds = first..first + count;
    let cases: String = seeds.clone().map(case).collect();
    let list: String = seeds.map(|seed| format!("case!({seed}, seed_{seed}),")).collect();
    let source = format!("{cases}const CASES: &[Case] = &[{list}];");

    let folder = env::var_os("OUT_DIR").expect("cargo sets OUT_DIR");
    fs::write(Path::new(&folder).join("cases.rs"), source).expect("OUT_DIR is writable");
}

fn case(seed: u64) -> String {
    let mut grammar = Grammar { rng: fastrand::Rng::with_seed(seed), barred: FRAGMENTS };
    let fragments = grammar.expand("~Number, ~Truth, ~Pattern, ~Type", 4).replace('$', "");
    grammar.barred = &[];
    let [parameter, context] = [(); 2].map(|()| grammar.expand("~Type", 3));
    let (mut nodes, mut values) = (String::new(), String::new());
    for (node, rule, plain) in POSITIONS {
        let rust = grammar.expand(rule, if rule.contains("Type") { 3 } else { 5 });
        let plain = plain.replace("$parameter", &parameter).replace("$context", &context);
        nodes += &format!("{},\n", node.replace('?', &rust));
        values +=
            &format!("({node:?}, {rust:?}, format!(\"{{:?}}\", {})),\n", plain.replace('?', &rust));
    }
    format!(
        "#[allow(warnings, unsafe_code, clippy::all)]
        mod seed_{seed} {{
            use crate::stage::*;

            macro_rules! using {{ (
                $cx:ident, $k:ident, $local:ident, $number:expr, $truth:expr, $pattern:pat, $type:ty,
                $word:ty, $object:ty, $constant:expr, $negative:literal, $field:expr, $two:path,
                $($statement:stmt);*
            ) => {{
                tree! {{
                    pub tree Root($cx: &mut World, $k: u32) {{ Sequence {{\n{nodes}}} }}

                    tree Header(context: &mut {context}, parameter: {parameter}) {{ Success }}
                }}

                impl Root {{
                    const K: u32 = 4;

                    pub fn plain($cx: &World, $k: u32) -> Vec<Value> {{ vec![\n{values}] }}
                }}
            }} }}

            using!(
                cx, k, local, {fragments}, u32, dyn Send + Sync, 1 + 1, -3_i32, cx.go, second<u8, u32>,
                let mut local = cx.a; local += k
            );
        }}\n"
    )
}

fn setting(name: &str, default: u64) -> u64 {
    println!("cargo::rerun-if-env-changed={name}");
    env::var(name).map_or(default, |text| text.parse().expect("a whole number"))
}

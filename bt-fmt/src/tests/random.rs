//! Random trees, with random spacing and comments.

use fastrand::Rng;
use proc_macro2::{Spacing, TokenStream, TokenTree};

use super::{LENIENT, assert_same, steady};
use crate::source::{Kind, Source};

/// In a form, a sign stands for one of the forms under it. The first of each ends the recursion.
const GRAMMAR: &[(char, &[&str])] = &[
    (
        'τ',
        &[
            "tree A(cx: &mut Cx) { ν }",
            "#[derive(Clone, Debug)] pub tree B<'a, T: Fn(u8) -> u8>(ι: &mut T, ref ι: θ) { ν }",
            "tree C<T>(ι: &mut θ, ι: θ, ι: θ) where T: Copy, { ν }",
        ],
    ),
    (
        'ν',
        &[
            "Yield",
            "λ: Wait(1.5s)",
            "if ε",
            "λ: do ε",
            "run ε with ε",
            "run ε as θ",
            "let π = ε",
            "λ: let π = run Plan::new(ε)",
            "use Sub::<θ>(ε, ε) with ε",
            "use Sub<θ, u8>(ε)",
            "use Brain { |ι: θ| ν, ν }",
            "λ: Sequence { ν, ν, ν }",
            "Fallback { ν, ν, }",
            "Sequence { Once { ν }, ν, ν, ν }",
            "Retry(ε) { ν }",
            "λ: Guard(ε, abort = both) { ν }",
            "On(let π = ε, wake = ε) { ν }",
            "On(π in ε, wake = ε) { ν }",
            "Child(0, ι, ε as θ)",
            "For(π in ε) { ν }",
            "@nav::Own(ε) { ν, ν }",
            "Match(ε) { π => ν, π if ε => ν }",
            "Priority { ι > (ε) => ν, ι.ι(ε) => ν, _ => ν }",
        ],
    ),
    (
        'ε',
        &[
            "ι",
            "250ms",
            "ι.ι(ε)",
            "ι.ι().ι(ε, ε).ι?",
            "ι::<θ, θ>(ε)",
            "(ι < ι && !ι.ι(ε))",
            "ι.ι || ι.ι(ε) || ι.ι",
            "ι(|a, b| ε)",
            "ι(|a| { ε })",
            "{ ι(ε); ι = ε; }",
            "(ε,)",
            "Walk { ι: ε, to: to }",
            "if ι { ε } else { ε }",
            "ι.with(ε)",
            "&mut *ι",
            "[ε, ε, ε]",
            "match ι { 1 => ε, 2 => { ε } 3 => { ε }, _ => return }",
            "format!(\"{}\", ε)",
            "ι.0.1",
            "ι(\"two\n   lines\", '\"', \"// no comment\")",
            "vec![ε; 3]",
        ],
    ),
    (
        'π',
        &[
            "ι",
            "ι: θ",
            "Some(ref ι: θ)",
            "(π, π)",
            "Order { ι: (ι: θ), .. }",
            "(1..=9 | 20)",
            "Some(π)",
            "[π, ..]",
        ],
    ),
    ('θ', &["u8", "Vec<θ>", "Map<θ, θ>", "Box<dyn Fn(θ) -> θ>", "&'static [θ]", "(θ, θ)"]),
    ('ι', &["a", "cx", "robot", "größe", "battery_level", "distance_to_the_nearest_wall"]),
    ('λ', &["\"a\"", "\"is it, {or} not?\"", "\"充電する\"", "r#\"drive to the \"far\" shelf\"#"]),
];

fn expand(form: &str, depth: usize, rng: &mut Rng) -> String {
    let expand_sign = |sign: char| match GRAMMAR.iter().find(|(name, _)| *name == sign) {
        Some((_, forms)) if depth == 0 => forms[0].to_owned(),
        Some((_, forms)) => expand(forms[rng.usize(..forms.len())], depth - 1, rng),
        None => sign.to_string(),
    };
    form.chars().map(expand_sign).collect()
}

/// Gives `text` new gaps, and with `comments` numbers one into every so many.
fn scatter(text: &str, comments: Option<u32>, rng: &mut Rng) -> String {
    let source = Source::new(text).unwrap();
    let mut scattered = source.text_of(0..3).to_owned();
    for at in source.all().skip(3) {
        let is_joined = source.kind(at - 1) == Kind::Punct(Spacing::Joint);
        if !is_joined && comments.is_some_and(|every| rng.u32(..every) == 0) {
            let forms = [" // c#\n", " /* c# */ ", "\n\n// c#\n", "\n/* c#\n   more */\n"];
            scattered += &forms[rng.usize(..forms.len())].replace('#', &at.to_string());
        } else if !source.gap(at).is_empty() {
            scattered += [" ", " ", "   ", "\t", "\n", "\n      "][rng.usize(..6)];
        }
        scattered += source.token(at);
    }
    scattered + "\n"
}

/// The tokens, without commas before a closing bracket or after a `where` clause.
fn spelling(tokens: TokenStream) -> Vec<String> {
    let mut words = Vec::new();
    for token in tokens {
        let TokenTree::Group(group) = token else {
            words.push(token.to_string());
            continue;
        };
        if words.ends_with(&["Copy".into(), ",".into()]) {
            words.pop();
        }
        words.push(format!("{:?}", group.delimiter()));
        words.extend(spelling(group.stream()));
        words.push("end".into());
    }
    words.pop_if(|last| last == ",");
    words
}

fn comment_numbers(text: &str) -> Vec<&str> {
    let after = text.split(" c").skip(1);
    let numbers = after.filter_map(|rest| rest.split(|it: char| !it.is_ascii_digit()).next());
    numbers.filter(|number| !number.is_empty()).collect()
}

/// Gives each of some seeded files to `check`. `PLEACH_SEED` and `PLEACH_CASES` choose others.
fn for_each_file(check: impl Fn(&str, &mut Rng)) {
    let setting = |name, default| std::env::var(name).map_or(default, |it| it.parse().unwrap());
    let first: u64 = setting("PLEACH_SEED", 0);
    for seed in first..first + setting("PLEACH_CASES", 1) {
        println!("seed {seed}");
        let mut rng = Rng::with_seed(seed);
        let trees = expand(&"τ ".repeat(24), 6, &mut rng);
        check(&format!("tree! {{ {trees} }}"), &mut rng);
    }
}

#[track_caller]
fn assert_same_tokens(formatted: &str, written: &str) {
    let [formatted, written] =
        [formatted, written].map(|it| spelling(it.parse().unwrap()).join("\n"));
    assert_same(&formatted, &written);
}

#[test]
fn random_trees_keep_their_tokens_and_are_steady() {
    for_each_file(|text, rng| {
        let formatted = steady(&scatter(text, None, rng), LENIENT);
        assert_same_tokens(&formatted, text);
        assert!(!formatted.contains(" \n"));
    });
}

#[test]
fn random_trees_keep_their_comments_and_are_steady() {
    for_each_file(|text, rng| {
        let written = scatter(text, Some(25), rng);
        let formatted = steady(&written, LENIENT);
        assert_same_tokens(&formatted, text);
        assert_eq!(comment_numbers(&formatted), comment_numbers(&written));
    });
}

//! Random expressions, patterns and types. Only rustc knows what they come to.
//!
//! A capitalised word after a `~` stands for one of that rule's forms. The first form of each rule
//! ends the recursion. Numbers are `u32`s, and stay small.

#[rustfmt::skip]
const RULES: &[(&str, &[&str])] = &[
    ("Number", &["~Operand", "~Product", "~Product + ~Product", "~Operand | ~Product", "~Operand << 1 ^ ~Operand"]),
    ("Product", &["~Operand", "~Operand * 2", "~Operand % 5", "~Operand as u8 as u32", "~Operand as $word", "size_of::<~Type>() as u32"]),
    ("Operand", &[
        "~Atom",
        "~Atom",
        "~Block",
        "~Block",
        "~Block.min(~Number)",
        "~Atom.max(~Number)",
        "*&~Atom",
        "(~Number)",
        "[~Number, ~Number][1]",
        "Two::<u32, u8> { a: ~Number, b: 0 }.a",
        "$two(~Number)",
        "u32::from(~Truth)",
        "apply(~Closure, ~Atom)",
    ]),
    ("Atom", &[
        "$cx.a",
        "$k",
        "3_u32",
        "$cx.with",
        "$cx.run",
        "$cx.Wait",
        "Self::K",
        "<Self>::K",
        "<Two<u8, u16>>::N",
        "<Two<u8, fn(u8) -> u8> as Numbered>::N",
        "constant::<{ $constant }>()",
        "signed::<$negative>()",
        "$negative.unsigned_abs()",
        "$field()",
        "$number",
        "$number",
    ]),
    ("Block", &[
        "{ $k }",
        "unsafe { $k.unchecked_add(~Number) }",
        "const { Self::K + 1 }",
        "if (~Truth) { let v = ~Number; v } else { 2_u32 }",
        "if let run @ Some(~Pattern) = Some($k) { run.unwrap() } else { 7_u32 }",
        "if $truth { 1_u32 } else { 4 }",
        "match $cx.a { ~Pattern => ~Atom, _ => 5_u32 }",
        "loop { break ~Number }",
        "'out: { if $cx.a > 1 { break 'out ~Number } 6_u32 }",
        "same! { ~Number }",
        "{ $($statement)* $local }",
        "{ struct Own; impl Own { const K: u32 = 9; const L: u32 = Self::K; } Own::L + Self::K }",
    ]),
    ("Truth", &["~Test", "~Test", "~Test && ~Test", "~Test || ~Test"]),
    ("Test", &[
        "$cx.a < $k",
        "~Product == ~Product",
        "~Operand * 1 < ~Product",
        "~Product > ~Product",
        "Limit < ~Product",
        "~Operand as $word < ~Product",
        "!$truth",
        "$truth",
        "matches!(~Number, ~Pattern)",
        "(~Atom..=~Atom).contains(&$k)",
        "match ~Atom { ~Pattern => true, _ => false }",
    ]),
    ("Closure", &[
        "|x| x",
        "|x: u32| x + ~Constant",
        "move |with| with | ~Constant",
        "|x| -> Second<u8, u32> { x * ~Constant }",
        "|_: Second<u8, u32>| ~Constant",
        "<Second<u8, u32>>::count_ones",
    ]),
    ("Constant", &["2", "Self::K", "<Two<u8, u16>>::N", "$constant"]),
    ("Length", &["~Product * MILLISECOND", "MILLISECOND * (~Number)", "~Block * MILLISECOND + MILLISECOND"]),
    ("Pattern", &["~Single", "~Single", "~Single | ~Single"]),
    ("Single", &["1", "0..=2", "3..", "..2", "Self::K", "<Two<u8, u16>>::N", "1..=<Two<u8, u8>>::N", "(~Pattern)", "$pattern"]),
    ("Compound", &[
        "Two { a: ~Pattern, .. }",
        "Two::<u32, i32> { a: _, b: $negative..=0 }",
        "Two { a: ~Pattern, b: $negative } | Two { b: 1.., .. }",
        "Two { a: n @ $pattern, .. } if n < ~Product",
        "_ if ~Truth",
    ]),
    ("Type", &[
        "u8",
        "$word",
        "$type",
        "[~Type; $constant * 2]",
        "(~Type, ~Type)",
        "Two<~Type, ~Type>",
        "fn(~Type, u8) -> ~Type",
        "&'static $object",
        "*const ~Type",
        "Size<{ $constant }>",
        "Size<{ $constant * 2 }>",
        "<Two<u8, ~Type> as Numbered>::Second",
    ]),
];

pub struct Grammar {
    pub rng: fastrand::Rng,
    /// The `macro_rules!` fragments that may not be used.
    pub barred: &'static [&'static str],
}

impl Grammar {
    /// Replaces each rule in `form`.
    pub fn expand(&mut self, form: &str, depth: usize) -> String {
        let mut parts = form.split('~');
        let mut text = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let (rule, rest) =
                part.split_at(part.find(|c: char| !c.is_alphabetic()).unwrap_or(part.len()));
            let (_, forms) = RULES.iter().find(|(name, _)| *name == rule).expect("a rule");
            let is_allowed = |form: &&str| {
                !self.barred.iter().any(|fragment| form.contains(fragment))
                    && (depth > 0 || *form == forms[0] || !form.contains('~'))
            };
            let allowed: Vec<_> = forms.iter().copied().filter(is_allowed).collect();
            let form = allowed[self.rng.usize(..allowed.len())];
            text += &self.expand(form, depth.saturating_sub(1));
            text += rest;
        }
        text
    }
}

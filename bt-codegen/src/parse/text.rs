//! Source text for labels. Tokens do not keep their spacing, so this puts rustfmt's back.

use proc_macro2::{Delimiter, Spacing, TokenTree};

use super::scan;
use crate::tokens::{is_capitalised, is_group, is_punct, starts_with_pair, unwrapped};

const LONGEST: usize = 120;

const KEYWORDS: &[&str] = &[
    "as", "do", "dyn", "else", "for", "if", "in", "let", "match", "move", "mut", "ref", "return",
    "run", "use", "while", "with",
];

pub fn source(tokens: &[TokenTree]) -> String {
    let mut text = String::new();
    write(&unwrapped(tokens.iter().cloned()), &mut text);
    cut(text.trim_end())
}

pub fn cut(text: &str) -> String {
    match text.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// Operators and keywords leave their own space behind them.
fn write(tokens: &[TokenTree], text: &mut String) {
    let mut at = 0;
    let mut after_operand = false;
    let mut generics_end = 0;
    let mut in_closure_head = false;
    while at < tokens.len() && text.len() <= 4 * LONGEST {
        let token = &tokens[at];
        let after_field_dot = text.ends_with('.') && !text.ends_with("..");
        if after_operand && !matches!(token, TokenTree::Punct(_)) && !is_call(token) {
            text.push(' ');
        }
        let mut length = 1;
        after_operand = match token {
            TokenTree::Ident(word) => {
                let word = word.to_string();
                let called = tokens.get(at + 1).is_some_and(|next| is_punct(next, '.'));
                let keyword = KEYWORDS.contains(&word.as_str()) && !after_field_dot && !called;
                text.push_str(&word);
                text.push_str(if keyword { " " } else { "" });
                !keyword
            }
            TokenTree::Literal(literal) => {
                text.push_str(&literal.to_string());
                true
            }
            TokenTree::Group(group) => {
                let inner = unwrapped(group.stream());
                let (open, close) = match group.delimiter() {
                    Delimiter::Brace if inner.is_empty() => ("{", "}"),
                    Delimiter::Brace => ("{ ", " }"),
                    Delimiter::Bracket => ("[", "]"),
                    Delimiter::Parenthesis | Delimiter::None => ("(", ")"),
                };
                text.push_str(open);
                write(&inner, text);
                text.truncate(text.trim_end().len());
                text.push_str(close);
                true
            }
            TokenTree::Punct(punct) => {
                if at >= generics_end && (!after_operand || follows_type(tokens, at)) {
                    generics_end = at + scan::angles(&tokens[at..]).unwrap_or(0);
                }
                let in_generics = at < generics_end;
                let operator = if in_generics && "<>".contains(punct.as_char()) || in_closure_head {
                    punct.to_string()
                } else {
                    operator(&tokens[at..])
                };
                length = operator.len();
                let (before, after) = match operator.as_str() {
                    "," | ";" | ":" => ("", " "),
                    "." | "::" | "?" | ".." | "..=" | "!" | "'" | "#" => ("", ""),
                    "<" | ">" if in_generics => ("", ""),
                    "|" if in_closure_head => ("", " "),
                    "||" if !after_operand => ("", " "),
                    _ if after_operand => (" ", " "),
                    _ => ("", ""),
                };
                in_closure_head ^= operator == "|" && (in_closure_head || !after_operand);
                text.extend([before, &operator, after]);
                operator == "?" || (operator == ">" && in_generics)
            }
        };
        at += length;
    }
}

fn is_call(token: &TokenTree) -> bool {
    is_group(token, Delimiter::Parenthesis) || is_group(token, Delimiter::Bracket)
}

/// Tells `Box<T>` from `LIMIT < x`, as far as names can.
fn follows_type(tokens: &[TokenTree], at: usize) -> bool {
    matches!(&tokens[..at], [.., TokenTree::Ident(name)]
        if is_capitalised(name) && name.to_string().contains(char::is_lowercase))
}

/// The operator that `tokens` begin with.
fn operator(tokens: &[TokenTree]) -> String {
    if starts_with_pair(tokens, [':', ':']) {
        return "::".to_owned();
    }
    let mut operator = String::new();
    for token in tokens {
        let TokenTree::Punct(punct) = token else { break };
        let joins = match (operator.as_str(), punct.as_char()) {
            ("", _) | ("-" | "=", '>') => true,
            ("," | ";" | "?" | ":", _) => false,
            (so_far, next) => next == '=' || (so_far.len() == 1 && so_far.starts_with(next)),
        };
        if !joins {
            break;
        }
        operator.push(punct.as_char());
        if punct.spacing() == Spacing::Alone {
            break;
        }
    }
    operator
}

#[cfg(test)]
mod tests {
    #[test]
    fn gives_back_formatted_source() {
        for written in [
            "if robot.mug_pose.is_some() && !robot.arm.busy",
            "run skills::pick(name) as Box<dyn Action<Robot>> with robot.arm",
            "use Patrol::<'r, M>(route) with (&robot.mug_pose, &mut robot.arm)",
            "do { npc.hp -= 2 * -npc.armour[0]; npc.run()?; }",
            "if npc.hp < LIMIT || npc.bag.iter().any(|item| item.0 >= 3)",
            "run Walk { to: *goal, speed: 1.5 }",
            "do println!(\"{}\", (0..=3).count())",
            "Guard(npc.sees_enemy, abort = both)",
            "@nav::RoundRobin(3)",
        ] {
            let tokens: proc_macro2::TokenStream = written.parse().unwrap();
            assert_eq!(super::source(&Vec::from_iter(tokens)), written);
        }
    }
}

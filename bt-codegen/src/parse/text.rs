//! Source text for labels. Tokens do not keep their spacing, so this puts rustfmt's back.

use proc_macro2::{Delimiter, Group, TokenTree};

use super::scan::{self, Lexeme, Role};
use crate::tokens::{unmarked, unwrapped};

const LONGEST: usize = 120;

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

fn write(tokens: &[TokenTree], text: &mut String) {
    for Lexeme { at, text: spelling, role, follows_operand, .. } in scan::lexemes(tokens) {
        if text.len() > 4 * LONGEST {
            return;
        }
        let clings = match &tokens[at] {
            TokenTree::Punct(_) => role != Role::Infix,
            TokenTree::Group(group) => group.delimiter() != Delimiter::Brace,
            TokenTree::Ident(_) | TokenTree::Literal(_) => false,
        };
        if follows_operand && !clings {
            text.push(' ');
        }
        match &tokens[at] {
            TokenTree::Group(group) => write_group(group, text),
            _ => text.push_str(&unmarked(&spelling)),
        }
        if matches!(role, Role::Keyword | Role::Infix | Role::Divider) {
            text.push(' ');
        }
    }
}

fn write_group(group: &Group, text: &mut String) {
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

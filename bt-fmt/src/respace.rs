//! Giving the user's tokens the spacing that rustfmt gave to its own.
//!
//! rustfmt adds and removes tokens, such as the braces around the body of a closure. Of those
//! changes only a comma before a closing bracket is taken over, since saved trees ignore it.

use crate::comments::letters;
use crate::rustfmt::Style;
use crate::source::{last_line, margin};

/// Turns off the changes to tokens that rustfmt has settings for.
pub const SETTINGS: &str = "hard_tabs=false,newline_style=Unix,merge_derives=false,\
    reorder_imports=false,reorder_modules=false,remove_nested_parens=false,\
    use_field_init_shorthand=false,use_try_shorthand=false,force_explicit_abi=false,\
    match_arm_leading_pipes=Preserve";

/// Tokens and their spacing. Indents are spaces, counted from the indent of the first line.
#[derive(Clone, Default)]
pub struct Spaced {
    pub words: Vec<Word>,
}

#[derive(Clone)]
pub struct Word {
    /// The spaces and comments before it.
    pub gap: String,
    pub text: String,
}

/// A `word` that was shown to rustfmt, and what to print for it.
pub struct Token {
    pub word: Word,
    pub real: Spaced,
    pub keeps_gap: bool,
}

impl Spaced {
    pub fn word(text: &str) -> Self {
        Self { words: vec![Word { gap: String::new(), text: text.to_owned() }] }
    }

    /// Adds `more`, whose own lines are counted from the line on which it begins.
    pub fn push(&mut self, gap: String, more: &Self) {
        let Some((first, others)) = more.words.split_first() else { return };
        self.words.push(Word { gap, text: first.text.clone() });
        if !others.is_empty() {
            let new_line = self.new_line(self.words.len());
            let moved =
                |word: &Word| Word { gap: word.gap.replace('\n', &new_line), ..word.clone() };
            self.words.extend(others.iter().map(moved));
        }
    }

    pub fn one_line(&self) -> Option<String> {
        let line: String = self.words.iter().flat_map(|it| [&*it.gap, &*it.text]).collect();
        (!line.contains('\n')).then_some(line)
    }

    /// A line break, to the indent of the line on which the first `count` words end.
    fn new_line(&self, count: usize) -> String {
        let last_break = self.words[..count].iter().rfind(|word| word.gap.contains('\n'));
        format!("\n{}", last_break.map_or("", |word| margin(last_line(&word.gap))))
    }

    /// Puts the words after the brace at `open` on lines of their own, if they take several.
    /// Gives the gap for the closing brace.
    fn indent_block(&mut self, open: usize, style: Style) -> String {
        let new_line = self.new_line(open + 1);
        let inside = &mut self.words[open + 1..];
        if !inside.iter().any(|word| word.gap.contains('\n')) {
            return if inside.is_empty() { "" } else { " " }.to_owned();
        }
        inside[0].gap.clone_from(&new_line);
        for word in inside {
            word.gap = style.reindent(&word.gap, 0, style.tab_spaces);
        }
        new_line
    }
}

/// A pair of brackets that is open.
#[derive(Clone, Copy)]
enum Bracket {
    InBoth,
    Added,
    /// With its place in the result.
    Removed(usize),
}

/// `None` if rustfmt has changed more than can be undone, or has lost a comment.
pub fn respace(written: &[Token], formatted: &[Word], style: Style) -> Option<Spaced> {
    let mut result = Spaced::default();
    let mut brackets = Vec::new();
    // For the next word, in place of the gap that rustfmt gave it.
    let mut gap: Option<String> = None;
    let (mut old, mut new) = (written, formatted);
    while !(old.is_empty() && new.is_empty()) {
        let [old_text, after_old] = [0, 1].map(|at| old.get(at).map_or("", |it| &it.word.text));
        let [new_text, after_new] = [0, 1].map(|at| new.get(at).map_or("", |it| &it.text));
        let new_gap = new.first().map_or("", |word| &word.gap);
        let (old_step, new_step) = match brackets.last() {
            Some(&Bracket::Removed(open)) if old_text == "}" => {
                brackets.pop();
                let gap = result.indent_block(open, style);
                result.push(gap, &old[0].real);
                (1, 0)
            }
            Some(Bracket::Added) if new_text == "}" => {
                brackets.pop();
                // Of `})`, the parenthesis takes the place of the brace.
                gap = (is_close(after_new) && new[1].gap.is_empty()).then(|| new_gap.to_owned());
                (0, 1)
            }
            _ if is_same(old_text, new_text) => {
                if is_open(old_text) {
                    brackets.push(Bracket::InBoth);
                } else if is_close(old_text) {
                    brackets.pop();
                }
                let gap = gap.take().unwrap_or_else(|| new_gap.to_owned());
                result.push(
                    if old[0].keeps_gap { old[0].word.gap.clone() } else { gap },
                    &old[0].real,
                );
                (1, 1)
            }
            // The fields `0 .0` are three tokens and `0.0` is one, and rustfmt may write either.
            _ if after_old == "."
                && old
                    .get(2)
                    .is_some_and(|it| new_text == [old_text, ".", &it.word.text].concat()) =>
            {
                result.push(gap.take().unwrap_or_else(|| new_gap.to_owned()), &old[0].real);
                result.push(" ".into(), &old[1].real);
                result.push(String::new(), &old[2].real);
                (3, 1)
            }
            _ if after_new == "."
                && new.get(2).is_some_and(|it| old_text == [new_text, ".", &it.text].concat()) =>
            {
                result.push(gap.take().unwrap_or_else(|| new_gap.to_owned()), &old[0].real);
                (1, 3)
            }
            _ if old_text == "," && old[0].keeps_gap => {
                result.push(old[0].word.gap.clone(), &old[0].real);
                (1, 0)
            }
            _ if old_text == "," && is_close(after_old) && !new_gap.contains('\n') => (1, 0),
            _ if matches!(old_text, "," | ";" | ":") => {
                result.push(String::new(), &old[0].real);
                (1, 0)
            }
            _ if matches!(new_text, "," | ";") => {
                let is_trailing = new_text == "," && (is_close(after_new) || after_new.is_empty());
                let is_trailing = is_trailing && !old.first().is_some_and(|next| next.keeps_gap);
                if is_trailing && result.words.last().is_some_and(|last| last.text != ",") {
                    result.words.push(new[0].clone());
                }
                (0, 1)
            }
            _ if old_text == "{" => {
                brackets.push(Bracket::Removed(result.words.len()));
                result.push(gap.replace(" ".into()).unwrap_or(new_gap.into()), &old[0].real);
                (1, 0)
            }
            _ if new_text == "{" => {
                brackets.push(Bracket::Added);
                (0, 1)
            }
            _ => return None,
        };
        (old, new) = (&old[old_step..], &new[new_step..]);
    }
    let mut as_written = Spaced::default();
    written.iter().for_each(|token| as_written.push(token.word.gap.clone(), &token.real));
    let comments = |it: &Spaced| String::from_iter(it.words.iter().flat_map(|it| letters(&it.gap)));
    (comments(&as_written) == comments(&result)).then_some(result)
}

fn is_open(token: &str) -> bool {
    matches!(token, "(" | "[" | "{")
}

fn is_close(token: &str) -> bool {
    matches!(token, ")" | "]" | "}")
}

/// rustfmt changes the line endings in a string.
fn is_same(old: &str, new: &str) -> bool {
    old == new || (old.contains('\n') && new.contains('\n'))
}

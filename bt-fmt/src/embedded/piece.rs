//! A piece of Rust in a tree, and the masks that hide what in it is not Rust.

use unicode_width::UnicodeWidthStr;

use crate::respace::Spaced;
use crate::rustfmt::Style;
use crate::source::{Source, Tokens};

pub struct Piece {
    pub tokens: Tokens,
    pub form: Form,
}

pub enum Form {
    Expression,
    Type,
    Pattern(Vec<TypedName>),
    /// What stands before a tree's body, with the place of the word `tree`.
    Header {
        keyword: usize,
    },
}

/// `name: Type`, in a pattern.
pub struct TypedName {
    pub name: usize,
    pub ty: Piece,
}

/// One word that rustfmt sees in place of some tokens.
pub struct Mask {
    pub tokens: Tokens,
    pub shown: String,
    pub hidden: Spaced,
}

impl Piece {
    /// Text for syn, in which each byte is where it was.
    pub fn as_plain_rust(&self, source: &Source<'_>) -> String {
        let mut text = source.text_of(self.tokens.clone()).to_owned();
        let mut overwrite = |tokens: Tokens, word: &str| {
            let start = source.start(tokens.start) - source.start(self.tokens.start);
            let length = source.text_of(tokens).len();
            let padded = word.to_owned() + &" ".repeat(length - word.len());
            text.replace_range(start..start + length, &padded);
        };
        match &self.form {
            Form::Expression | Form::Type => {}
            Form::Pattern(names) => {
                names.iter().for_each(|it| overwrite(it.name + 1..it.ty.tokens.end, ""));
            }
            &Form::Header { keyword } => overwrite(keyword..keyword + 1, "fn"),
        }
        text
    }

    /// Together they are as wide as what they hide. `None` if `lay_out` lacks the answer for a type.
    pub fn masks(
        &self,
        source: &Source<'_>,
        style: Style,
        mut lay_out: impl FnMut(&Piece) -> Option<Spaced>,
    ) -> Option<Vec<Mask>> {
        match &self.form {
            Form::Expression | Form::Type => Some(Vec::new()),
            Form::Pattern(names) => {
                // All types are asked for, so that one run of rustfmt answers them.
                let types = Vec::from_iter(names.iter().map(|name| lay_out(&name.ty)));
                names
                    .iter()
                    .zip(types)
                    .map(|(name, ty)| Some(name.mask(source, ty?, style)))
                    .collect()
            }
            &Form::Header { keyword } => {
                let mask = |at, shown| Mask {
                    tokens: at..at + 1,
                    shown,
                    hidden: Spaced::word(source.token(at)),
                };
                let name =
                    "x".repeat(source.token(keyword + 1).width() + "tree".len() - "fn".len());
                Some(vec![mask(keyword, "fn".into()), mask(keyword + 1, name)])
            }
        }
    }
}

impl TypedName {
    fn mask(&self, source: &Source<'_>, ty: Spaced, style: Style) -> Mask {
        let gap = |at: usize, usual: &str| match source.gap(at) {
            gap if gap.trim().is_empty() => usual.to_owned(),
            comments => style.reindent(comments, style.columns(source.margin(self.name)), 0),
        };
        let mut hidden = Spaced::word(source.token(self.name));
        hidden.push(gap(self.name + 1, ""), &Spaced::word(":"));
        hidden.push(gap(self.name + 2, " "), &ty);
        let width = hidden.words.iter().map(|word| word.gap.width() + word.text.width()).sum();
        Mask { tokens: self.name..self.ty.tokens.end, shown: "x".repeat(width), hidden }
    }
}

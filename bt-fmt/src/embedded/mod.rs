//! Asking rustfmt how it would lay out the Rust in a tree.
//!
//! Starting rustfmt is slow, so questions are gathered while a file is printed, and answered all at
//! once. The file is then printed again, until no new question comes up.

mod macros;
mod piece;
mod question;

use std::collections::BTreeMap;

pub use self::piece::{Form, Piece, TypedName};
pub use self::question::Position;
use self::question::Question;
use crate::respace::{self, Spaced};
use crate::rustfmt::{Refusal, Rustfmt};
use crate::source::Source;

/// A piece's first token, and where it is to stand. No position means wherever it has most room.
type Key = (usize, bool, Option<Position>);

pub struct Embedded<'s, 'a> {
    source: &'s Source<'a>,
    rustfmt: &'s Rustfmt,
    open: BTreeMap<Key, Question>,
    answers: BTreeMap<Key, Spaced>,
}

impl<'s, 'a> Embedded<'s, 'a> {
    pub fn new(source: &'s Source<'a>, rustfmt: &'s Rustfmt) -> Self {
        Self { source, rustfmt, open: BTreeMap::new(), answers: BTreeMap::new() }
    }

    /// The piece on one line, if rustfmt would ever have it so. Empty while that is not known.
    pub fn one_line(&mut self, piece: &Piece) -> Option<String> {
        self.ask(piece, None).map_or(Some(String::new()), |answer| answer.one_line())
    }

    /// Empty while the answer is not known.
    pub fn lines(&mut self, piece: &Piece, position: Position) -> Spaced {
        self.ask(piece, Some(position)).unwrap_or_default()
    }

    /// Answers the open questions, and tells whether there were any.
    pub fn answer(&mut self) -> anyhow::Result<bool> {
        let open = Vec::from_iter(std::mem::take(&mut self.open));
        if !open.is_empty() {
            self.answer_these(&open)?;
        }
        Ok(!open.is_empty())
    }

    fn ask(&mut self, piece: &Piece, position: Option<Position>) -> Option<Spaced> {
        if piece.tokens.len() == 1 {
            return Some(Spaced::word(self.source.token(piece.tokens.start)));
        }
        let key = (piece.tokens.start, matches!(piece.form, Form::Type), position);
        if let Some(answer) = self.answers.get(&key) {
            return Some(answer.clone());
        }
        let (source, style) = (self.source, self.rustfmt.style);
        let masks = piece.masks(source, style, |ty| self.ask(ty, None))?;
        self.open
            .entry(key)
            .or_insert_with(|| Question::new(source, piece, masks, position, style));
        None
    }

    fn answer_these(&mut self, questions: &[(Key, Question)]) -> anyhow::Result<()> {
        let file: String = questions.iter().map(|(_, question)| question.item.as_str()).collect();
        let text = match self.rustfmt.format(&file, respace::SETTINGS) {
            Err(error) if error.is::<Refusal>() => String::new(),
            outcome => outcome?,
        };
        let formatted = Source::new(&text).unwrap_or_default();
        let bodies = formatted.outermost(formatted.all()).filter(|&at| formatted.token(at) == "{");
        let mut bodies = Vec::from_iter(bodies).into_iter();
        // A piece that rustfmt refuses, or garbles around a comment, must not spoil the others.
        if bodies.len() != questions.len() && questions.len() > 1 {
            let (left, right) = questions.split_at(questions.len() / 2);
            return self.answer_these(left).and_then(|()| self.answer_these(right));
        }
        for &(key @ (start, is_type, _), ref question) in questions {
            let answer = bodies.next().and_then(|body| question.read(&formatted, body));
            let answer = answer
                .or_else(|| self.answers.get(&(start, is_type, None)).cloned())
                .unwrap_or_else(|| question.as_written.clone());
            self.answers.insert(key, answer);
        }
        Ok(())
    }
}

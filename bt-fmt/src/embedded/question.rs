//! A piece inside an item of plain Rust, which gives it the same room as it has in its tree.

use super::macros::fixed_gaps;
use super::piece::{Form, Mask, Piece};
use crate::respace::{self, Spaced, Word};
use crate::rustfmt::Style;
use crate::source::Source;

/// Stands after the piece. If it comes back, rustfmt has given up.
const UNTIDY_GAP: &str = "  ";

#[derive(Clone, Copy, Default, Eq, Ord, PartialEq, PartialOrd)]
pub struct Position {
    /// Of the line on which the piece begins, in columns.
    pub indent: usize,
    /// The columns of that line that other things take.
    pub taken: usize,
}

pub struct Question {
    /// What rustfmt is given.
    pub item: String,
    pub as_written: Spaced,
    /// The piece's tokens as rustfmt sees them, each with what it stands for.
    tokens: Vec<respace::Token>,
    frame: Frame,
    style: Style,
}

/// What stands around the piece.
struct Frame {
    /// Each opens a block.
    blocks: Vec<&'static str>,
    before: String,
    after: &'static str,
    /// How many tokens `before` and `after` have.
    lengths: [usize; 2],
}

impl Frame {
    fn new(form: &Form, position: Position, style: Style) -> Self {
        let filler = |signs: &str| "x".repeat(position.taken.saturating_sub(signs.len()).max(1));
        // The empty comment keeps a struct's fields on lines of their own.
        let (inner, before, after, lengths): (&[_], _, _, _) = match form {
            Form::Expression => {
                (&["fn f()", "S"], format!("//\n{}: ", filler(": ,")), ", ..s", [2, 4])
            }
            Form::Type => (&["fn f()", "S"], "//\nx: <".into(), ">::x, ..s", [3, 8]),
            Form::Pattern(_) if position.taken <= " => {".len() => {
                (&["fn f()", "match s"], String::new(), "=> 0,", [0, 4])
            }
            Form::Pattern(_) => {
                (&["fn f()", "match s"], filler(" @  => {") + " @ ", "=> 0,", [2, 4])
            }
            Form::Header { .. } => (&["mod m"], String::new(), "{ x; }", [0, 4]),
        };
        let modules = position.indent.div_ceil(style.tab_spaces).saturating_sub(inner.len());
        let blocks = std::iter::repeat_n("mod m", modules).chain(inner.iter().copied()).collect();
        Self { blocks, before, after, lengths }
    }
}

impl Question {
    pub fn new(
        source: &Source<'_>,
        piece: &Piece,
        masks: Vec<Mask>,
        position: Option<Position>,
        style: Style,
    ) -> Self {
        let frame = Frame::new(&piece.form, position.unwrap_or_default(), style);
        let old_indent = style.columns(source.margin(piece.tokens.start));
        let indent = frame.blocks.len() * style.tab_spaces;
        let mut item = frame.blocks.join(" {\n") + " {\n" + &" ".repeat(indent) + &frame.before;
        let (mut tokens, mut as_written) = (Vec::new(), Spaced::default());
        let mut masks = masks.into_iter().peekable();
        let (mut at, fixed) = (piece.tokens.start, fixed_gaps(source, piece.tokens.clone()));
        while at < piece.tokens.end {
            let gap = if tokens.is_empty() { "" } else { source.gap(at) };
            let gap = style.reindent(gap, old_indent, 0);
            let mask = masks.next_if(|mask| mask.tokens.start == at).unwrap_or_else(|| Mask {
                tokens: at..at + 1,
                shown: source.token(at).to_owned(),
                hidden: Spaced::word(source.token(at)),
            });
            let keeps_gap = fixed.contains(&at);
            at = mask.tokens.end;
            item += &style.reindent(&gap, 0, indent);
            item += &mask.shown;
            as_written.push(gap.clone(), &mask.hidden);
            let word = Word { gap, text: mask.shown };
            tokens.push(respace::Token { word, real: mask.hidden, keeps_gap });
        }
        item += &format!("{UNTIDY_GAP}{}\n{}", frame.after, "}\n".repeat(frame.blocks.len()));
        Self { item, as_written, tokens, frame, style }
    }

    /// Finds the answer in the item whose braces open at `body`. `None` if rustfmt found no layout.
    pub fn read(&self, formatted: &Source<'_>, body: usize) -> Option<Spaced> {
        let mut inside = formatted.inside(body);
        for _ in 1..self.frame.blocks.len() {
            let open = formatted.outermost(inside).find(|&at| formatted.token(at) == "{")?;
            inside = formatted.inside(open);
        }
        let [before, after] = self.frame.lengths;
        let piece = inside.start + before..inside.end.checked_sub(after)?;
        let has_moved_down = before > 0 && formatted.gap(piece.start).contains('\n');
        if has_moved_down || formatted.gap(piece.end) == UNTIDY_GAP {
            return None;
        }
        let indent = self.frame.blocks.len() * self.style.tab_spaces;
        let words = piece.clone().map(|at| {
            let gap = if at == piece.start { "" } else { formatted.gap(at) };
            Word { gap: self.style.reindent(gap, indent, 0), text: formatted.token(at).to_owned() }
        });
        respace::respace(&self.tokens, &Vec::from_iter(words), self.style)
    }
}

//! Measuring and cutting text that may have our own colour codes in it.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use unicode_width::UnicodeWidthStr;

pub(super) const PLAIN: &str = "\x1b[0m";

#[inline]
pub(super) fn width_of(text: &str) -> usize {
    let mut parts = text.split('\x1b');
    let first = parts.next().into_iter();
    first.chain(parts.filter_map(|part| Some(part.split_once('m')?.1))).map(str::width).sum()
}

#[inline]
pub(super) fn cut(text: &str, width: usize) -> String {
    if width_of(text) <= width {
        return text.into();
    }
    let ends = Vec::from_iter(text.char_indices().map(|(end, _)| end));
    let fitting = ends.partition_point(|&end| width_of(&text[..end]) < width);
    let front = &text[..ends[fitting.saturating_sub(1)]];
    format!("{front}…{}", if front.contains('\x1b') { PLAIN } else { "" })
}

/// Cutting before a wide character can leave a column over, so padding comes second.
#[inline]
pub(super) fn fit(text: &str, width: usize) -> String {
    let text = cut(text, width);
    format!("{text}{:1$}", "", width.saturating_sub(width_of(&text)))
}

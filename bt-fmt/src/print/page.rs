//! Text under construction, with the margin, the tabs and the line endings of its file.

use crate::comments::Comment;
use crate::rustfmt::Style;
use crate::source::{last_line, margin};

pub struct Page<'a> {
    /// Begins with the margin, so that the columns of its first line count too.
    text: String,
    /// That of the line on which the macro is called.
    margin: &'a str,
    line_ending: &'static str,
    /// Of the current line, in columns.
    indent: usize,
    /// The end of the last comment, whose spaces are its own.
    comment_end: usize,
    style: Style,
}

impl<'a> Page<'a> {
    pub fn new(margin: &'a str, line_ending: &'static str, style: Style) -> Self {
        let indent = style.columns(margin);
        Self { text: margin.to_owned(), margin, line_ending, indent, comment_end: 0, style }
    }

    pub fn finish(mut self) -> String {
        self.text.split_off(self.margin.len())
    }

    pub fn column(&self) -> usize {
        self.style.columns(last_line(&self.text))
    }

    pub fn indent(&self) -> usize {
        self.indent
    }

    pub fn line_start(&self) -> usize {
        self.text.len() - last_line(&self.text).len()
    }

    pub fn line_is_empty(&self) -> bool {
        last_line(&self.text).trim().is_empty() && self.text.len() > self.margin.len()
    }

    pub fn write(&mut self, text: &str) {
        self.text += text;
    }

    pub fn space(&mut self) {
        if !self.text.ends_with([' ', '\t', '\n']) {
            self.text.push(' ');
        }
    }

    pub fn end_line(&mut self) {
        self.text.truncate(self.text.trim_end_matches([' ', '\t']).len().max(self.comment_end));
        self.text += self.line_ending;
    }

    pub fn new_line(&mut self, indent: usize) {
        self.end_line();
        self.indent = indent;
        let columns = indent.saturating_sub(self.style.columns(self.margin));
        let uses_tabs = self.style.hard_tabs || self.margin.contains('\t');
        let tabs = if uses_tabs { columns / self.style.tab_spaces } else { 0 };
        self.text += self.margin;
        self.text += &"\t".repeat(tabs);
        self.text += &" ".repeat(columns - tabs * self.style.tab_spaces);
    }

    /// As `new_line`, but takes the place of a line that is still empty.
    pub fn start_line(&mut self, indent: usize) {
        if self.line_is_empty() {
            self.text.truncate(self.text.trim_end().len().max(self.comment_end));
        }
        self.new_line(indent);
    }

    /// Spaces and comments, whose lines are indented with spaces from `indent`.
    pub fn gap(&mut self, gap: &str, indent: usize) {
        let mut lines = gap.split('\n');
        self.write(lines.next().unwrap_or_default());
        for line in lines {
            self.new_line(indent + margin(line).len());
            self.write(&line[margin(line).len()..]);
        }
    }

    pub fn comment(&mut self, comment: &Comment<'_>) {
        let text = self.style.reindent(comment.text, self.style.columns(comment.margin), 0);
        self.space();
        self.gap(&text, self.indent());
        self.comment_end = self.text.len();
    }

    /// A page that holds only the current line, on which to try a layout.
    pub fn draft(&self) -> Self {
        Self {
            text: format!("{}\n{}", self.margin, last_line(&self.text)),
            comment_end: 0,
            ..*self
        }
    }

    /// How many columns stick out, if `reserved` more are to follow.
    pub fn overflow(&self, reserved: usize) -> usize {
        let mut widths = Vec::from_iter(self.text.lines().map(|line| self.style.columns(line)));
        widths.last_mut().into_iter().for_each(|last| *last += reserved);
        widths.iter().map(|width| width.saturating_sub(self.style.max_width)).sum()
    }
}

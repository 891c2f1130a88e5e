//! Formatting the text of one file.

use std::ops::Range;

use anyhow::{Result, bail};
use pleach_codegen::Language;
use proc_macro2::{TokenStream, TokenTree};

use crate::comments::letters;
use crate::embedded::Embedded;
use crate::find::{self, Call};
use crate::layout::{Entry, List, ListKind};
use crate::parse;
use crate::print::{Page, Printer};
use crate::rustfmt::Rustfmt;
use crate::source::{Fault, Source, Tokens, last_line, line_ending};

const MOST_PASSES: usize = 8;

pub struct Formatted {
    pub text: String,
    /// One for each tree that was left as it is.
    pub faults: Vec<Fault>,
    /// The same, with their places in the text as it was.
    pub faults_before: Vec<Fault>,
}

/// Tells whether some tokens are a sound tree.
pub type Judge = fn(&Source<'_>, Tokens, Language) -> Result<(), Fault>;

/// Formats until nothing changes, since rustfmt itself sometimes changes its own output.
pub fn format(text: &str, rustfmt: &Rustfmt, judge: Judge) -> Result<Formatted> {
    let (mut text, mut faults_before) = (text.to_owned(), None);
    for _ in 0..MOST_PASSES {
        let (formatted, faults) = match Source::new(&text) {
            Ok(source) => pass(&source, rustfmt, judge)?,
            Err(fault) => (text.clone(), vec![fault]),
        };
        let faults_before = faults_before.get_or_insert_with(|| faults.clone());
        if formatted == text {
            return Ok(Formatted { text, faults, faults_before: faults_before.clone() });
        }
        text = formatted;
    }
    bail!("rustfmt does not settle on a layout; put `#[rustfmt::skip]` on the tree at fault")
}

fn pass(source: &Source<'_>, rustfmt: &Rustfmt, judge: Judge) -> Result<(String, Vec<Fault>)> {
    let mut faults = Vec::new();
    let calls = find::calls(source).into_iter();
    let calls = Vec::from_iter(
        calls.filter_map(|call| Some((read(source, &call, judge, &mut faults)?, call))),
    );

    let style = rustfmt.style;
    let mut embedded = Embedded::new(source, rustfmt);
    let printed = loop {
        let printed = Vec::from_iter(calls.iter().map(|(trees, call)| {
            let start = source.start(call.name);
            let page = Page::new(source.margin(call.name), line_ending(source.text, start), style);
            let indent = page.indent();
            let mut printer = Printer { page, embedded: &mut embedded, style };
            printer.list(trees, indent, 0);
            printer.page.finish()
        }));
        if !embedded.answer()? {
            break printed;
        }
    };

    let (mut text, mut copied) = (String::new(), 0);
    for ((_, call), printed) in calls.iter().zip(printed) {
        let Range { start, end } = source.start(call.open)..source.end(source.next(call.open) - 1);
        if substance(&printed) == substance(&source.text[start..end]) {
            let gap = source.gap(call.open);
            let space = if source.token(call.open) == "{" { " " } else { "" };
            let space = if gap.trim().is_empty() { space } else { gap };
            text.extend([&source.text[copied..start - gap.len()], space, &printed]);
            copied = end;
        } else {
            let message = "formatting would change more than spaces here, which is a bug in pleach";
            faults.push(source.fault(call.name, message));
        }
    }
    faults.sort_by_key(|fault| fault.offset);
    Ok((text + &source.text[copied..], faults))
}

/// The `Judge` that asks the compiler, and gives its first error.
pub fn compiles(source: &Source<'_>, mut tree: Tokens, language: Language) -> Result<(), Fault> {
    // Whether a derive is allowed depends on the features of the user's crate.
    while source.has(tree.start, &["#", "["]) {
        tree.start = source.next(tree.start + 1);
    }
    let start = tree.start;
    let input = source.text_of(tree).parse().map_err(|error| source.fault(start, error))?;
    let mut output = pleach_codegen::compile(input, language).into_iter();
    let is_error =
        |token: &TokenTree| matches!(token, TokenTree::Ident(it) if it == "compile_error");
    let Some(error) = output.find(is_error) else { return Ok(()) };
    let message = match output.nth(1) {
        Some(TokenTree::Group(group)) => group.stream(),
        _ => TokenStream::new(),
    };
    Err(Fault {
        offset: source.start(start) + error.span().byte_range().start,
        message: syn::parse2::<syn::LitStr>(message).map(|it| it.value()).unwrap_or_default(),
    })
}

/// `None` if there is no tree to format.
fn read<'a>(
    source: &Source<'a>,
    call: &Call,
    judge: Judge,
    faults: &mut Vec<Fault>,
) -> Option<List<'a>> {
    let entries = Vec::from_iter(find::trees(source, call).into_iter().map(|tree| {
        let is_skipped = source.outermost(tree.clone()).any(|at| find::is_skip(source, at));
        let item = (!is_skipped).then(|| {
            judge(source, tree.clone(), call.language)?;
            parse::tree(source, tree.clone(), call.language)
        });
        let entry = match item {
            Some(Ok(item)) => Entry::Item(item),
            left => {
                faults.extend(left.and_then(Result::err));
                let before = last_line(&source.text[..source.start(tree.start)]);
                let margin = before.trim().is_empty().then_some(before);
                Entry::Verbatim { margin, text: source.text_of(tree.clone()) }
            }
        };
        (tree, entry)
    }));
    let has_work = entries.iter().any(|(_, entry)| matches!(entry, Entry::Item(_)));
    has_work.then(|| parse::list(source, call.open, ListKind::Trees, entries))
}

/// The tokens other than separators, and the comments: what formatting must not change.
fn substance(text: &str) -> Option<(Vec<&str>, String)> {
    let source = Source::new(text).ok()?;
    let tokens = source.all().map(|at| source.token(at)).filter(|&it| !matches!(it, "," | ";"));
    Some((tokens.collect(), source.all().flat_map(|at| letters(source.gap(at))).collect()))
}

use std::io::{self, BufWriter, Write};

use anyhow::{Context, Result};
use pleach::__private::{link, nest, shape};
use pleach::draw;
use pleach::shape::{Kind, Shape};
use pleach_codegen::xml::Table;

use crate::xml::{self, Files};

/// Draw a tree of BehaviorTree.CPP's XML, with its subtrees
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    files: Files,

    /// What to print
    #[arg(long, default_value = "text")]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Mermaid,
    Dot,
}

pub fn run(args: &Args) -> Result<()> {
    let mut shapes = Vec::new();
    for table in xml::read(&args.files)?.tables() {
        shapes.push(shape_of(table, &shapes));
    }
    let main = *shapes.last().context("there is no tree")?;
    let mut out = BufWriter::new(io::stdout().lock());
    match args.format {
        Format::Text => write!(out, "{}", draw::text(main))?,
        Format::Mermaid => write!(out, "{}", draw::mermaid(main))?,
        Format::Dot => write!(out, "{}", draw::dot(main))?,
    }
    Ok(out.flush()?)
}

/// A shape is made to be a constant, so its parts are leaked.
fn shape_of(table: Table, earlier: &[&'static Shape]) -> &'static Shape {
    let row =
        |(kind, text): (_, String)| Kind::__named(kind).unwrap_or(Kind::Custom).row(text.leak());
    let rows = Vec::from_iter(table.rows.into_iter().map(row)).leak();
    let links =
        Vec::from_iter(table.links.iter().map(|&(row, tree)| link(row, earlier[tree], ()))).leak();
    nest(links);
    Box::leak(Box::new(shape(table.name.leak(), "", rows, table.numbers.concat().leak(), links)))
}

use std::io::{self, BufWriter, Write};

use anyhow::{Context, Result};
use pleach::__private::{link, nest, shape};
use pleach::draw;
use pleach::shape::{Kind, Shape};
use pleach_xml_reader::caption::Caption;
use pleach_xml_reader::model::{Node, Tree};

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
    for tree in &xml::read(&args.files)?.project.trees {
        shapes.push(shape_of(tree, &shapes));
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
fn shape_of(tree: &Tree, earlier: &[&'static Shape]) -> &'static Shape {
    let mut table = Table::default();
    table.node(&tree.root, 0);
    let row = |(kind, text): (_, String)| {
        Kind::__named(kind).unwrap_or(Kind::Custom).row((0, 0), text.leak())
    };
    let rows = Vec::from_iter(table.rows.into_iter().map(row)).leak();
    let links =
        Vec::from_iter(table.links.iter().map(|&(row, tree)| link(row, earlier[tree], ()))).leak();
    nest(links);
    Box::leak(Box::new(shape(
        tree.id.clone().leak(),
        "",
        rows,
        table.numbers.concat().leak(),
        links,
    )))
}

/// The arguments of the runtime's `shape`.
#[derive(Default)]
struct Table {
    /// The name of each node's kind, and its text.
    rows: Vec<(&'static str, String)>,
    numbers: Vec<[u32; 9]>,
    /// Each row that uses a subtree, and the position of that subtree.
    links: Vec<(u16, usize)>,
}

impl Table {
    fn node(&mut self, node: &Node, parent: usize) {
        let scripts = Caption::of_scripts(node).map(|caption| self.row(caption, parent));
        let row = self.row(Caption::of(node), scripts.unwrap_or(parent));
        self.links.extend(node.subtree().map(|subtree| (row as u16, subtree.tree)));
        node.children.iter().for_each(|child| self.node(child, row));
        for row in scripts.into_iter().chain([row]) {
            self.numbers[row][1] = self.rows.len() as u32;
        }
    }

    fn row(
        &mut self,
        Caption { kind, label, source, arguments, .. }: Caption,
        parent: usize,
    ) -> usize {
        let label = label.map(|label| label + ": ").unwrap_or_default();
        let line = format!("{label}{source}{arguments}");
        let end = label.len() + source.len();
        let numbers = [parent, 0, self.links.len(), 0, 0, label.len(), end, end, line.len()];
        self.numbers.push(numbers.map(|number| number as u32));
        self.rows.push((kind, line));
        self.rows.len() - 1
    }
}

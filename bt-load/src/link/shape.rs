//! The description of a mission that observers, drawings and proofs take.

use std::ptr;

use pleach_interpreter::Program;
use pleach_machine::Inlined;
use pleach_machine::tree::{Op, Row, Tree};
use pleach_runtime::private::{link, nest, shape};
use pleach_runtime::shape::{Kind, Shape};
use pleach_xml_reader::caption::Caption;
use pleach_xml_reader::model::Subtree;
use pleach_xml_reader::ops::{Ops, Written};
use pleach_xml_reader::project::Project;

use crate::Borrows;
use crate::catalog::{Catalog, Compiled, Meaning};
use crate::intern::{self, Interner};

/// One `BehaviorTree`.
#[derive(Clone)]
pub struct Definition {
    pub name: &'static str,
    pub file: &'static str,
    pub tree: Tree,
    /// By row.
    pub lines: Vec<Line>,
    /// In the order of their rows.
    pub uses: Vec<(Row, Used)>,
}

#[derive(Clone, Copy)]
pub enum Used {
    Definition(usize),
    Compiled(Compiled),
}

/// What a shape says of one node.
#[derive(Clone, Copy, Hash)]
pub struct Line {
    pub kind: &'static str,
    position: (u32, u32),
    /// `label: source`, with the arguments after it if they are no definition of it.
    text: &'static str,
    /// Where the source and the arguments begin and end.
    places: [u32; 4],
    /// All of the source, if that is cut.
    pub uncut: Option<&'static str>,
    /// The keys to which a `SubTree` gives constants, each with its text.
    pub constants: &'static [(&'static str, &'static str)],
}

impl Line {
    fn new(
        Caption { kind, label, source, arguments, uncut }: &Caption,
        (line, column): (usize, usize),
        subtree: Option<&Subtree>,
    ) -> Self {
        let mut text = label.as_ref().map(|label| format!("{label}: ")).unwrap_or_default();
        let start = text.len();
        text.push_str(source);
        let end = text.len();
        let inner = source.find(arguments).map_or(end, |at| start + at);
        if inner == end {
            text.push_str(arguments);
        }
        let places = [start, end, inner, inner + arguments.len()].map(|it| it as u32);
        let uncut = uncut.as_deref().map(intern::text);
        Self {
            kind,
            position: (line as u32, column as u32),
            text: intern::text(&text),
            places,
            uncut,
            constants: subtree.map_or(&[], constants),
        }
    }

    pub fn label(&self) -> Option<&'static str> {
        self.text[..self.places[0] as usize].strip_suffix(": ")
    }

    pub fn arguments(&self) -> &'static str {
        &self.text[self.places[2] as usize..self.places[3] as usize]
    }

    pub fn source(&self) -> &'static str {
        &self.text[self.places[0] as usize..self.places[1] as usize]
    }
}

fn constants(subtree: &Subtree) -> &'static [(&'static str, &'static str)] {
    type Constant = (&'static str, &'static str);
    static LISTS: Interner<Vec<Constant>, &[Constant]> = Interner::new();

    let constants = subtree.constants().map(|(key, text)| (intern::text(key), intern::text(text)));
    let constants = Vec::from_iter(constants);
    LISTS.get(&constants, || (constants.clone(), intern::leak(constants.clone())))
}

pub fn definitions<F: Borrows>(
    catalog: &Catalog<F>,
    project: &Project,
    trees: Vec<Ops<'_>>,
) -> Vec<Definition> {
    let definitions =
        trees.into_iter().zip(&project.trees).map(|(Ops { tree, written, .. }, read)| {
            let uses = (0..).zip(&written).filter(|&(row, _)| matches!(tree.op(row), Op::Use(_)));
            let uses = uses.filter_map(|(row, Written { node, .. })| {
                match (node.subtree(), catalog.nodes.get(&*node.id)) {
                    (Some(subtree), _) => Some((row, Used::Definition(subtree.tree))),
                    (None, Some(Meaning::Tree(tree, _))) => Some((row, Used::Compiled(*tree))),
                    (None, _) => None,
                }
            });
            let lines = written.iter().map(|Written { caption, node, .. }| {
                Line::new(caption, project.sources.line_and_column(node.place), node.subtree())
            });
            let (name, file) =
                (intern::text(&read.id), intern::text(&project.sources.0[read.place.file].name));
            Definition { name, file, lines: lines.collect(), uses: uses.collect(), tree }
        });
    definitions.collect()
}

pub fn of_mission(
    definitions: &[Definition],
    inlined: &Inlined,
    program: &Program,
) -> &'static Shape {
    let rows = (0..).zip(&inlined.origins).map(|(row, origin)| {
        let (user, flow) = (inlined.instances[origin.instance].user, program.flow(row));
        [user.unwrap_or(Row::MAX), origin.row, flow.parent, flow.flags]
    });
    let (rows, mut shapes) = (Vec::from_iter(rows), Vec::new());
    for (index, definition) in definitions.iter().enumerate() {
        let links = Vec::from_iter(definition.uses.iter().map(|&(row, used)| match used {
            Used::Definition(index) => (row, shapes[index]),
            Used::Compiled(tree) => (row, tree.shape),
        }));
        shapes.push(
            definition.shape(&links, if index + 1 == definitions.len() { &rows } else { &[] }),
        );
    }
    shapes[definitions.len() - 1]
}

impl Definition {
    /// `inlined` has the rows of the machine, for the shape of one that is run.
    pub fn shape(&self, links: &[(Row, &'static Shape)], inlined: &[[u16; 4]]) -> &'static Shape {
        static SHAPES: Interner<[u64; 2], &Shape> = Interner::new();

        let ends = Vec::from_iter(self.tree.nodes.iter().map(|node| node.end));
        let addresses =
            Vec::from_iter(links.iter().map(|&(row, shape)| (row, ptr::from_ref(shape).addr())));
        let identity =
            intern::digest(&(self.name, self.file, &self.lines, ends, addresses, inlined));
        SHAPES.get(&identity, || {
            let kind = |line: &Line| Kind::__named(line.kind).unwrap_or(Kind::Run);
            let rows =
                self.lines.iter().map(|line| kind(line).row(line.position, line.text)).collect();
            let mut nested = Vec::from_iter(links.iter().map(|&(row, shape)| link(row, shape, ())));
            nest(&mut nested);
            let (rows, numbers) = (intern::leak(rows), intern::leak(self.numbers(links)));
            let shape = shape(self.name, self.file, rows, numbers, intern::leak(nested));
            (identity, &*Box::leak(Box::new(shape.inlining(intern::leak(inlined.to_vec())))))
        })
    }

    /// The runtime's columns. The flags are those of the machine's rows.
    fn numbers(&self, links: &[(Row, &Shape)]) -> Vec<u32> {
        let (tree, mut parents) = (&self.tree, vec![0; self.lines.len()]);
        for row in tree.rows(0) {
            tree.children(row).for_each(|child| parents[usize::from(child)] = row);
        }
        let columns =
            tree.rows(0).zip(parents).zip(&self.lines).flat_map(|((row, parent), line)| {
                let links_before = links.partition_point(|link| link.0 < row) as u32;
                [parent.into(), tree.rows(row).end.into(), links_before, 0, 0]
                    .into_iter()
                    .chain(line.places)
            });
        columns.collect()
    }
}

//! What each node of a tree from XML does with keys, as the table that `pleach-verify` follows.

use std::collections::BTreeSet;

use pleach_xml_reader::keys::{Keys, Scope, mentions};
use pleach_xml_reader::model::{Argument, Given, Node, Tree};
use pleach_xml_reader::operation::Operation;
use pleach_xml_reader::report::Reports;
use pleach_xml_reader::script::{Binary, Comparison, Expr, Form, Script, Unary};
use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;

use crate::parse::xml::Input;
use crate::plan::Numbered;

struct Writer<'a> {
    trees: &'a [Tree],
    keys: &'a Keys<'a>,
    /// The same trees, as syntax.
    numbered: &'a [Numbered<'a>],
    /// The id of the next node.
    next: u32,
    scope: Scope,
    opaque: BTreeSet<usize>,
    terms: Vec<TokenStream>,
    nodes: Vec<TokenStream>,
    scopes: Vec<TokenStream>,
}

/// `types` has the `Class` and the name of the type of each key.
pub fn table(
    input: &Input,
    types: &[[TokenStream; 2]],
    trees: &[Tree],
    numbered: &[Numbered<'_>],
    support: &TokenStream,
) -> Option<TokenStream> {
    let [declared, parameters] = [&input.keys, &input.header.parameters].map(|bindings| {
        Vec::from_iter(bindings.iter().map(|it| (it.name.unraw().to_string(), it.ty.to_string())))
    });
    let keys = &Keys::new(trees, &declared, &parameters, &mut Reports::default())?;
    let Keys { scopes, declared, parameters, .. } = keys;
    let (opaque, terms, nodes) = Default::default();
    let mut writer = Writer {
        trees,
        keys,
        numbered,
        next: 0,
        scope: scopes.root,
        opaque,
        terms,
        nodes,
        scopes: Vec::new(),
    };
    writer.tree(scopes.root);
    let keys = scopes.slots.iter().enumerate().map(|(index, slot)| {
        let source = match slot.constant.and_then(Given::literal).filter(|it| !it.is_empty()) {
            Some(text) => quote!(Preset(#text)),
            None if parameters.contains(&index) => quote!(Parameter),
            None if declared.contains(&index) => quote!(Listed),
            None => quote!(Nobody),
        };
        let is_root = slot.scope == scopes.root;
        let (name, is_opaque) = (slot.name, writer.opaque.contains(&index));
        let [class, ty] = &types[index];
        quote!(__model::Key { name: #name, class: #class, ty: #ty, is_root: #is_root, source: __model::Source::#source, is_opaque: #is_opaque })
    });
    let Writer { terms, nodes, scopes, .. } = &writer;
    Some(quote!({
        use #support as __model;
        const __TABLE: __model::KeyTable = __model::KeyTable {
            keys: &[#(#keys),*],
            terms: &[#(#terms),*],
            nodes: &[#(#nodes),*],
            scopes: &[#(#scopes),*],
        };
        __TABLE
    }))
}

fn constant(known: TokenStream) -> TokenStream {
    quote!(__model::Term::Constant(#known))
}

fn unknown(terms: impl IntoIterator<Item = TokenStream>) -> TokenStream {
    let terms = terms.into_iter();
    quote!(__model::Term::Unknown(&[#(#terms),*]))
}

impl<'a> Writer<'a> {
    fn tree(&mut self, scope: Scope) {
        let (trees, keys) = (self.trees, self.keys);
        let (tree, outer) = (&trees[scope.tree], std::mem::replace(&mut self.scope, scope));
        let mut names = BTreeSet::from_iter(mentions(tree).into_iter().map(|it| it.key));
        names.extend(keys.declared.iter().map(|&slot| keys.scopes.slots[slot].name));
        let ports = keys.scopes.user(scope).into_iter().flat_map(|(_, subtree)| &subtree.ports);
        names.extend(ports.map(|given| given.port.as_str()));
        let named =
            names.into_iter().filter_map(|name| self.slot(name).map(|it| quote!((#name, #it))));
        let named = quote!(&[#(#named),*]);
        self.scopes.push(named);
        self.node(&tree.root, self.scopes.len() - 1, &mut 0);
        self.scope = outer;
    }

    /// `position` is that of the scope in the table, and `row` the next in its tree.
    fn node(&mut self, node: &'a Node, position: usize, row: &mut usize) {
        let scripts = self.next;
        for (hook, operation) in &node.hooks {
            let (hook, term) = (*hook as u8, self.operation(operation));
            self.terms.push(quote!((#scripts, __xml::Some(#hook), #term)));
        }
        let wrappers = usize::from(!node.hooks.is_empty());
        let (id, syntax) =
            (scripts + wrappers as u32, self.numbered[self.scope.tree].nodes[*row + wrappers]);
        (self.next, *row) = (id + 1, *row + wrappers + 1);
        for operation in node.operations().skip(node.hooks.len()) {
            let term = self.operation(operation);
            self.terms.push(quote!((#id, __xml::None, #term)));
        }
        if let Some(subtree) = node.subtree() {
            let instance = self.keys.scopes.first_instance(node.place) + self.scope.instance;
            self.tree(Scope { tree: subtree.tree, instance });
        } else if let Some(ty) = syntax.code.wiring.as_ref().map(|wiring| &wiring.node) {
            let given = node.ports().iter().filter(|it| it.literal() != Some("")).map(|given| {
                let (port, term) = (&given.port, self.given(given));
                let index = quote!(__xml::find_port(<#ty as __xml::XmlNode>::PORTS, #port));
                quote!((#port, #term, __xml::reader!(<#ty as __xml::HasPort<{ #index }>>::Value).class))
            });
            let (ports, given) = (quote!(<#ty as __xml::XmlNode>::PORTS), quote!(&[#(#given),*]));
            self.nodes.push(quote!(__model::Ports { node: #id, ports: #ports, given: #given, scope: #position }));
        }
        node.children.iter().for_each(|child| self.node(child, position, row));
    }

    fn slot(&self, name: &'a str) -> Option<u32> {
        self.keys.scopes.find(self.scope, name).map(|slot| slot as u32)
    }

    fn key(&self, name: &'a str) -> TokenStream {
        self.slot(name).map_or_else(|| unknown([]), |slot| quote!(__model::Term::Key(#slot)))
    }

    fn assign(&self, name: &'a str, value: TokenStream) -> TokenStream {
        self.slot(name)
            .map_or_else(|| unknown([]), |slot| quote!(__model::Term::Assign(#slot, &#value)))
    }

    fn given(&self, given: &'a Given) -> TokenStream {
        match &given.argument {
            Argument::Literal(text) => quote!(__model::Term::Literal(#text)),
            Argument::Key(key) => self.key(key),
        }
    }

    fn operation(&mut self, operation: &'a Operation) -> TokenStream {
        match operation {
            Operation::Script(script) => self.script(script, true),
            Operation::Condition(script) => self.script(script, false),
            Operation::Set { key, value } => self.assign(&key.name, self.given(value)),
            Operation::Unset(key) => self
                .slot(&key.name)
                .map_or_else(|| unknown([]), |slot| quote!(__model::Term::Unset(#slot))),
            Operation::Input { key, .. } => self
                .slot(&key.name)
                .map_or_else(|| unknown([]), |slot| quote!(__model::Term::Input(#slot))),
            Operation::Switch { variable, cases, ty: None } => {
                let terms = [variable].into_iter().chain(cases).map(|given| self.given(given));
                quote!(__model::Term::Switch(&[#(#terms),*]))
            }
            // The key is for the loop's child, which runs only if there is an item.
            Operation::NextItem { value: Some(key), .. } => self.assign(&key.name, unknown([])),
            Operation::UnlessKept { key, stage, reply, asked } => {
                let asked = self.operation(asked);
                let Some(slot) = self.slot(&key.name) else { return asked };
                quote!(__model::Term::UnlessKept(#slot, #stage, #reply, &#asked))
            }
            Operation::WasUpdated(_) | Operation::Switch { .. } => unknown([]),
            Operation::NextItem { .. } | Operation::Preset(_) => unknown([]),
        }
    }

    /// Only an assignment that is a whole statement of a script which `acts` is followed.
    fn script(&mut self, script: &'a Script, acts: bool) -> TokenStream {
        let statements = script.statements.iter().map(|statement| match &statement.form {
            Form::Assign { key, value, .. } if acts => {
                let value = match value.text() {
                    Some(text) => quote!(__model::Term::Literal(#text)),
                    None => self.expression(value),
                };
                self.assign(key, value)
            }
            _ => self.expression(statement),
        });
        quote!(__model::Term::Block(&[#(#statements),*]))
    }

    fn expression(&mut self, expr: &'a Expr) -> TokenStream {
        let operands = Vec::from_iter(expr.operands().iter().map(|it| self.expression(it)));
        match &expr.form {
            Form::Truth(truth) => constant(quote!(__model::Known::Truth(#truth))),
            Form::Whole(whole) => constant(match i64::try_from(*whole) {
                Ok(whole) => quote!(__model::Known::Number(#whole)),
                Err(_) => quote!(__model::Known::Set),
            }),
            Form::Text(text) => constant(quote!(__model::Known::Text(#text))),
            Form::Real(_) => constant(quote!(__model::Known::Set)),
            Form::Constant(name) => constant(quote!(__model::Known::Name(#name))),
            Form::Name(name) => quote!(__model::Term::Literal(#name)),
            Form::Key(key) => self.key(key),
            Form::Unary(Unary::Not, _) => quote!(__model::Term::Not(&#(#operands)*)),
            Form::Binary(operator @ (Binary::And | Binary::Or), _) => {
                let decisive = *operator == Binary::Or;
                quote!(__model::Term::Logic(#decisive, &[#(#operands),*]))
            }
            Form::Compare(comparisons, _) if comparisons.len() == 1 => {
                let orders = match comparisons[0] {
                    Comparison::Equal => vec![quote!(Equal)],
                    Comparison::Unequal => vec![quote!(Less), quote!(Greater)],
                    Comparison::Less => vec![quote!(Less)],
                    Comparison::LessOrEqual => vec![quote!(Less), quote!(Equal)],
                    Comparison::Greater => vec![quote!(Greater)],
                    Comparison::GreaterOrEqual => vec![quote!(Greater), quote!(Equal)],
                };
                quote!(__model::Term::Compare(&[#(#operands),*], &[#(__xml::Ordering::#orders),*]))
            }
            Form::Choose(_) => quote!(__model::Term::Choose(&[#(#operands),*])),
            Form::Assign { key, .. } => {
                self.opaque.extend(self.slot(key).map(|slot| slot as usize));
                unknown(operands)
            }
            Form::Unary(..) | Form::Binary(..) | Form::Compare(..) => unknown(operands),
        }
    }
}

//! What `xml_tree!` is given: headers, paths, and the options in braces.

use proc_macro2::{Delimiter, Group, Span, TokenStream, TokenTree};
use quote::ToTokens;
use syn::Type;
use syn::ext::IdentExt;

use super::cursor::{self, Cursor};
use super::rust::Reader;
use super::{header, limits, literals, node, scan};
use crate::errors::Errors;
use crate::syntax::{Binding, Header, Node, Op};
use crate::tokens::{is_group, is_punct, is_word, starts_with_pair, stream};

const FROM: &str = "expected the tree's file after this: `from \"trees/name.xml\"`";
const OPTIONS: &str = "expected `main = \"ID\"`, `keys { .. }` or `nodes { .. }`";

pub struct Input {
    pub header: Header,
    /// Empty if that has been reported.
    pub paths: Vec<String>,
    /// That of the paths, where errors in the files are shown.
    pub span: Span,
    pub main: Option<String>,
    pub keys: Vec<Binding>,
    pub nodes: Vec<(String, Meaning)>,
}

/// What `nodes` maps an ID to.
pub enum Meaning {
    Type(TokenStream),
    /// A leaf of `tree!`, which [`leaf`] parses for each place of use.
    Leaf(TokenStream),
}

pub fn inputs(input: TokenStream, errors: &mut Errors) -> Vec<Input> {
    let tokens = cursor::tokens(input);
    let mut cursor = Cursor::new(&tokens, Span::call_site());
    if cursor.is_empty() {
        errors.at(cursor.span(), header::EXPECTED);
    }
    let mut inputs = Vec::new();
    while !cursor.is_empty() {
        let ends = |token: &TokenTree| is_group(token, Delimiter::Brace) || is_punct(token, ';');
        let head = cursor.take(scan::until(cursor.rest(), ends));
        let options = cursor.group(Delimiter::Brace);
        cursor.punct(';');
        inputs.extend(one(head, options, errors));
    }
    inputs
}

/// Mistakes in it were reported with the input.
pub fn leaf(tokens: &TokenStream) -> Node {
    read_leaf(tokens, &mut reader(&mut Errors::default()))
}

fn reader(errors: &mut Errors) -> Reader<'_> {
    Reader { errors, own_type: None, unbound: Default::default() }
}

fn read_leaf(tokens: &TokenStream, reader: &mut Reader<'_>) -> Node {
    let mut node = node::root(&Group::new(Delimiter::Brace, tokens.clone()), reader);
    if !node.children.is_empty() || matches!(node.op, Op::Child(_)) {
        reader
            .errors
            .over(tokens, "only a leaf can stand here; put this in a `tree!`, and `use` that");
        node.give_up();
    }
    node
}

fn one(head: &[TokenTree], options: Option<&Group>, errors: &mut Errors) -> Option<Input> {
    let end = head.last().map(TokenTree::span).or(options.map(Group::span))?;
    let from = head.iter().rposition(|token| is_word(token, "from")).unwrap_or(head.len());
    let (head, from) = head.split_at(from);
    let header = header::parse(head, end, &mut reader(errors))?;
    for parameter in header.parameters.iter().filter(|parameter| parameter.is_ref) {
        let message = "a parameter of a tree from XML is copied into its key: remove `ref`";
        errors.at(parameter.name.span(), message);
    }
    let span = from.get(1).map_or(end, TokenTree::span);
    let paths = paths(from.get(1..).unwrap_or_default()).unwrap_or_else(|| {
        let several = "expected a path in quotes, or a list of them in brackets";
        errors.at(span, if from.is_empty() { FROM } else { several });
        Vec::new()
    });
    let mut input = Input { header, paths, span, main: None, keys: Vec::new(), nodes: Vec::new() };
    if let Some(options) = options.filter(|options| limits::brackets_fit(options.stream(), errors))
    {
        read_options(options, &mut input, &mut reader(errors));
    }
    Some(input)
}

fn paths(tokens: &[TokenTree]) -> Option<Vec<String>> {
    match tokens {
        [TokenTree::Group(list)] if list.delimiter() == Delimiter::Bracket => {
            let list = cursor::tokens(list.stream());
            let paths = list.iter().filter(|token| !is_punct(token, ',')).map(literals::string);
            paths.collect::<Option<Vec<_>>>().filter(|paths| !paths.is_empty())
        }
        [only] => Some(vec![literals::string(only)?]),
        _ => None,
    }
}

fn read_options(group: &Group, input: &mut Input, reader: &mut Reader<'_>) {
    let tokens = cursor::tokens(group.stream());
    let mut rest = &tokens[..];
    while !rest.is_empty() {
        rest = match rest {
            [separator, rest @ ..] if scan::is_separator(separator) => rest,
            [word, equals, id, rest @ ..] if is_word(word, "main") && is_punct(equals, '=') => {
                input.main = literals::string(id);
                if input.main.is_none() {
                    reader.errors.at(id.span(), "write the tree's ID in quotes");
                }
                rest
            }
            [word, TokenTree::Group(list), rest @ ..] if is_word(word, "keys") => {
                read_keys(list, &mut input.keys, reader);
                rest
            }
            [word, TokenTree::Group(list), rest @ ..] if is_word(word, "nodes") => {
                read_nodes(list, &mut input.nodes, reader);
                rest
            }
            _ => return reader.errors.at(rest[0].span(), OPTIONS),
        };
    }
}

fn read_keys(list: &Group, keys: &mut Vec<Binding>, reader: &mut Reader<'_>) {
    let tokens = cursor::tokens(list.stream());
    let mut cursor = Cursor::new(&tokens, list.span_close());
    while !cursor.is_empty() {
        let span = cursor.span();
        let entry = cursor.take(scan::until(cursor.rest(), |token| is_punct(token, ',')));
        cursor.punct(',');
        match entry {
            [TokenTree::Ident(name), ..]
                if keys.iter().any(|key| key.name.unraw() == name.unraw()) =>
            {
                reader.errors.at(span, format!("`{name}` is declared twice; remove one"));
            }
            [TokenTree::Ident(name), colon, ty @ ..] if is_punct(colon, ':') => {
                let ty = reader.parse::<Type>(ty, colon.span()).map(Type::into_token_stream);
                keys.extend(ty.map(|ty| Binding { name: name.clone(), ty, is_ref: false }));
            }
            _ => reader.errors.at(span, "expected a key and its type, such as `goal: Pose`"),
        }
    }
}

fn read_nodes(list: &Group, nodes: &mut Vec<(String, Meaning)>, reader: &mut Reader<'_>) {
    let tokens = cursor::tokens(list.stream());
    let mut rest = &tokens[..];
    while let [first, after @ ..] = rest {
        let id = match first {
            TokenTree::Ident(id) => Some(id.unraw().to_string()),
            quoted => literals::string(quoted),
        };
        let Some(id) = id.filter(|_| starts_with_pair(after, ['=', '>'])) else {
            let example =
                "such as `\"Open Door\" => OpenDoor` or `IsCharged => if robot.battery > 20`";
            return reader
                .errors
                .at(first.span(), format!("expected an ID and its meaning, {example}"));
        };
        // A comma may belong to the leaf, but not one before the next arrow.
        let ends = |&at: &usize| {
            is_punct(&after[at], ',')
                && after.get(at + 2..).is_none_or(|it| starts_with_pair(it, ['=', '>']))
        };
        let end = (2..after.len()).find(ends).unwrap_or(after.len());
        let meaning = meaning(&after[2..end], after[1].span(), reader);
        if nodes.iter().any(|(earlier, _)| *earlier == id) {
            reader.errors.at(first.span(), format!("`{id}` is mapped twice; remove one"));
        }
        nodes.extend(meaning.map(|meaning| (id, meaning)));
        rest = after.get(end + 1..).unwrap_or_default();
    }
}

fn meaning(tokens: &[TokenTree], arrow: Span, reader: &mut Reader<'_>) -> Option<Meaning> {
    let is_any = |token: &TokenTree, words: &[&str]| words.iter().any(|word| is_word(token, word));
    let is_leaf = match tokens {
        [only] => is_any(only, &["Success", "Failure", "Running", "Yield"]),
        [first, second, ..] => {
            is_any(first, &["if", "do", "run", "use"])
                || matches!(first, TokenTree::Literal(_))
                || matches!(second, TokenTree::Group(_))
        }
        [] => false,
    };
    if is_leaf {
        read_leaf(&stream(tokens), reader);
        Some(Meaning::Leaf(stream(tokens)))
    } else {
        reader.parse::<Type>(tokens, arrow).map(|ty| Meaning::Type(ty.into_token_stream()))
    }
}

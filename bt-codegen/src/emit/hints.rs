//! Code that does nothing, but leads rustc to one clear error for a mistake that only it can see.

use std::collections::BTreeMap;

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote_spanned};
use syn::{Expr, Member};

use super::emitter::Emitter;
use crate::syntax::{Body, Expression, Form, Name, Op};
use crate::tokens::{contains, first_span, generated_at, is_word};

impl<'a> Emitter<'a> {
    /// A name for each subtree, which depends on a constant that only a tree has. For any other type
    /// the constant is an error, and rustc is silent about all that is built on an error.
    pub fn subtree_aliases(&self) -> impl Iterator<Item = TokenStream> {
        self.aliases.values().map(|&(position, ty)| {
            let (alias, private) = (self.alias(position), &self.private);
            code!(type #alias = #private::Used<#ty, { <#ty as #private::Subtree>::IS_TREE }>;)
        })
    }

    /// The subtrees that get an alias, by their text. A constant in a type cannot depend on generics.
    pub fn aliased(&self) -> BTreeMap<String, (usize, &'a TokenStream)> {
        let nodes = self
            .plan
            .parts()
            .flat_map(|tree| &tree.nodes)
            .filter(|node| matches!(node.op, Op::Use(_)));
        let mut aliases = BTreeMap::new();
        for ty in
            nodes.filter_map(|node| node.code.stored.as_ref()).filter(|ty| !self.is_generic(ty))
        {
            let position = aliases.len();
            aliases.entry(ty.to_string()).or_insert((position, ty));
        }
        aliases
    }

    fn alias(&self, position: usize) -> Ident {
        self.part(&format!("Subtree{position}"))
    }

    /// A type of the user's, by its alias if it has one.
    pub fn checked(&self, ty: &TokenStream) -> TokenStream {
        let Some(&(position, _)) = self.aliases.get(&ty.to_string()) else { return ty.clone() };
        let mut alias = self.alias(position);
        alias.set_span(generated_at(first_span(ty)));
        alias.into_token_stream()
    }

    /// Statements to go before `expression`.
    pub fn hints(&self, expression: &Expression) -> TokenStream {
        // If the name is not found, rustc points to the block, and so to the binding.
        let closed = expression.names.iter().filter_map(|name| match name {
            Name::OutOfScope(name) => Some(code!({ let #name = (); let _ = #name; })),
            Name::Parameter(_) | Name::Binding(..) | Name::Untyped(_) => None,
        });
        let split = self.split_hint(expression);
        code!(#(#closed)* #split)
    }

    /// An error if the context is a `Blackboard`, and `expression` borrows two of its data's fields.
    fn split_hint(&self, expression: &Expression) -> Option<TokenStream> {
        let context = &self.plan.header.context;
        let is_shadowed = expression.names.iter().any(|name| match name {
            Name::Binding(.., typed) => typed.name == context.name,
            Name::Untyped(name) => *name == context.name,
            Name::Parameter(_) | Name::OutOfScope(_) => false,
        });
        let (Body::Status(written)
        | Body::Statement(written)
        | Body::Effect(written)
        | Body::Part(written)) = &expression.body
        else {
            return None;
        };
        let borrows = || contains(&written.tokens, &|token| is_word(token, "mut"));
        if is_shadowed || written.form != Form::Parsed || !borrows() {
            return None;
        }
        let second = second_borrow(syn::parse2(written.tokens.clone()).ok()?, &context.name)?;
        let (span, ty) = (generated_at(second), &context.ty);
        Some(
            quote_spanned!(span=> __pleach::SplitBorrow::split(__pleach::Context::<#ty>::NEW.kind());),
        )
    }
}

/// Where a tuple or a call borrows a second field of `context`, if one of the two is `&mut` and one
/// is not reached through `data`.
fn second_borrow(expression: Expr, context: &Ident) -> Option<Span> {
    let operands = match expression {
        Expr::Tuple(tuple) => Vec::from_iter(tuple.elems),
        Expr::Call(call) => Vec::from_iter(call.args),
        Expr::MethodCall(call) => Vec::from_iter(call.args),
        Expr::Struct(record) => record.fields.into_iter().map(|field| field.expr).collect(),
        _ => return None,
    };
    let borrows = operands.iter().filter_map(|operand| {
        let Expr::Reference(borrow) = operand else { return None };
        Some((first_field(&borrow.expr, context)?, borrow.mutability.is_some()))
    });
    let borrows: Vec<_> = borrows.collect();
    let (second, _) = borrows.get(1)?;
    let clash = borrows.iter().any(|&(_, is_mutable)| is_mutable)
        && borrows.iter().any(|&(field, _)| field != "data");
    clash.then(|| second.span())
}

/// `a`, of `context.a.b`.
fn first_field<'a>(place: &'a Expr, context: &Ident) -> Option<&'a Ident> {
    let Expr::Field(field) = place else { return None };
    match (&*field.base, &field.member) {
        (Expr::Path(base), Member::Named(name)) => base.path.is_ident(context).then_some(name),
        (base, _) => first_field(base, context),
    }
}

//! A script as a method of the struct of keys.

use pleach_xml_reader::literal;
use pleach_xml_reader::script::{Binary, Comparison, Expr, Form, Script, Unary};
use pleach_xml_reader::source::brief;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote, quote_spanned};

use super::access::{Access, Uses, Writer, numbered};
use super::literal::real_tokens;
use super::names::Ability;

const SCRIPT: &str = "a script";

impl<'a> Writer<'a> {
    /// The method gives the truth of the last statement if it `is_condition`, and else `true`.
    pub fn script(&mut self, uses: &Uses, script: &'a Script, is_condition: bool) -> Ident {
        let (mut body, mut truth) = (TokenStream::new(), quote!(true));
        for (index, statement) in script.statements.iter().enumerate() {
            let compiler = Compiler { copies_text: statement.operands().iter().any(Expr::assigns) };
            match &statement.form {
                _ if is_condition && index + 1 == script.statements.len() => {
                    truth = compiler.truth(self, uses, statement);
                }
                Form::Assign { key, value, .. } => {
                    body.extend(compiler.assign(self, uses, statement, key, value))
                }
                _ => {
                    let value = compiler.value(self, uses, statement);
                    body.extend(quote!(let _ = #value;));
                }
            }
        }
        self.method(quote!(), quote!(__xml::bool), quote!(#body __xml::Ok(#truth)))
    }
}

#[derive(Clone, Copy)]
struct Compiler {
    /// The statement assigns in the middle, so a value cannot borrow from its key.
    copies_text: bool,
}

impl Compiler {
    /// A `Value`.
    fn value<'a>(self, writer: &mut Writer<'a>, uses: &Uses, expr: &'a Expr) -> TokenStream {
        match &expr.form {
            Form::Whole(whole) => quote!(__xml::Value::Whole(#whole)),
            Form::Real(real) => {
                let real = real_tokens(*real);
                quote!(__xml::Value::Real(#real))
            }
            Form::Text(text) => quote!(__xml::Value::text(#text)),
            // Only `compared`, `equals` and `typed` meet a name.
            Form::Name(name) => quote!(__xml::Value::text(#name)),
            Form::Key(key) => self.read(writer, uses, expr, key),
            Form::Constant(name) => {
                let constant = writer.names.in_scope(name);
                quote_spanned!(constant.span()=> __xml::Operand::value(const { &#constant }))
            }
            Form::Truth(_)
            | Form::Compare(..)
            | Form::Unary(Unary::Not, _)
            | Form::Binary(Binary::And | Binary::Or, _) => {
                let truth = self.truth(writer, uses, expr);
                quote!(__xml::Value::truth(#truth))
            }
            Form::Unary(operator, operand) => {
                let method =
                    if *operator == Unary::Negate { quote!(negated) } else { quote!(complement) };
                let operand = self.number(writer, uses, operand);
                quote!(#operand.#method()?)
            }
            Form::Binary(operator, operands) => {
                let is_numeric = operator.needs_numbers()
                    || (*operator == Binary::Add
                        && expr.plain_type().is_some_and(|ty| ty.is_number()));
                let [left, right] = operands.each_ref().map(|operand| match operator {
                    Binary::Join => self.shown(writer, uses, operand),
                    _ if is_numeric => self.number(writer, uses, operand),
                    _ => self.value(writer, uses, operand),
                });
                let method = format_ident!("{}", method_of(*operator));
                quote!(#left.#method(#right)?)
            }
            Form::Choose(operands) => {
                let [condition, first, second] =
                    operands.each_ref().map(|it| self.value(writer, uses, it));
                quote!((if #condition.chooses_first()? { #first } else { #second }))
            }
            Form::Assign { key, value, .. } => {
                let (assign, read) = (
                    self.assign(writer, uses, expr, key, value),
                    self.read(writer, uses, expr, key),
                );
                quote!(({ #assign #read }))
            }
        }
    }

    fn read<'a>(
        self,
        writer: &mut Writer<'a>,
        uses: &Uses,
        expr: &Expr,
        key: &'a str,
    ) -> TokenStream {
        let value = writer.each(uses, key, expr.place, |writer, _, key| writer.read(key, SCRIPT));
        if self.copies_text { quote!(#value.owned()) } else { value }
    }

    /// A `Value` that cannot be text.
    fn number<'a>(self, writer: &mut Writer<'a>, uses: &Uses, expr: &'a Expr) -> TokenStream {
        if let Form::Key(key) = &expr.form {
            writer.each(uses, key, expr.place, |writer, _, key| {
                let reader = writer.reader(key);
                let need = "a script needs a number, which `keys { .. }` can make it";
                writer.require(key, quote!(!#reader.class.is_text()), quote!(#need));
                TokenStream::new()
            });
        }
        self.value(writer, uses, expr)
    }

    /// A `Value` that is about to become text.
    fn shown<'a>(self, writer: &mut Writer<'a>, uses: &Uses, expr: &'a Expr) -> TokenStream {
        let value = self.value(writer, uses, expr);
        let is_computed =
            matches!(expr.form, Form::Unary(..) | Form::Binary(..) | Form::Compare(..));
        if is_computed { quote!(#value.computed()) } else { value }
    }

    /// A `bool`. As in BehaviorTree.CPP, `&&` and `||` evaluate both sides.
    fn truth<'a>(self, writer: &mut Writer<'a>, uses: &Uses, expr: &'a Expr) -> TokenStream {
        match &expr.form {
            Form::Truth(truth) => quote!(#truth),
            Form::Unary(Unary::Not, operand) => {
                let operand = self.truth(writer, uses, operand);
                quote!((!#operand))
            }
            Form::Binary(operator @ (Binary::And | Binary::Or), operands) => {
                let [left, right] = operands.each_ref().map(|it| self.truth(writer, uses, it));
                if *operator == Binary::And {
                    quote!((#left & #right))
                } else {
                    quote!((#left | #right))
                }
            }
            Form::Compare(signs, operands) => match (&signs[..], &operands[..]) {
                ([sign @ (Comparison::Equal | Comparison::Unequal)], [a, b])
                    if is_name(a) && is_name(b) =>
                {
                    operands.iter().for_each(|side| refuse_variants(writer, uses, side, operands));
                    let equals = self.equals(writer, uses, a, b);
                    if *sign == Comparison::Equal { equals } else { quote!((!#equals)) }
                }
                _ => self.chain(writer, uses, signs, operands),
            },
            _ => {
                let value = self.value(writer, uses, expr);
                quote!(#value.is_true()?)
            }
        }
    }

    fn chain<'a>(
        self,
        writer: &mut Writer<'a>,
        uses: &Uses,
        signs: &[Comparison],
        operands: &'a [Expr],
    ) -> TokenStream {
        let values: Vec<_> =
            operands.iter().map(|side| self.compared(writer, uses, side, operands)).collect();
        let links = signs.iter().zip(&values[1..]).rev();
        let (first, chain) = (
            &values[0],
            links.fold(None, |rest: Option<TokenStream>, (sign, value)| {
                let holds = match sign {
                    Comparison::Equal => quote!(__left.equals(&__right)?),
                    Comparison::Unequal => quote!(!__left.equals(&__right)?),
                    Comparison::Less => quote!(__left.is(__xml::Ordering::is_lt, &__right)?),
                    Comparison::LessOrEqual => quote!(__left.is(__xml::Ordering::is_le, &__right)?),
                    Comparison::Greater => quote!(__left.is(__xml::Ordering::is_gt, &__right)?),
                    Comparison::GreaterOrEqual => {
                        quote!(__left.is(__xml::Ordering::is_ge, &__right)?)
                    }
                };
                let rest = rest.map(|rest| quote!(&& { let __left = __right; #rest }));
                Some(quote!(let __right = #value; #holds #rest))
            }),
        );
        quote!(({ let __left = #first; #chain }))
    }

    /// The `Value` of one of the `sides` of a comparison. What a name means depends on the others.
    fn compared<'a>(
        self,
        writer: &mut Writer<'a>,
        uses: &Uses,
        side: &'a Expr,
        sides: &'a [Expr],
    ) -> TokenStream {
        refuse_variants(writer, uses, side, sides);
        match (&side.form, side.peer_key(sides)) {
            (Form::Key(key), _) if sides.iter().any(Expr::is_numeric) => {
                numbered(writer.names_in(uses, key), self.value(writer, uses, side))
            }
            (Form::Key(key), Some(peer)) => {
                let names = writer.names_beside(uses, key, peer, side.place);
                numbered(names, self.value(writer, uses, side))
            }
            (Form::Name(name) | Form::Text(name), Some(peer)) => {
                let is_quoted = side.text().is_some();
                let check = if is_quoted { "check_case" } else { "check_name" };
                writer.each(uses, peer, side.place, |writer, _, key| {
                    let name = writer.checked_literal(key, name, side.place, check);
                    let reader = writer.reader(key);
                    let reads = writer.names.ability(Ability::Read, &key.ty);
                    quote!(__xml::beside(&#name, #is_quoted, &#reader, #reads))
                })
            }
            _ => self.value(writer, uses, side),
        }
    }

    /// Keys and constants of the user's own types can be compared too.
    fn equals<'a>(
        self,
        writer: &mut Writer<'a>,
        uses: &Uses,
        a: &'a Expr,
        b: &'a Expr,
    ) -> TokenStream {
        let get = |Access { name, place, .. }: &Access<'_>| {
            let shared = &place.shared;
            quote!(__xml::get(&#shared, #name)?)
        };
        match (&a.form, &b.form) {
            (Form::Key(first), Form::Key(second)) => {
                let names = [(first, second), (second, first)].map(|(key, peer)| {
                    writer.names_beside(uses, key, peer, a.place).unwrap_or(quote!(&[]))
                });
                writer.each(uses, first, a.place, |writer, uses, first| {
                    writer.each(uses, second, b.place, |writer, _, second| {
                        let equality = writer.names.equality(&first.ty, &second.ty);
                        let other = writer.names.text_of(writer.type_of(second.slot));
                        let need =
                            format!("a script needs `==` with `{}`, a `", brief(second.name));
                        writer.require(
                            first,
                            quote!(#equality.is_some() || #other.is_empty()),
                            quote!(#need, #other, "`"),
                        );
                        let (first, second) = (get(first), get(second));
                        quote!(#equality.ok_or(__xml::Fault::Operand)?(#first, #second, [#(#names),*])?)
                    })
                })
            }
            (Form::Key(key), Form::Constant(name)) | (Form::Constant(name), Form::Key(key)) => {
                let constant = writer.names.in_scope(name);
                let names = writer.names_in(uses, key).unwrap_or(quote!(&[]));
                writer.each(uses, key, a.place, |_, _, key| {
                    let value = get(key);
                    quote_spanned!(constant.span()=> __xml::Pair(#value, &#constant).equals(#names)?)
                })
            }
            (Form::Key(key), Form::Name(name)) | (Form::Name(name), Form::Key(key)) => {
                writer.each(uses, key, a.place, |writer, _, key| {
                    let (name, value) = (
                        writer.checked_literal(key, name, b.place, "check_name"),
                        writer.read(key, SCRIPT),
                    );
                    quote!(#name.is_case_of(&#value))
                })
            }
            _ => {
                if let (Form::Key(key), Form::Text(text)) | (Form::Text(text), Form::Key(key)) =
                    (&a.form, &b.form)
                {
                    writer.each(uses, key, a.place, |writer, _, key| {
                        writer.checked_literal(key, text, b.place, "check_case")
                    });
                }
                let (a, b) = (self.value(writer, uses, a), self.value(writer, uses, b));
                quote!(#a.equals(&#b)?)
            }
        }
    }

    fn assign<'a>(
        self,
        writer: &mut Writer<'a>,
        uses: &Uses,
        expr: &Expr,
        key: &'a str,
        value: &'a Expr,
    ) -> TokenStream {
        let assign = writer.each(uses, key, expr.place, |writer, uses, key| {
            let value = self.typed(writer, uses, value, key);
            let exclusive = &key.place.exclusive;
            quote!({ let __value = #value; #exclusive.set(__value); })
        });
        quote!(#assign;)
    }

    /// A value of the key's type.
    fn typed<'a>(
        self,
        writer: &mut Writer<'a>,
        uses: &Uses,
        expr: &'a Expr,
        key: &Access<'_>,
    ) -> TokenStream {
        match &expr.form {
            Form::Key(source) => writer.copied(uses, source, expr.place, key),
            Form::Text(text) | Form::Name(text) => {
                if matches!(expr.form, Form::Name(_)) {
                    writer.checked_literal(key, text, expr.place, "check_name");
                }
                let arguments = writer.constant(key, text, expr.place);
                quote!(__xml::parse(#arguments)?)
            }
            Form::Constant(name) => {
                let (constant, Access { name, ty, .. }) = (writer.names.in_scope(name), key);
                let converted = quote_spanned!(constant.span()=> __xml::Pair(__xml::None::<#ty>, #constant).converted());
                quote!(#converted.ok_or(__xml::Fault::Unfit(#name))?)
            }
            Form::Choose(operands) => {
                let condition = self.value(writer, uses, &operands[0]);
                let [first, second] =
                    [1, 2].map(|arm| self.typed(writer, uses, &operands[arm], key));
                quote!((if #condition.chooses_first()? { #first } else { #second }))
            }
            _ => {
                let value = self.value(writer, uses, expr);
                writer.fit(key, &value, SCRIPT)
            }
        }
    }
}

/// Keeps a variant from being read as a key that is never set.
fn refuse_variants<'a>(writer: &mut Writer<'a>, uses: &Uses, side: &'a Expr, sides: &'a [Expr]) {
    let (Form::Key(name), Some(peer), keys) = (&side.form, side.peer_key(sides), writer.keys)
    else {
        return;
    };
    if uses.scopes().filter_map(|it| keys.scopes.find(it, name)).any(|it| keys.may_be_variant(it))
        && literal::is_name(name)
    {
        writer.each(uses, peer, side.place, |writer, _, key| {
            writer.checked_literal(key, name, side.place, "check_no_variant")
        });
    }
}

fn is_name(expr: &Expr) -> bool {
    matches!(expr.form, Form::Key(_) | Form::Constant(_) | Form::Name(_) | Form::Text(_))
}

fn method_of(operator: Binary) -> &'static str {
    match operator {
        Binary::Add => "plus",
        Binary::Subtract => "minus",
        Binary::Multiply => "times",
        Binary::Divide => "over",
        Binary::Join => "join",
        Binary::BitAnd | Binary::And => "bit_and",
        Binary::BitOr | Binary::Or => "bit_or",
        Binary::BitXor => "bit_xor",
    }
}

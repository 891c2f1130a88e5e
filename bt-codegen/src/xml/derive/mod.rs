//! `#[derive(XmlNode)]`.

mod print;
mod read;

use proc_macro2::TokenStream;
use quote::quote;
use syn::spanned::Spanned;
use syn::{Data, DeriveInput, Error};

use self::print::implement;
use self::read::{Options, Port, port, read_options};

/// A field with a mistake is left out, and the node still has its trait, so that nothing cascades.
pub fn derive_node(input: TokenStream) -> TokenStream {
    let input: DeriveInput = match syn::parse2(input) {
        Ok(input) => input,
        Err(error) => return error.into_compile_error(),
    };
    let Data::Struct(data) = &input.data else {
        return Error::new(input.ident.span(), "a node is a struct, whose fields are its ports")
            .into_compile_error();
    };
    let mut errors = Vec::new();
    let mut options = Options { keeps: false, library: quote!(::pleach) };
    errors.extend(input.attrs.iter().filter_map(|it| read_options(it, &mut options).err()));
    let (mut ports, mut others) = (Vec::<Port>::new(), Vec::new());
    for (field, member) in data.fields.iter().zip(data.fields.members()) {
        match port(field, &member) {
            Ok(Some(port)) if ports.iter().any(|earlier| earlier.name == port.name) => {
                let message = format!("two ports are called `{}`; rename one", port.name);
                errors.push(Error::new(member.span(), message));
            }
            Ok(Some(port)) => ports.push(port),
            Ok(None) => others.push((member, &field.ty)),
            Err(error) => errors.push(error),
        }
    }
    let mut output = implement(&input, &options, &ports, &others, !errors.is_empty());
    output.extend(errors.iter().map(Error::to_compile_error));
    output
}

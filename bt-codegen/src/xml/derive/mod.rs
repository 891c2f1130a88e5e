//! `#[derive(XmlNode)]` and `#[derive(XmlEnum)]`.

mod groups;
mod print;
mod read;
mod variants;

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Data, DeriveInput, Error};

use self::print::implement;
use self::read::{Fields, Options, read_options};
pub use self::variants::derive_enum;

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
    let mut options = Options { keeps: false, is_condition: false, library: quote!(::pleach) };
    errors.extend(input.attrs.iter().filter_map(|it| read_options(it, &mut options).err()));
    let mut fields = Fields::default();
    let members = data.fields.iter().zip(data.fields.members());
    errors.extend(members.filter_map(|(field, member)| fields.add(field, member).err()));
    let mut output = implement(&input, &options, &fields, !errors.is_empty());
    output.extend(errors.iter().map(Error::to_compile_error));
    output
}

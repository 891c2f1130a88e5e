//! `Serialize` and `Deserialize`.

use proc_macro2::TokenStream;

use super::derives::Implementer;
use super::emitter::Emitter;

impl Emitter<'_> {
    pub fn serialize(&self, _: &Implementer<'_>) -> TokenStream {
        TokenStream::new()
    }

    pub fn deserialize(&self, _: &Implementer<'_>) -> TokenStream {
        TokenStream::new()
    }
}

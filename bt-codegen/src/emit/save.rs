//! `Serialize` and `Deserialize`. The runtime's `save` module has the format.

use proc_macro2::TokenStream;

use super::derives::Implementer;
use super::emitter::Emitter;

impl Emitter<'_> {
    pub fn serialize(&self, _: &Implementer<'_>) -> TokenStream {
        code!()
    }

    pub fn deserialize(&self, _: &Implementer<'_>) -> TokenStream {
        code!()
    }
}

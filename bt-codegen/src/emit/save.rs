//! `Serialize` and `Deserialize`. The runtime's `save` module has the format.

use proc_macro2::TokenStream;

use super::derives::Implementer;
use super::emitter::Emitter;

impl Emitter<'_> {
    pub fn serialize(&self, it: &Implementer<'_>) -> TokenStream {
        it.implement(
            &it.derived,
            &self.plan.header.name,
            code!(
                fn serialize<__S: __pleach::save::Serializer>(
                    &self,
                    s: __S,
                ) -> __pleach::Result<__S::Ok, __S::Error> {
                    __pleach::Err(__pleach::save::ser::Error::custom("unwritten"))
                }
            ),
        )
    }

    pub fn deserialize(&self, it: &Implementer<'_>) -> TokenStream {
        it.implement(
            &it.derived,
            &self.plan.header.name,
            code!(
                fn deserialize<__D: __pleach::save::Deserializer<'__de>>(
                    d: __D,
                ) -> __pleach::Result<Self, __D::Error> {
                    __pleach::Err(__pleach::save::de::Error::custom("unwritten"))
                }
            ),
        )
    }
}

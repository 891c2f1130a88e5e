//! `Serialize` and `Deserialize`. The runtime's `save` module has the format.

use proc_macro2::{Ident, TokenStream};

use super::Emitter;
use super::derives::Implementer;
use super::names::number;
use crate::machine::Region;

impl Emitter<'_> {
    pub(super) fn serialize(&self, implementer: &Implementer<'_>) -> TokenStream {
        let implement = |name: &Ident, body: TokenStream| {
            implementer.implement(&implementer.derived, name, code! {
                fn serialize<__S: __pleach::save::Serializer>(&self, serializer: __S) -> __pleach::Result<__S::Ok, __S::Error> {
                    #body
                }
            })
        };
        let tree = implement(&self.header.name, code!(__pleach::save::save_tree(self, serializer)));
        let slots = code!(__pleach::save::SavedSlots(self.frame.slots, &self.state));
        let run = code!(__pleach::save::Serialize::serialize(&(&self.frame.parameters, &self.state, #slots), serializer));
        let run = implement(&self.names.run, run);
        let parts = self.parts().map(|record| {
            let (count, fields) = (record.fields.len(), record.field_names());
            let types = record.fields.iter().map(|field| &field.ty);
            implement(&record.name, code! {
                let mut fields = serializer.serialize_tuple(#count)?;
                #(__pleach::save::SerializeTuple::serialize_element::<#types>(&mut fields, &self.#fields)?;)*
                __pleach::save::SerializeTuple::end(fields)
            })
        });
        let states = self.machine.regions.iter().map(|region| {
            let arms = region.points.iter().map(|&point| {
                let (pattern, row) = (self.pattern(point, code!(stored)), self.row(point));
                let (ty, stored) = self.payload(point).map_or((code!(()), code!(&())), |ty| (ty, code!(stored)));
                code!(#pattern => __pleach::save::save_point::<#ty, _>(serializer, #row, self.mark(), #stored),)
            });
            implement(&self.state(region.root), code!(match self { #(#arms)* _ => serializer.serialize_none() }))
        });
        code!(#tree #run #(#parts)* #(#states)*)
    }

    pub(super) fn deserialize(&self, implementer: &Implementer<'_>) -> TokenStream {
        let implement = |name: &Ident, body: TokenStream| {
            implementer.implement(&implementer.derived, name, code! {
                fn deserialize<__D: __pleach::save::Deserializer<'__de>>(deserializer: __D) -> __pleach::Result<Self, __D::Error> {
                    #body
                }
            })
        };
        let tuple = |name: &Ident, count: usize, body: TokenStream| {
            implementer.implement(&code!(__pleach::save::Load<'__de>), name, code! {
                const FIELDS: __pleach::usize = #count;

                fn load<__A: __pleach::save::SeqAccess<'__de>>(fields: &mut __A) -> __pleach::Result<Self, __A::Error> {
                    #body
                }
            })
        };
        let record = |name: &Ident, count: usize, body: TokenStream| {
            let (load, deserialize) = (
                tuple(name, count, body),
                implement(name, code!(__pleach::save::load(deserializer))),
            );
            code!(#load #deserialize)
        };

        let whole = self.construct(&self.tree_record(), [code!(run), code!(memory)].into_iter());
        let tree = implement(
            &self.header.name,
            code! {
                let (run, memory) = __pleach::save::load_tree::<Self, _>(deserializer)?;
                __pleach::Ok(#whole)
            },
        );
        let frame =
            self.construct(&self.frame_record(), [code!(parameters), code!(slots)].into_iter());
        let (run, blank) = (
            self.construct(&self.run_record(), [frame, code!(state)].into_iter()),
            self.blank_slots(),
        );
        let state = self.generic(&self.state(0));
        let run = record(
            &self.names.run,
            3,
            code! {
                let parameters = __pleach::save::field(fields)?;
                let state: #state = __pleach::save::field(fields)?;
                let slots = __pleach::save::load_slots(fields, #blank, &state)?;
                __pleach::Ok(#run)
            },
        );
        let parts = self.parts().map(|part| {
            let loaded =
                self.construct(&part, part.fields.iter().map(|field| load_field(&field.ty)));
            record(&part.name, part.fields.len(), code!(__pleach::Ok(#loaded)))
        });
        let states = self.machine.regions.iter().map(|region| {
            let name = self.state(region.root);
            let branch = code!(__pleach::Ok(
                __pleach::save::load_branch(deserializer)?.unwrap_or(Self::Idle)
            ));
            let (load, deserialize) =
                (tuple(&name, 3, self.load_point(region)), implement(&name, branch));
            code!(#load #deserialize)
        });
        code!(#tree #run #(#parts)* #(#states)*)
    }

    fn load_point(&self, region: &Region) -> TokenStream {
        if region.points.is_empty() {
            return code!(__pleach::Err(__pleach::save::impossible()));
        }
        let points = region.points.iter().map(|&point| {
            let (row, stored) =
                (self.row(point), load_field(&self.payload(point).unwrap_or(code!(()))));
            let state = self.point(point, code!(stored));
            code!(#row => { let stored = #stored; #state })
        });
        // Each interrupter's mark, with the nodes that it can wait for.
        let reaches = region.interrupters.iter().map(|&id| {
            let (placed, check) = (&self.machine[id], self.machine[id].op.check());
            let from = if check.is_none_or(|check| check.own) { id } else { placed.end };
            let parent = placed.parent.filter(|_| placed.op.watches_lower());
            let [mark, from, to] =
                [id + 1, from, self.machine[parent.unwrap_or(id)].end].map(number);
            code!(| (#mark, #from..#to))
        });
        code! {
            let node: __pleach::u16 = __pleach::save::field(fields)?;
            let mark: __pleach::Option<__pleach::u16> = __pleach::save::field(fields)?;
            let mut state: Self = match node { #(#points)* _ => return __pleach::Err(__pleach::save::impossible()) };
            if let __pleach::Some(mark) = mark {
                state.hold(__pleach::Mark(mark));
                if state.mark() != __pleach::Mark(mark) || !::core::matches!((mark, node), (0, _) #(#reaches)*) {
                    return __pleach::Err(__pleach::save::impossible());
                }
            }
            __pleach::Ok(state)
        }
    }
}

fn load_field(ty: &TokenStream) -> TokenStream {
    code!(__pleach::save::field::<#ty, _>(fields)?)
}

//! What an `xml_tree!` hands to a registry.

use std::any::Any;
use std::marker::PhantomData;
use std::sync::Arc;

use pleach_runtime::{Action, Control, Status};
use pleach_save::private::{DeserializeTree, SerializeTree};
use pleach_xml::private::{
    AsAction, AsCondition, AsConstant, AsControl, AsKey, AsName, AsSavedTree, AsTree, AsWork,
    Family, Literal, Meaning as Named, Register, Value, Worked,
};

use crate::catalog::{Catalog, Meaning, Work};
use crate::{Borrows, Loadable, Storable, Usable};

/// A catalog, with the mode of its registry.
#[doc(hidden)]
pub struct Registrar<F: Borrows, M>(pub Catalog<F>, pub PhantomData<fn() -> M>);

macro_rules! registers {
    ($([$($generics:tt)*] $kind:ty: |$catalog:ident, $name:ident, $meaning:pat_param| $body:expr;)*) => {$(
        impl<F: Borrows, M, $($generics)*> Register<$kind> for Registrar<F, M> {
            fn register(&mut self, $name: &str, $meaning: $kind) {
                let $catalog = &mut self.0;
                $body;
            }
        }
    )*};
}

registers! {
    [N: Loadable<M> + for<'a> Action<F::For<'a>>] AsAction<N>: |it, id, _| it.action::<M, N>(id);
    [N: Loadable<M> + for<'a> Control<F::For<'a>>] AsControl<N>: |it, id, _| it.control::<M, N>(id);
    [T: Usable<F, M>] AsTree<T>: |it, id, _| it.tree::<T, M>(id);
    [T: Usable<F, M> + SerializeTree + for<'de> DeserializeTree<'de>] AsSavedTree<T>:
        |it, id, _| it.saved_tree::<T, M>(id);
    [T: Fn(&F::For<'_>) -> bool + Send + Sync + 'static] AsCondition<T>:
        |it, id, AsCondition(test)| it.condition(id, Arc::new(test));
    [T: Fn(Option<&mut F::For<'_>>) -> Worked + Send + Sync + 'static] AsWork<T>: |it, id, AsWork(work)| {
        let is_instant = work(None).0 != Status::Running;
        it.add(id, Meaning::Work(Work { call: Arc::new(move |cx| work(Some(cx))), is_instant }))
    };
    [T: Storable<M>] AsKey<T>: |it, name, AsKey(traits)| {
        it.key_with::<T, M>(name, traits);
        // The macro has seen all that the type can do.
        it.learn(it.keys.get(name).map(|(_, ty)| ty.clone()))
    };
    [] AsConstant: |it, name, AsConstant(constant)| {
        // If its type is not known here, a script can read only the value that `AsName` has left.
        let is_better = |constant: &dyn Any| it.known(constant.type_id()).is_some() || !it.constants.contains_key(name);
        let constant = constant.filter(|constant| is_better(&**constant));
        it.constants.extend(constant.map(|constant| (name.to_owned(), constant.into())))
    };
    [] AsName: |it, name, AsName(literal)| it.name(name, literal);
}

impl<F: Borrows> Catalog<F> {
    fn name(&mut self, name: &str, literal: Literal) {
        let Literal::Name(_, family, Named::Compiled(value)) = literal else { return };
        match value() {
            Some(Value::Whole(whole)) if family == Family::Truth => self.constant(name, whole != 0),
            Some(Value::Whole(whole) | Value::Variant(_, whole)) => self.constant(name, whole),
            Some(Value::Real(real)) => self.constant(name, real),
            Some(Value::Single(real)) => self.constant(name, real),
            Some(Value::Text(text)) => self.constant(name, text.into_owned()),
            None => {}
        }
    }
}

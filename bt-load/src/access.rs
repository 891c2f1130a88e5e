//! The keys of the root, as the program reaches them.

use std::any::{Any, TypeId, type_name};
use std::collections::{BTreeMap, BTreeSet};
use std::mem;
use std::sync::OnceLock;

use pleach_xml_reader::report::{listed, nearest};

use crate::mission::{KeyPlan, Plan};
use crate::run::keys::{AnyKey, BoxedKey, Keys};
use crate::types::{Type, short};
use crate::{Borrows, KeyError, LoadedTree, Mode};

impl<C: ?Sized, M: Mode<C>> LoadedTree<C, M> {
    /// Writes a key of the root. A truth, a number or text is converted to the key's type, if it fits.
    ///
    /// The key then stays the program's, even while a mission that was reloaded does not name it.
    pub fn set<T: Any>(&mut self, name: &str, value: T) -> Result<(), KeyError> {
        let Some((plan, key)) = self.key_mut(name) else { return Err(self.unknown(name)) };
        let own = plan.name;
        if let Some(key) = key.typed_mut() {
            key.set(value);
        } else {
            let scalar = Type::standard(TypeId::of::<T>()).and_then(|ty| ty.any.value_of(&value));
            scalar.and_then(|value| key.set_value(value)).ok_or_else(|| {
                let (own, given) = (&plan.type_name, short(type_name::<T>()));
                KeyError(format!("the key `{name}` is `{own}`, and this `{given}` does not fit"))
            })?;
        }
        self.given.names.insert(own);
        Ok(())
    }

    /// The value of a key of the root. A number is converted to `T`, if it fits.
    ///
    /// [`try_get`](Self::try_get) says why there is none.
    pub fn get<T: Any>(&self, name: &str) -> Option<&T> {
        let (plan, key) = self.key(name)?;
        key.get()?.downcast_ref().or_else(|| self.copies.of(plan, key))
    }

    /// The same, with an error if the mission has no such key, or it is not set, or is no `T`.
    pub fn try_get<T: Any>(&self, name: &str) -> Result<&T, KeyError> {
        self.get(name).ok_or_else(|| match self.key(name) {
            None => self.unknown(name),
            Some((_, key)) if key.get().is_none() => {
                KeyError(format!("the key `{name}` is not set"))
            }
            Some((plan, _)) => {
                let (own, wanted) = (&plan.type_name, short(type_name::<T>()));
                KeyError(format!("the key `{name}` is `{own}`, and its value is no `{wanted}`"))
            }
        })
    }

    /// As [`get`](Self::get), but moves the value out and leaves the key unset.
    pub fn take<T: Any>(&mut self, name: &str) -> Option<T> {
        let (plan, key) = self.key_mut(name)?;
        if let Some(key) = key.typed_mut() {
            return key.take();
        }
        let copy: &mut dyn AnyKey = &mut *number::<T>(plan, key)?;
        key.unset();
        copy.typed_mut()?.take()
    }

    fn key(&self, name: &str) -> Option<(&KeyPlan, &dyn AnyKey)> {
        let plan = &*self.mission.0;
        let own = plan.roots.get(name).map(|&it| (&plan.keys[it], &self.memory.keys.cells[it]));
        let (plan, key) = own.or_else(|| self.given.aside.get(name).map(|it| (&it.0, &it.1)))?;
        Some((plan, &**key))
    }

    fn key_mut(&mut self, name: &str) -> Option<(&KeyPlan, &mut dyn AnyKey)> {
        self.copies.clear();
        self.memory.keys.epoch += 1;
        let plan = &*self.mission.0;
        let own = plan.roots.get(name).map(|&it| (&plan.keys[it], &mut self.memory.keys.cells[it]));
        let (plan, key) =
            own.or_else(|| self.given.aside.get_mut(name).map(|it| (&it.0, &mut it.1)))?;
        Some((plan, &mut **key))
    }

    fn unknown(&self, name: &str) -> KeyError {
        let names = self.mission.0.roots.keys().map(String::as_str);
        let fix = match nearest(name, names.clone()) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => format!("it has {}, and `key` on the registry adds one", listed(names)),
        };
        KeyError(format!("the mission has no key `{name}`; {fix}"))
    }
}

/// A key of the type `T` with the value of this one, if both are numbers and it fits.
fn number<T: Any>(plan: &KeyPlan, key: &dyn AnyKey) -> Option<BoxedKey> {
    let is_number = |ty: &&Type| ty.class.family.is_number();
    let ty =
        Type::standard(TypeId::of::<T>()).filter(|it| is_number(it) && is_number(&&plan.ty))?;
    let mut copy = ty.any.new_key();
    copy.set_value(key.value()?).map(|()| copy)
}

/// The numbers that `get` has converted and lent since the tree last changed.
#[derive(Default)]
pub struct Copies(OnceLock<Box<(&'static str, BoxedKey, Self)>>);

impl Copies {
    fn of<T: Any>(&self, plan: &KeyPlan, key: &dyn AnyKey) -> Option<&T> {
        let mut rest = self;
        loop {
            if rest.0.get().is_none() {
                // If another thread is first, its copy is passed over like any other.
                _ = rest.0.set(Box::new((plan.name, number::<T>(plan, key)?, Self::default())));
            }
            let (name, copy, next) = &**rest.0.get()?;
            match copy.get()?.downcast_ref() {
                Some(value) if *name == plan.name => return Some(value),
                _ => rest = next,
            }
        }
    }

    #[inline]
    pub fn clear(&mut self) {
        #[cold]
        fn drop_each(copies: &mut Copies) {
            while let Some(first) = copies.0.take() {
                *copies = first.2;
            }
        }

        if self.0.get_mut().is_some() {
            drop_each(self);
        }
    }
}

/// The keys that the program has set. An edit may remove the last node that names one, and the next bring it back.
#[derive(Default)]
pub struct Given {
    names: BTreeSet<&'static str>,
    /// Those that the present mission does not have.
    pub aside: BTreeMap<&'static str, (KeyPlan, BoxedKey)>,
}

impl Given {
    /// The part of a reload that can fail. It changes only the `keys` of the new mission.
    pub fn convert<F: Borrows>(&self, plan: &Plan<F>, keys: &mut Keys) -> Result<(), String> {
        self.aside.iter().try_for_each(|(&name, (was, old))| {
            let Some(&slot) = plan.roots.get(name) else { return Ok(()) };
            *keys.cells[slot].count_mut() = old.count();
            plan.keys[slot].convert(&mut *keys.cells[slot], was, &**old)
        })
    }

    pub fn carry<F: Borrows>(&mut self, old: (&Plan<F>, &mut Keys), new: (&Plan<F>, &mut Keys)) {
        self.aside.retain(|&name, (_, key)| {
            let slot = new.0.roots.get(name);
            slot.inspect(|&&slot| _ = new.1.cells[slot].swap(&mut **key)).is_none()
        });
        for &name in self.names.iter().filter(|&&name| !new.0.roots.contains_key(name)) {
            if let Some(&slot) = old.0.roots.get(name) {
                let plan = old.0.keys[slot].clone();
                let key = mem::replace(&mut old.1.cells[slot], plan.ty.any.new_key());
                self.aside.insert(name, (plan, key));
            }
        }
    }
}

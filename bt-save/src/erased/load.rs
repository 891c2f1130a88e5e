use serde::de::{Error, IgnoredAny};
use serde::{Deserialize, Deserializer};

use crate::draft::Draft;
use crate::fallback::OrRestart;
use crate::layout::Layout;
use crate::loader::{DeserializeTree, Loader, Part, Request};
use crate::named::Source;
use crate::node::Node;
use crate::purpose::Purpose;
use crate::read::{Policy, load, load_or_fail};
use crate::refusal::Refusal;
use crate::restart::Restart;
use crate::store::Store;
use pleach_runtime::private::{LocalsOf, MemoryOf, Stamp, StateOf, Unkept};

pub type AnyLoader<'a, 'v, 'de> = Loader<'a, 'de, &'v mut dyn erased_serde::Deserializer<'de>>;

/// A tree that starts as new, and takes one request at a time.
pub trait AnyStore {
    fn layout(&self) -> &'static Layout;

    fn walk(&mut self, loader: &mut AnyLoader<'_, '_, '_>);

    fn set_stamp(&mut self, stamp: Stamp);
}

pub fn load_any<'de, S: AnyStore, D: Deserializer<'de>>(store: S, from: D) -> Result<S, D::Error> {
    load_or_fail(Erased(store), from).map(|store| store.0)
}

/// The outer error is the format's own.
pub fn load_any_or_refuse<'de, S: AnyStore, D: Deserializer<'de>>(
    store: S,
    from: D,
) -> Result<Result<S, Refusal>, D::Error> {
    let draft = load(Erased(store), from, Policy::Report)?;
    Ok(draft.refusal.map_or(Ok(draft.store.0), Err))
}

/// `finish` gets no store if the whole tree is to start as new.
pub fn load_any_or_restart<'de, S: AnyStore, D: Deserializer<'de>, T>(
    store: S,
    from: D,
    finish: impl FnOnce(Option<S>) -> T,
) -> Result<OrRestart<T>, D::Error> {
    let branch = store.layout().shape.root();
    let Draft { store, refusal, restart, .. } = load(Erased(store), from, Policy::Restart)?;
    let tree = finish(refusal.is_none().then_some(store.0));
    let whole = refusal.map(|refusal| Restart::of(branch, refusal));
    Ok(OrRestart { tree, restart: whole.or(restart) })
}

struct Erased<S>(S);

impl<'de, S: AnyStore> Store<'de> for Erased<S> {
    fn layout(&self) -> &'static Layout {
        self.0.layout()
    }

    fn read_parameters<D: Deserializer<'de>>(&mut self, source: Source<D>) -> Result<(), D::Error> {
        source.read(&[], |()| ())
    }

    fn walk<D: Deserializer<'de>>(&mut self, loader: &mut Loader<'_, 'de, D>) {
        let erase = <dyn erased_serde::Deserializer<'de>>::erase;
        let mut erased = loader.source.take().map(|it| (erase(it.values), it.form));
        let source =
            erased.as_mut().map(|(values, form)| Source { values: values as _, form: *form });
        let Loader { is_current, root, target, request, .. } = *loader;
        let mut inner: AnyLoader<'_, '_, 'de> = Loader {
            is_current,
            root,
            target,
            request,
            source,
            visit: loader.visit,
            outcome: None,
        };
        self.0.walk(&mut inner);
        // What was not read cannot be handed back.
        let skipped = inner.source.and_then(|it| IgnoredAny::deserialize(it.values).err());
        loader.outcome = skipped.map(Err).or(inner.outcome).map(|it| it.map_err(D::Error::custom));
    }

    fn set_stamp(&mut self, stamp: Stamp) {
        self.0.set_stamp(stamp);
    }
}

impl<'a, 'de> AnyLoader<'a, '_, 'de> {
    pub fn request(&self) -> (Node, Request<'a>) {
        (self.target, self.request)
    }

    /// That of the local which a request has at this position.
    pub fn purpose(&self, index: usize) -> Purpose {
        self.target.owner.locals[index].purpose
    }

    pub fn show_stop(&mut self, node: Node, phase: &'static str) {
        (self.visit)(Part::Stop(node, phase));
    }

    /// For a state that has no value.
    pub fn accept(&mut self) {
        self.outcome = Some(Ok(()));
    }

    /// Says whether there was a value, and it has loaded.
    pub fn value(
        &mut self,
        read: impl FnOnce(&mut dyn erased_serde::Deserializer<'de>) -> erased_serde::Result<()>,
    ) -> bool {
        self.outcome = self.source.take().map(|source| read(source.values));
        matches!(self.outcome, Some(Ok(())))
    }

    /// Hands the request to the compiled tree that stands under `user`.
    pub fn compiled<T: DeserializeTree<'de>>(
        &mut self,
        user: Node,
        state: &mut StateOf<T, Unkept>,
        locals: Option<&mut LocalsOf<T, Unkept>>,
        memory: &mut MemoryOf<T, Unkept>,
    ) {
        if let Some(root) = user.subtree_root() {
            self.root = root;
            self.tree::<T>(state, locals, memory);
        }
    }
}

//! Following the edits to a mission's files.

mod files;
mod waiting;

use std::collections::BTreeSet;
use std::error::Error;
use std::fmt::{self, Debug, Display, Formatter};
use std::panic::{self, AssertUnwindSafe};
use std::path::{self, Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::Waker;
use std::thread;

use pleach_save::Refusal;

use self::files::WatchedFiles;
pub use self::waiting::Following;
use crate::{Catalog, LoadError, LoadedTree, Mission, Mode, Standard, link};

type AnyError = Box<dyn Error + Send + Sync>;

/// Loads a mission again whenever one of its files is saved, on a thread of its own.
pub struct Watcher<C: ?Sized, M: Mode<C> = Standard> {
    mission: Mission<C, M>,
    has_changed: bool,
    /// Each file that its path has led to, which may be a link.
    roots: BTreeSet<PathBuf>,
    /// The thread ends once this is gone.
    inbox: Arc<Mutex<Inbox<C, M>>>,
    /// Its trees do not sleep while this is there.
    polls: Option<Arc<()>>,
}

struct Inbox<C: ?Sized, M: Mode<C>> {
    /// The latest that was sound, and what has gone wrong after that.
    mission: Option<Mission<C, M>>,
    error: Option<WatchError>,
    waker: Option<Waker>,
}

/// Why a mission does not follow its files.
#[derive(Debug)]
#[non_exhaustive]
#[allow(clippy::large_enum_variant, reason = "it is the refusal of saving")]
pub enum WatchError {
    /// The files have mistakes.
    Load(LoadError),
    /// The program's own check has given this error, or has panicked.
    Check(AnyError),
    /// The tree cannot go on with the new mission from where it stands.
    Refused(Refusal),
    /// The tree runs a mission that is not from the watched file.
    OtherMission,
    /// The system cannot watch the files.
    System(AnyError),
}

impl<C: ?Sized + 'static, M: Mode<C>> Watcher<C, M> {
    #[doc(hidden)]
    #[allow(clippy::result_large_err)]
    pub fn new(
        catalog: Catalog<M::Family>,
        paths: Vec<PathBuf>,
        main: Option<String>,
        mut check: impl FnMut(&Mission<C, M>) -> Result<(), AnyError> + Send + 'static,
    ) -> Result<Self, WatchError> {
        let paths: Vec<_> =
            paths.into_iter().map(path::absolute).collect::<Result<_, _>>().map_err(system)?;
        let mut load = move |files: &WatchedFiles| {
            caught(|| {
                let plan = link::load(&catalog, paths.clone(), main.as_deref(), files);
                let mission = plan.map(Mission).map_err(WatchError::Load)?;
                check(&mission).map(|()| mission).map_err(WatchError::Check)
            })
        };
        let mut files = WatchedFiles::new().map_err(system)?;
        let mission = load(&files)?;

        let inbox = Arc::new(Mutex::new(Inbox { mission: None, error: None, waker: None }));
        let outbox = Arc::downgrade(&inbox);
        let follow = move || {
            while outbox.strong_count() > 0 {
                let load = files.have_changed().then(|| load(&files));
                load.zip(outbox.upgrade()).into_iter().for_each(|(load, it)| post(&it, load));
            }
        };
        thread::Builder::new().name("pleach-watch".into()).spawn(follow).map_err(system)?;
        let roots = mission.files().take(1).map(Path::to_owned).collect();
        Ok(Self { mission, has_changed: false, roots, inbox, polls: Some(Arc::new(())) })
    }

    /// Lets its trees sleep, and calls `waker` whenever [`update`](Self::update) has something to do.
    /// That of a driver is `driver.remote().waker()`.
    ///
    /// Without one, a tree that it has updated asks for a tick in every round.
    #[must_use]
    pub fn waking(mut self, waker: Waker) -> Self {
        (lock(&self.inbox).waker, self.polls) = (Some(waker), None);
        self
    }

    /// The last mission that [`update`](Self::update) has found to be sound, or else the first.
    pub fn mission(&self) -> &Mission<C, M> {
        &self.mission
    }

    /// Reloads the tree if the files have changed, and says whether it did. Call it between ticks, for each
    /// tree that is to follow them.
    ///
    /// A mistake in the files is given once, and trees go on with the last save that was sound. A tree that
    /// cannot take the new mission where it stands says so once, and takes it as soon as it can.
    #[allow(clippy::result_large_err)]
    pub fn update(&mut self, tree: &mut LoadedTree<C, M>) -> Result<bool, WatchError> {
        if !tree.mission.files().next().is_some_and(|root| self.roots.contains(root)) {
            return Err(WatchError::OtherMission);
        }
        tree.following.polls = self.polls.as_ref().map(Arc::downgrade).unwrap_or_default();
        self.receive()?;
        if !self.is_waiting(tree) {
            return Ok(false);
        }
        tree.reload_or_wait(&self.mission).map_err(WatchError::Refused)
    }

    /// Whether the tree has yet to take the last mission. One that loops may never reach a place where it
    /// can. Wind it down, and it takes the mission once it is idle.
    pub fn is_waiting(&self, tree: &LoadedTree<C, M>) -> bool {
        let (new, old) = (&self.mission.0, &tree.mission.0);
        // The tree may be from another load of the same files.
        !Arc::ptr_eq(new, old) && (self.has_changed || new.digest != old.digest)
    }

    #[allow(clippy::result_large_err)]
    fn receive(&mut self) -> Result<(), WatchError> {
        let mut inbox = lock(&self.inbox);
        let (mission, error) = (inbox.mission.take(), inbox.error.take());
        // The error comes first, so the mission takes another call.
        let waker = inbox.waker.as_ref().filter(|_| mission.is_some() && error.is_some()).cloned();
        drop(inbox);
        waker.into_iter().for_each(Waker::wake);
        if let Some(mission) = mission {
            self.roots.extend(mission.files().next().map(Path::to_owned));
            (self.mission, self.has_changed) = (mission, true);
        }
        error.map_or(Ok(()), Err)
    }
}

fn post<C: ?Sized, M: Mode<C>>(
    inbox: &Mutex<Inbox<C, M>>,
    load: Result<Mission<C, M>, WatchError>,
) {
    let mut inbox = lock(inbox);
    match load {
        Ok(mission) => (inbox.mission, inbox.error) = (Some(mission), None),
        Err(error) => inbox.error = Some(error),
    }
    let waker = inbox.waker.clone();
    drop(inbox);
    waker.into_iter().for_each(Waker::wake);
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A check may be an `assert`, which must not end the thread.
#[allow(clippy::result_large_err)]
fn caught<T>(load: impl FnOnce() -> Result<T, WatchError>) -> Result<T, WatchError> {
    panic::catch_unwind(AssertUnwindSafe(load)).unwrap_or_else(|payload| {
        let text = payload.downcast_ref::<String>().map(String::as_str);
        let text = text.or(payload.downcast_ref::<&str>().copied());
        Err(WatchError::Check(text.unwrap_or("it panicked").into()))
    })
}

fn system(error: impl Error + Send + Sync + 'static) -> WatchError {
    WatchError::System(Box::new(error))
}

impl<C: ?Sized, M: Mode<C>> Debug for Watcher<C, M> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.debug_struct("Watcher").field("mission", &self.mission).finish_non_exhaustive()
    }
}

impl Display for WatchError {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Load(error) => Display::fmt(error, f),
            Self::Check(error) => write!(f, "the mission has failed its check: {error}"),
            Self::Refused(refusal) => write!(f, "the edit has to wait: {refusal}"),
            Self::OtherMission => f.write_str(
                "the tree is not from the watched file; first call `tree.reload(watcher.mission())`",
            ),
            Self::System(error) => write!(f, "cannot watch the files: {error}"),
        }
    }
}

impl Error for WatchError {}

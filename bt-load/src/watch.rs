//! Following the edits to a mission's files.

use std::collections::BTreeSet;
use std::error::Error;
use std::fmt::{self, Debug, Display, Formatter};
use std::path::{self, Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher as _};
use pleach_runtime::shape::NodeId;
use pleach_save::Refusal;

use crate::{Catalog, LoadError, LoadedTree, Mission, Mode, Standard};

/// An editor saves in several steps, and may save several files.
const QUIET: Duration = Duration::from_millis(50);

/// Loads a mission again whenever one of its files is saved, on a thread of its own.
pub struct Watcher<C: ?Sized, M: Mode<C> = Standard> {
    mission: Mission<C, M>,
    loads: Receiver<Result<Mission<C, M>, LoadError>>,
    thread: Sender<Message>,
    /// Where the tree stood when it last refused the mission.
    refused_at: Option<Vec<NodeId>>,
}

enum Message {
    Changed(Vec<PathBuf>),
    Stop,
}

/// Why a mission does not follow its files.
#[derive(Debug)]
#[non_exhaustive]
#[allow(clippy::large_enum_variant, reason = "it is the refusal of saving")]
pub enum WatchError {
    /// The files have mistakes.
    Load(LoadError),
    /// The tree cannot go on with the new mission from where it stands.
    Refused(Refusal),
    /// The system cannot watch the files.
    System(Box<dyn Error + Send + Sync>),
}

impl<C: ?Sized + 'static, M: Mode<C>> Watcher<C, M> {
    #[doc(hidden)]
    #[allow(clippy::result_large_err)]
    pub fn new(catalog: Catalog<M::Family>, path: &Path) -> Result<Self, WatchError> {
        let path = path::absolute(path).map_err(system)?;
        let (thread, messages) = mpsc::channel();
        let changes = thread.clone();
        let watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
            // Reading a file is an event too.
            if let Some(event) = event.ok().filter(|it| !it.kind.is_access()) {
                _ = changes.send(Message::Changed(event.paths));
            }
        });
        let mut files = Files {
            watcher: watcher.map_err(system)?,
            folders: BTreeSet::new(),
            files: BTreeSet::new(),
        };
        // Watched before it is read, so that no save falls between the two.
        let watched = files.add(&path);
        let mission: Mission<C, M> =
            catalog.load(vec![path.clone()], None).map(Mission).map_err(WatchError::Load)?;
        watched.and(mission.files().try_for_each(|file| files.add(file))).map_err(system)?;

        let (loaded, loads) = mpsc::channel();
        let follow = move || {
            let mut is_broken = false;
            while files.await_change(&messages, is_broken) {
                let load = catalog.load(vec![path.clone()], None).map(Mission::<C, M>);
                load.iter().flat_map(Mission::files).for_each(|file| _ = files.add(file));
                is_broken = load.is_err();
                _ = loaded.send(load);
            }
        };
        thread::Builder::new().name("pleach-watch".into()).spawn(follow).map_err(system)?;
        Ok(Self { mission, loads, thread, refused_at: None })
    }

    /// The last mission that [`update`](Self::update) has found to be sound, or else the first.
    pub fn mission(&self) -> &Mission<C, M> {
        &self.mission
    }

    /// Reloads the tree if the files have changed, and says whether it did. Call it between ticks.
    ///
    /// Each error is given once, and the tree goes on as it was. A tree that cannot take the new mission
    /// where it stands takes it at the first place where it can.
    #[allow(clippy::result_large_err)]
    pub fn update(&mut self, tree: &mut LoadedTree<C, M>) -> Result<bool, WatchError> {
        if let Some(load) = self.loads.try_iter().last() {
            (self.mission, self.refused_at) = (load.map_err(WatchError::Load)?, None);
        }
        if Arc::ptr_eq(&self.mission.0, &tree.mission.0) {
            return Ok(false);
        }
        let place = Vec::from_iter(tree.active_nodes().map(|node| node.id()));
        if self.refused_at.as_ref() == Some(&place) {
            return Ok(false);
        }
        match tree.reload(&self.mission) {
            Ok(()) => {
                self.refused_at = None;
                Ok(true)
            }
            Err(refusal) if self.refused_at.replace(place).is_none() => {
                Err(WatchError::Refused(refusal))
            }
            Err(_) => Ok(false),
        }
    }
}

fn system(error: impl Error + Send + Sync + 'static) -> WatchError {
    WatchError::System(Box::new(error))
}

/// An editor may replace a file with another, so it is their folders that are watched.
struct Files {
    watcher: RecommendedWatcher,
    folders: BTreeSet<PathBuf>,
    files: BTreeSet<PathBuf>,
}

impl Files {
    fn add(&mut self, file: &Path) -> notify::Result<()> {
        let folder = file.parent().unwrap_or(file).canonicalize()?;
        self.files.insert(folder.join(file.file_name().unwrap_or_default()));
        if self.folders.insert(folder.clone()) {
            self.watcher.watch(&folder, RecursiveMode::NonRecursive)?;
        }
        Ok(())
    }

    /// Gives `false` once the watcher is dropped. What a broken mission lacks may be any XML file.
    fn await_change(&self, messages: &Receiver<Message>, is_broken: bool) -> bool {
        let matters = |path: &PathBuf| {
            self.files.contains(path)
                || (is_broken && path.extension().is_some_and(|it| it == "xml"))
        };
        let mut due = None::<Instant>;
        loop {
            let wait =
                due.map_or(Duration::MAX, |due| due.saturating_duration_since(Instant::now()));
            match messages.recv_timeout(wait) {
                Ok(Message::Changed(paths)) if paths.iter().any(matters) => {
                    due = Some(Instant::now() + QUIET)
                }
                Ok(Message::Changed(_)) => {}
                Err(RecvTimeoutError::Timeout) => return true,
                Ok(Message::Stop) | Err(RecvTimeoutError::Disconnected) => return false,
            }
        }
    }
}

impl<C: ?Sized, M: Mode<C>> Drop for Watcher<C, M> {
    fn drop(&mut self) {
        _ = self.thread.send(Message::Stop);
    }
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
            Self::Refused(refusal) => write!(f, "the edit has to wait: {refusal}"),
            Self::System(error) => write!(f, "cannot watch the files: {error}"),
        }
    }
}

impl Error for WatchError {}

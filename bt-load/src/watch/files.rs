//! The files of a mission, watched as they are read.
//!
//! They are polled by their paths. The system's own events follow a file or a folder instead, and so stop
//! once an editor, a checkout or a link has put another in its place.

use std::cell::RefCell;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use notify::{Config, PollWatcher, RecursiveMode, Watcher};
use pleach_xml_reader::read::{Disk, Files};

const POLL: Duration = Duration::from_millis(100);
/// An editor saves in several steps, and may save several files.
const QUIET: Duration = Duration::from_millis(50);

pub struct WatchedFiles {
    watcher: RefCell<PollWatcher>,
    changes: Receiver<()>,
    /// Each that the last load asked for, and whether it was there.
    paths: RefCell<Vec<(PathBuf, bool)>>,
}

impl WatchedFiles {
    pub fn new() -> notify::Result<Self> {
        let (changed, changes) = mpsc::sync_channel(1);
        let config = Config::default().with_poll_interval(POLL).with_compare_contents(true);
        // An error is a change too, which the next load reports.
        let watcher = PollWatcher::new(move |_| _ = changed.try_send(()), config)?;
        Ok(Self { watcher: RefCell::new(watcher), changes, paths: RefCell::default() })
    }

    /// Waits a short while. After a change it watches nothing until the next load.
    pub fn have_changed(&mut self) -> bool {
        let paths = self.paths.get_mut();
        if self.changes.recv_timeout(POLL).is_err()
            && !paths.iter().any(|(path, was_there)| !was_there && path.is_file())
        {
            return false;
        }
        thread::sleep(QUIET);
        paths.drain(..).for_each(|(path, _)| _ = self.watcher.get_mut().unwatch(&path));
        _ = self.changes.try_recv();
        true
    }
}

impl Files for WatchedFiles {
    /// A file is watched before it is read, so that no save falls between the two.
    fn identify(&self, path: &Path) -> io::Result<PathBuf> {
        let is_there = path.is_file()
            && self.watcher.borrow_mut().watch(path, RecursiveMode::NonRecursive).is_ok();
        self.paths.borrow_mut().push((path.to_owned(), is_there));
        Disk::Current.identify(path)
    }

    fn read(&self, identity: &Path) -> io::Result<Vec<u8>> {
        Disk::Current.read(identity)
    }

    fn base(&self) -> &'static str {
        Disk::Current.base()
    }
}

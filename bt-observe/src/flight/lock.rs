//! One recorder to a path.

use alloc::format;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use crate::json::rotated::with_suffix;

/// The system lets go of it if the program is killed, so a file that is left behind bars nobody.
pub(super) struct Lock {
    path: PathBuf,
    _file: File,
}

impl Lock {
    pub(super) fn take(recording: &Path) -> io::Result<Self> {
        let path = with_suffix(recording, ".lock");
        let file = File::options().create(true).append(true).read(true).open(&path);
        let file = file.map_err(|error| {
            io::Error::new(
                error.kind(),
                format!("cannot record to {}: {error}", recording.display()),
            )
        })?;
        if is_held_elsewhere(&file) {
            let problem = format!("another recorder is writing to {}", recording.display());
            return Err(io::Error::new(ErrorKind::ResourceBusy, problem));
        }
        // The last holder may have removed the file just after it was opened here.
        if path.try_exists()? { Ok(Self { path, _file: file }) } else { Self::take(recording) }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        drop(fs::remove_file(&self.path));
    }
}

/// Locks the file if it can. A file system without locks is still better than no recording.
#[cfg(any(unix, windows))]
fn is_held_elsewhere(file: &File) -> bool {
    matches!(fs4::FileExt::try_lock(file), Err(fs4::TryLockError::WouldBlock))
}

#[cfg(not(any(unix, windows)))]
fn is_held_elsewhere(_: &File) -> bool {
    false
}

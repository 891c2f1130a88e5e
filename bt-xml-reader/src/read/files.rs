//! Where files come from.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use crate::limits::MAX_FILE_BYTES;

pub trait Files {
    /// A path that is the same however the file is reached, and that `read` takes.
    fn identify(&self, path: &Path) -> io::Result<PathBuf>;
    fn read(&self, identity: &Path) -> io::Result<Vec<u8>>;
    /// Where a relative path starts, for a message.
    fn base(&self) -> &'static str;

    fn allows_includes(&self) -> bool {
        true
    }
}

/// The file system.
pub enum Disk {
    /// As a macro sees it, from the crate that is being built.
    Manifest,
    /// As a command sees it.
    Current,
}

impl Files for Disk {
    fn base(&self) -> &'static str {
        match self {
            Self::Manifest => "the folder of Cargo.toml",
            Self::Current => "the current folder",
        }
    }

    fn identify(&self, path: &Path) -> io::Result<PathBuf> {
        let base = match self {
            Self::Manifest => env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default(),
            Self::Current => Default::default(),
        };
        fs::canonicalize(Path::new(&base).join(path))
    }

    fn read(&self, identity: &Path) -> io::Result<Vec<u8>> {
        let metadata = fs::metadata(identity)?;
        if !metadata.is_file() {
            Err(io::Error::other("it is not a file"))
        } else if metadata.len() > MAX_FILE_BYTES {
            Err(io::Error::other(format!("it is larger than {} MB", MAX_FILE_BYTES >> 20)))
        } else {
            fs::read(identity)
        }
    }
}

/// Paths with their contents, for tests.
impl<const N: usize> Files for [(&str, &[u8]); N] {
    fn base(&self) -> &'static str {
        "the top"
    }

    fn identify(&self, path: &Path) -> io::Result<PathBuf> {
        Ok(path.to_owned())
    }

    fn read(&self, identity: &Path) -> io::Result<Vec<u8>> {
        let found = self.iter().find(|(path, _)| Path::new(path) == identity);
        found.map(|(_, bytes)| bytes.to_vec()).ok_or(io::ErrorKind::NotFound.into())
    }
}

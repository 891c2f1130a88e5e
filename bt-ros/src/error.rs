use std::fmt::{self, Display};

use ros2_client::CreateError;

/// Why a node, or something on it, could not be made or used.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(pub(crate) String);

impl Error {
    pub(crate) fn dds(cause: impl Display) -> Self {
        Self(format!("DDS failed: {cause}"))
    }
}

impl From<CreateError> for Error {
    fn from(cause: CreateError) -> Self {
        Self::dds(cause)
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}

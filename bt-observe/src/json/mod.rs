//! Traces and streams as JSON, as `docs/trace-format.md` describes them.

pub(crate) mod check;
#[cfg(feature = "json")]
mod checksum;
#[cfg(feature = "json")]
pub(crate) mod files;
#[cfg(feature = "json")]
mod lines;
mod load;
mod node;
#[cfg(feature = "json")]
pub(crate) mod rotated;
mod save;
#[cfg(feature = "json")]
#[allow(missing_docs)]
pub(super) mod stream;
mod tick;

const TRACE: &str = "pleach-trace";
const STREAM: &str = "pleach-stream";
/// Of both formats.
const VERSION: u64 = 1;

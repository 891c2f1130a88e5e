//! Showing agents in a browser.

mod audience;
mod kind;
mod plugin;

pub(crate) use audience::is_playing;
pub use plugin::LivePlugin;

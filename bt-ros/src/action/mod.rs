//! Both ends of an action.

mod client;
mod ledger;
mod sent;
mod server;

pub use self::client::ActionClient;
pub use self::server::{ActionServer, Goal};

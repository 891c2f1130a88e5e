//! The way to DDS, through ros2-client.
//!
//! Each client, server, publisher and subscription is an [`Endpoint`], which its node keeps for good,
//! since being discovered takes time. One thread [spins](spin) an endpoint whenever it has mail.
//!
//! ros2-client's async methods and its spinner are not used. The methods drop the replies for one
//! goal while they await another's, and the spinner subscribes to `/clock` under the wrong type.

mod graph;
mod hub;
mod names;
mod opening;
mod requester;
mod responder;
mod servers;
mod spin;
mod wire;
mod writer;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub(crate) use self::graph::{Graph, PATIENCE, Peer, SETTLING};
pub(crate) use self::hub::{Doorbell, Hub};
pub(crate) use self::names::{Address, Topic, readable, resolve};
pub(crate) use self::opening::{Opening, RawActionServer, RawServer};
pub(crate) use self::requester::{RequestId, Requester};
pub(crate) use self::responder::Responder;
pub(crate) use self::servers::Servers;
pub(crate) use self::spin::{Endpoint, Need, Spinner, shielded};
pub(crate) use self::wire::{DEFAULT_QOS, DEPTH, Payload, SERVICE_QOS, STATUS_QOS, all};
pub(crate) use self::writer::Writer;

/// A panic in a user's callback must not turn every later call into one.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

//! What is sent, and with which quality of service.

use std::iter;

use ros2_client::qos::{Durability, History, WhenFull};
use ros2_client::{Message, QosProfile, ReadResult};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize, Serializer};

pub(crate) const DEPTH: usize = 10;

/// ROS 2's default for topics. A write never blocks, since it is made in a tick.
pub(crate) const DEFAULT_QOS: QosProfile = QosProfile::publisher_default()
    .reliability_reliable(WhenFull::Fail)
    .history(History::KeepLast { depth: DEPTH });

/// A reader gets the replies for all clients, in bursts, and must keep them until it is spun.
/// The depth is no concern of the other end's.
pub(crate) const SERVICE_QOS: QosProfile = DEFAULT_QOS.history(History::KeepLast { depth: 4096 });

/// ROS 2's default for the status of an action's goals.
pub(crate) const STATUS_QOS: QosProfile =
    DEFAULT_QOS.durability(Durability::TransientLocal).history(History::KeepLast { depth: 1 });

/// A user's message. DDS has no empty structs, so ROS 2 gives one without fields a spare byte.
/// That is the last of its message, and may stay unread.
#[derive(Clone, Deserialize)]
#[serde(transparent)]
pub(crate) struct Payload<T>(pub(crate) T);

impl<T: Serialize> Serialize for Payload<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if size_of::<T>() == 0 { serializer.serialize_u8(0) } else { self.0.serialize(serializer) }
    }
}

impl<T: Serialize + DeserializeOwned> Message for Payload<T> {}

/// All that `take` has waiting.
pub(crate) fn all<T>(
    mut take: impl FnMut() -> ReadResult<Option<T>>,
) -> impl Iterator<Item = ReadResult<T>> {
    iter::from_fn(move || take().transpose())
}

//! A writer that knows whether it has been heard. ros2-client's own does not tell.

use std::time::Duration;

use ros2_client::QosProfile;
use ros2_client::dds::rustdds::no_key::DataWriterCdr;
use ros2_client::dds::rustdds::{GUID, RTPSEntity, Timestamp, WriteOptionsBuilder};
use serde::Serialize;

use super::Opening;
use super::names::Topic;
use crate::{Error, Middleware};

pub(crate) struct Writer<M: Serialize>(DataWriterCdr<Sample<M>>);

#[derive(Serialize)]
#[serde(untagged)]
enum Sample<M> {
    Message(M),
    /// Is sent to nobody. Readers acknowledge the gap that it leaves, once they have found us.
    Handshake,
}

impl<M: Serialize> Writer<M> {
    pub(crate) fn open(
        topic: &Topic,
        qos: &QosProfile,
        opening: Opening<'_>,
    ) -> Result<Self, Error> {
        let topic = opening.topic(topic, qos)?;
        let publisher =
            opening.hub.participant.create_publisher(&qos.into()).map_err(Error::dds)?;
        let writer = publisher.create_datawriter_no_key_cdr(&topic, None).map_err(Error::dds)?;
        // A reader of Cyclone DDS skips what was sent before it found the writer. Others ask for it.
        if opening.hub.middleware == Middleware::CycloneDds {
            let to_nobody = WriteOptionsBuilder::new().to_single_reader(GUID::GUID_UNKNOWN).build();
            writer.write_with_options(Sample::Handshake, to_nobody).map_err(Error::dds)?;
        }
        Ok(Self(writer))
    }

    pub(crate) fn write(&self, message: M) -> Result<(), Error> {
        self.0.write(Sample::Message(message), Some(Timestamp::now())).map_err(Error::dds)
    }

    /// Whether every reliable reader that it has matched has all that was written.
    pub(crate) fn is_acknowledged(&self) -> bool {
        self.0.wait_for_acknowledgments(Duration::ZERO).unwrap_or(true)
    }

    pub(crate) fn guid(&self) -> GUID {
        self.0.guid()
    }
}

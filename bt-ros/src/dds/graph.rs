//! Who else is on the network.

use std::collections::HashMap;
use std::mem;
use std::time::{Duration, Instant};

use ros2_client::QosProfile;
use ros2_client::dds::rustdds::{DomainParticipant, DomainParticipantStatusEvent as Event, GUID};

use super::DEFAULT_QOS;
use super::names::Topic;

/// The least that a peer is given to find us. Not every peer can say when it has.
pub(crate) const SETTLING: Duration = Duration::from_millis(250);
/// The most that a peer is waited for. One that was killed seems to be there, and never answers.
pub(crate) const PATIENCE: Duration = Duration::from_secs(5);

/// The readers and writers that have been discovered, by the name of their topic.
#[derive(Default)]
pub(crate) struct Graph {
    readers: HashMap<String, Vec<Peer>>,
    writers: HashMap<String, Vec<Peer>>,
    /// When each reader was last matched with a writer of ours, which drops all it has until then.
    matches: HashMap<GUID, Instant>,
}

pub(crate) struct Peer {
    pub(crate) guid: GUID,
    pub(crate) type_name: String,
    pub(crate) qos: QosProfile,
}

impl Graph {
    pub(super) fn hear(&mut self, event: Event) {
        // One that cannot be matched must not be waited for either.
        if let Event::RemoteReaderMatched { remote_reader, .. }
        | Event::RemoteReaderQosIncompatible { remote_reader, .. } = event
        {
            self.matches.insert(remote_reader, Instant::now());
        }
    }

    pub(super) fn read(&mut self, participant: &DomainParticipant) {
        let old = mem::take(self);
        for reader in participant.discovered_readers() {
            let it = reader.subscription_topic_data;
            let (type_name, qos) = (it.type_name().clone(), (&it.qos()).into());
            let peer = Peer { guid: it.key(), type_name, qos };
            self.matches.extend(old.matches.get_key_value(&peer.guid));
            self.readers.entry(it.topic_name).or_default().push(peer);
        }
        for writer in participant.discovered_writers() {
            let it = writer.publication_topic_data;
            let mut qos = QosProfile::from(&it.qos());
            // Cyclone DDS leaves a default out, and ros2-client takes the one for readers.
            if it.reliability.is_none() {
                qos.reliability = DEFAULT_QOS.reliability;
            }
            let peer = Peer { guid: it.key, qos, type_name: it.type_name };
            self.writers.entry(it.topic_name).or_default().push(peer);
        }
    }

    pub(crate) fn is_matched(&self, reader: &Peer) -> bool {
        self.matches.contains_key(&reader.guid)
    }

    pub(crate) fn is_settled(&self, reader: &Peer) -> bool {
        self.matches.get(&reader.guid).is_some_and(|since| since.elapsed() >= SETTLING)
    }

    pub(crate) fn readers(&self, topic: &Topic) -> &[Peer] {
        self.readers.get(&topic.name).map_or(&[], |peers| peers)
    }

    pub(crate) fn writers(&self, topic: &Topic) -> &[Peer] {
        self.writers.get(&topic.name).map_or(&[], |peers| peers)
    }
}

//! What a node shares with its thread.

use std::any::Any;
use std::net::Ipv4Addr;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use ros2_client::dds::rustdds::mio1::event::Source;
use ros2_client::dds::rustdds::mio1::{Interest, Registry, Token, Waker};
use ros2_client::dds::rustdds::{DomainParticipant, DomainParticipantBuilder};
use ros2_client::{Context, Node, NodeName, NodeOptions};

use super::{Endpoint, Opening, lock};
use crate::{Error, Middleware, Options};

pub(crate) struct Hub {
    pub(crate) name: NodeName,
    pub(crate) middleware: Middleware,
    pub(crate) joined: Instant,
    /// With their names. The position of each is its token.
    endpoints: Mutex<Vec<(String, Arc<dyn Endpoint>)>>,
    pub(super) node: Mutex<Node>,
    pub(super) participant: DomainParticipant,
    registry: Registry,
    pub(super) doorbell: Doorbell,
}

/// Has the thread spin every endpoint.
#[derive(Clone)]
pub(crate) struct Doorbell(Arc<Waker>);

impl Doorbell {
    pub(crate) fn ring(&self) {
        _ = self.0.wake();
    }
}

impl Hub {
    pub(super) const DOORBELL: Token = Token(usize::MAX - 1);
    pub(super) const DISCOVERY: Token = Token(usize::MAX - 2);

    pub(super) fn new(
        name: NodeName,
        options: &Options,
        registry: &Registry,
    ) -> Result<Self, Error> {
        let mut builder = DomainParticipantBuilder::new(options.domain_id);
        if options.localhost_only {
            builder = builder.with_only_networks([Ipv4Addr::LOCALHOST]);
        }
        let participant = builder.build().map_err(Error::dds)?;
        let context = Context::from_domain_participant(participant.clone())?;
        let node = context.new_node(name.clone(), NodeOptions::new()).map_err(Error::dds)?;
        Ok(Self {
            name,
            middleware: options.middleware,
            joined: Instant::now(),
            endpoints: Mutex::default(),
            node: Mutex::new(node),
            participant,
            registry: registry.try_clone().map_err(Error::dds)?,
            doorbell: Doorbell(Arc::new(Waker::new(registry, Self::DOORBELL).map_err(Error::dds)?)),
        })
    }

    /// The endpoint of this type and name, which `open` makes the first time.
    pub(crate) fn endpoint<E: Endpoint>(
        &self,
        name: &str,
        open: impl FnOnce(Opening<'_>) -> Result<E, Error>,
    ) -> Result<Arc<E>, Error> {
        let mut endpoints = lock(&self.endpoints);
        let known = endpoints
            .iter()
            .filter(|(known, _)| known == name)
            .find_map(|(_, it)| (Arc::clone(it) as Arc<dyn Any + Send + Sync>).downcast().ok());
        if let Some(endpoint) = known {
            return Ok(endpoint);
        }
        let endpoint = Arc::new(open(self.opening(endpoints.len()))?);
        endpoints.push((name.into(), endpoint.clone()));
        self.doorbell.ring();
        Ok(endpoint)
    }

    pub(super) fn endpoints(&self) -> Vec<Arc<dyn Endpoint>> {
        lock(&self.endpoints).iter().map(|(_, endpoint)| Arc::clone(endpoint)).collect()
    }

    pub(super) fn opening(&self, position: usize) -> Opening<'_> {
        Opening { hub: self, token: Token(position) }
    }

    pub(super) fn watch(&self, source: &mut impl Source, token: Token) -> Result<(), Error> {
        self.registry.register(source, token, Interest::READABLE).map_err(Error::dds)
    }
}

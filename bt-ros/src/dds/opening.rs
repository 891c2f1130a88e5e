use ros2_client::action::ActionServerQosPolicies;
use ros2_client::dds::rustdds::mio1::Token;
use ros2_client::dds::rustdds::mio1::event::Source;
use ros2_client::dds::rustdds::{self, TopicKind};
use ros2_client::{
    ActionServer, ActionTypeName, QosProfile, Server, ServiceMapping, ServiceTypeName, Subscription,
};
use serde::de::DeserializeOwned;

use super::names::Topic;
use super::{Address, DEFAULT_QOS, Doorbell, Hub, Payload, SERVICE_QOS, STATUS_QOS, lock};
use crate::{ActionType, Error, Middleware, ServiceType};

/// Makes the readers and writers of one endpoint, and has their mail spin it.
#[derive(Clone, Copy)]
pub(crate) struct Opening<'a> {
    pub(crate) hub: &'a Hub,
    pub(super) token: Token,
}

pub(crate) type RawServer<S> =
    Server<Payload<<S as ServiceType>::Request>, Payload<<S as ServiceType>::Response>>;
pub(crate) type RawActionServer<A> = ActionServer<
    Payload<<A as ActionType>::Goal>,
    Payload<<A as ActionType>::Result>,
    Payload<<A as ActionType>::Feedback>,
>;

impl Opening<'_> {
    pub(crate) fn doorbell(self) -> Doorbell {
        self.hub.doorbell.clone()
    }

    pub(crate) fn subscription<M: DeserializeOwned + 'static>(
        self,
        topic: &Topic,
        qos: QosProfile,
    ) -> Result<Subscription<M>, Error> {
        let topic = self.topic(topic, &qos)?;
        let mut subscription = lock(&self.hub.node).create_subscription(&topic, Some(qos))?;
        self.watch(&mut subscription)?;
        Ok(subscription)
    }

    pub(crate) fn server<S: ServiceType>(self, address: &Address) -> Result<RawServer<S>, Error> {
        let (name, interface) = address.for_client_library(ServiceTypeName::new)?;
        let mut node = lock(&self.hub.node);
        let mut server =
            node.create_server(self.mapping(), &name, &interface, SERVICE_QOS, SERVICE_QOS)?;
        self.watch(&mut server)?;
        Ok(server)
    }

    pub(crate) fn action_server<A: ActionType>(
        self,
        address: &Address,
    ) -> Result<RawActionServer<A>, Error> {
        let qos = ActionServerQosPolicies {
            goal_service: SERVICE_QOS,
            result_service: SERVICE_QOS,
            cancel_service: SERVICE_QOS,
            feedback_publisher: DEFAULT_QOS,
            status_publisher: STATUS_QOS,
        };
        let (name, interface) = address.for_client_library(ActionTypeName::new)?;
        let mut server =
            lock(&self.hub.node).create_action_server(self.mapping(), &name, &interface, qos)?;
        self.watch(server.goal_server())?;
        self.watch(server.result_server())?;
        self.watch(server.cancel_server())?;
        Ok(server)
    }

    pub(super) fn topic(self, topic: &Topic, qos: &QosProfile) -> Result<rustdds::Topic, Error> {
        let Topic { name, type_name } = topic.clone();
        let topic =
            self.hub.participant.create_topic(name, type_name, &qos.into(), TopicKind::NoKey);
        topic.map_err(Error::dds)
    }

    fn watch(self, source: &mut impl Source) -> Result<(), Error> {
        self.hub.watch(source, self.token)
    }

    fn mapping(self) -> ServiceMapping {
        match self.hub.middleware {
            Middleware::FastDds => ServiceMapping::Enhanced,
            Middleware::CycloneDds => ServiceMapping::Cyclone,
        }
    }
}

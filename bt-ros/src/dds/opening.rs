use ros2_client::action::{ActionClientQosPolicies, ActionServerQosPolicies};
use ros2_client::dds::rustdds::Topic;
use ros2_client::dds::rustdds::mio::{Evented, Token};
use ros2_client::{
    ActionClient, ActionServer, ActionTypeName, Client, MessageTypeName, Publisher, QosProfile,
    Server, ServiceMapping, ServiceTypeName, Subscription,
};

use super::{Address, DEFAULT_QOS, Doorbell, Hub, Payload, STATUS_QOS, lock};
use crate::{ActionType, Data, Error, Middleware, ServiceType};

/// Makes the readers and writers of one endpoint, and has their mail spin it.
#[derive(Clone, Copy)]
pub(crate) struct Opening<'a> {
    pub(crate) hub: &'a Hub,
    pub(super) token: Token,
}

pub(crate) type RawClient<S> =
    Client<Payload<<S as ServiceType>::Request>, Payload<<S as ServiceType>::Response>>;
pub(crate) type RawServer<S> =
    Server<Payload<<S as ServiceType>::Request>, Payload<<S as ServiceType>::Response>>;
pub(crate) type RawActionClient<A> = ActionClient<
    Payload<<A as ActionType>::Goal>,
    Payload<<A as ActionType>::Result>,
    Payload<<A as ActionType>::Feedback>,
>;
pub(crate) type RawActionServer<A> = ActionServer<
    Payload<<A as ActionType>::Goal>,
    Payload<<A as ActionType>::Result>,
    Payload<<A as ActionType>::Feedback>,
>;

impl Opening<'_> {
    pub(crate) fn doorbell(self) -> Doorbell {
        self.hub.doorbell.clone()
    }

    pub(crate) fn publisher<M: Data>(
        self,
        address: &Address,
        qos: QosProfile,
    ) -> Result<Publisher<Payload<M>>, Error> {
        let topic = self.topic(address, &qos)?;
        Ok(lock(&self.hub.node).create_publisher(&topic, Some(qos))?)
    }

    pub(crate) fn subscription<M: Data>(
        self,
        address: &Address,
        qos: QosProfile,
    ) -> Result<Subscription<Payload<M>>, Error> {
        let topic = self.topic(address, &qos)?;
        let subscription = lock(&self.hub.node).create_subscription(&topic, Some(qos))?;
        self.watch(&subscription)?;
        Ok(subscription)
    }

    pub(crate) fn client<S: ServiceType>(self, address: &Address) -> Result<RawClient<S>, Error> {
        let (name, interface) = address.for_client_library(ServiceTypeName::new)?;
        let mut node = lock(&self.hub.node);
        let client =
            node.create_client(self.mapping(), &name, &interface, DEFAULT_QOS, DEFAULT_QOS)?;
        self.watch(&client)?;
        Ok(client)
    }

    pub(crate) fn server<S: ServiceType>(self, address: &Address) -> Result<RawServer<S>, Error> {
        let (name, interface) = address.for_client_library(ServiceTypeName::new)?;
        let mut node = lock(&self.hub.node);
        let server =
            node.create_server(self.mapping(), &name, &interface, DEFAULT_QOS, DEFAULT_QOS)?;
        self.watch(&server)?;
        Ok(server)
    }

    pub(crate) fn action_client<A: ActionType>(
        self,
        address: &Address,
    ) -> Result<RawActionClient<A>, Error> {
        let qos = ActionClientQosPolicies {
            goal_service: DEFAULT_QOS,
            result_service: DEFAULT_QOS,
            cancel_service: DEFAULT_QOS,
            feedback_subscription: DEFAULT_QOS,
            status_subscription: STATUS_QOS,
        };
        let (name, interface) = address.for_client_library(ActionTypeName::new)?;
        let client =
            lock(&self.hub.node).create_action_client(self.mapping(), &name, &interface, qos)?;
        self.watch(client.goal_client())?;
        self.watch(client.result_client())?;
        self.watch(client.cancel_client())?;
        self.watch(client.feedback_subscription())?;
        self.watch(client.status_subscription())?;
        Ok(client)
    }

    pub(crate) fn action_server<A: ActionType>(
        self,
        address: &Address,
    ) -> Result<RawActionServer<A>, Error> {
        let qos = ActionServerQosPolicies {
            goal_service: DEFAULT_QOS,
            result_service: DEFAULT_QOS,
            cancel_service: DEFAULT_QOS,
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

    fn topic(self, address: &Address, qos: &QosProfile) -> Result<Topic, Error> {
        let (name, interface) = address.for_client_library(MessageTypeName::new)?;
        Ok(lock(&self.hub.node).create_topic(&name, interface, qos)?)
    }

    fn watch(self, source: &impl Evented) -> Result<(), Error> {
        self.hub.watch(source, self.token)
    }

    fn mapping(self) -> ServiceMapping {
        match self.hub.middleware {
            Middleware::FastDds => ServiceMapping::Enhanced,
            Middleware::CycloneDds => ServiceMapping::Cyclone,
        }
    }
}

//! Both ends of a service.

use std::fmt;
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll};

use pleach::goal::{Client, Outcome, Replies};

use crate::dds::{
    Endpoint, Graph, Need, Opening, Payload, RawServer, RequestId, Requester, Responder, Servers,
    all, lock, shielded,
};
use crate::{Error, Node, ServiceType};

/// The way to a service. To [`pleach::goal`], a request is a goal that ends with its response.
pub struct ServiceClient<S: ServiceType> {
    endpoint: Arc<Mutex<Requests<S>>>,
    node: Node,
}

impl Node {
    /// A client for the service `name`. All clients of one name and type share their connection.
    pub fn service_client<S: ServiceType>(&self, name: &str) -> Result<ServiceClient<S>, Error> {
        let endpoint = self.endpoint(name, (S::NAME, "srv"), |address, opening| {
            let servers = Servers::new(std::slice::from_ref(address), &[], opening.hub.middleware);
            let client = Requester::open(address, opening)?;
            Ok(Mutex::new(Requests { client, servers, pending: Vec::new() }))
        })?;
        Ok(ServiceClient { endpoint, node: self.clone() })
    }

    /// Offers the service `name`, for as long as the result is kept.
    ///
    /// `answer` runs on the node's thread, so it should be quick.
    pub fn serve<S: ServiceType>(
        &self,
        name: &str,
        answer: impl FnMut(S::Request) -> S::Response + Send + 'static,
    ) -> Result<ServiceServer<S>, Error> {
        let offer = self.endpoint(name, (S::NAME, "srv"), |address, opening| {
            let (server, responder) = (opening.server::<S>(address)?, Responder::new(address));
            Ok(Mutex::new(Offer::<S> { server, responder, answer: None }))
        })?;
        match &mut lock(&offer).answer {
            Some(_) => return Err(Error(format!("this node offers the service `{name}` already"))),
            vacant => *vacant = Some(Box::new(answer)),
        }
        Ok(ServiceServer { offer, _node: self.clone() })
    }
}

impl<S: ServiceType> Client for ServiceClient<S> {
    type Goal = S::Request;
    type Feedback = ();
    type Result = S::Response;

    fn send(&self, request: S::Request, replies: Replies<(), S::Response>) {
        let mut requests = lock(&self.endpoint);
        if let Some(mismatch) = requests.servers.mismatch() {
            return replies.rejected(mismatch);
        }
        requests.pending.retain(|(_, replies)| replies.is_wanted());
        match requests.client.send(Payload(request)) {
            Ok(id) => requests.pending.push((id, replies)),
            Err(error) => replies.lost(error),
        }
    }

    fn poll_ready(&self, task: &mut Context<'_>) -> Poll<()> {
        lock(&self.endpoint).servers.poll_ready(task)
    }
}

impl<S: ServiceType> Clone for ServiceClient<S> {
    fn clone(&self) -> Self {
        Self { endpoint: Arc::clone(&self.endpoint), node: self.node.clone() }
    }
}

impl<S: ServiceType> fmt::Debug for ServiceClient<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("ServiceClient").field(&S::NAME).finish()
    }
}

struct Requests<S: ServiceType> {
    client: Requester<Payload<S::Request>, Payload<S::Response>>,
    servers: Servers,
    pending: Vec<(RequestId, Replies<(), S::Response>)>,
}

impl<S: ServiceType> Endpoint for Mutex<Requests<S>> {
    fn spin(&self, graph: &Graph, _: Opening<'_>) -> Need {
        let Requests { client, servers, pending } = &mut *lock(self);
        for reply in client.replies() {
            match reply {
                Ok((id, Payload(response))) => {
                    if let Some((_, replies)) = pending.extract_if(.., |it| it.0 == id).next() {
                        replies.finished(Outcome::Succeeded, response);
                    }
                }
                // Whose it was is lost with it, but the others would be no easier to read.
                Err(error) => pending.drain(..).for_each(|(_, replies)| {
                    replies.lost(format_args!("the response does not fit its Rust type: {error}"));
                }),
            }
        }
        servers.update(graph, client.is_acknowledged())
    }
}

/// Answers the requests to a service, until it is dropped.
#[must_use = "the service is answered only while this is kept"]
pub struct ServiceServer<S: ServiceType> {
    offer: Arc<Mutex<Offer<S>>>,
    _node: Node,
}

/// The closure may own a clone of the node, which would then never leave or send its last cancels.
impl<S: ServiceType> Drop for ServiceServer<S> {
    fn drop(&mut self) {
        let _answer = lock(&self.offer).answer.take();
    }
}

impl<S: ServiceType> fmt::Debug for ServiceServer<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("ServiceServer").field(&S::NAME).finish()
    }
}

type Answer<S> = Box<dyn FnMut(<S as ServiceType>::Request) -> <S as ServiceType>::Response + Send>;

struct Offer<S: ServiceType> {
    server: RawServer<S>,
    responder: Responder<Payload<S::Response>>,
    answer: Option<Answer<S>>,
}

impl<S: ServiceType> Endpoint for Mutex<Offer<S>> {
    fn spin(&self, graph: &Graph, _: Opening<'_>) -> Need {
        let Offer { server, responder, answer } = &mut *lock(self);
        for (id, Payload(request)) in all(|| server.receive_request()).flatten() {
            if let Some(response) = answer.as_mut().and_then(|it| shielded(|| it(request))) {
                responder.reply(id, Payload(response));
            }
        }
        responder.flush(graph, |id, response| server.send_response(id, response))
    }
}

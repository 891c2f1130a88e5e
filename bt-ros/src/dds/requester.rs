//! The client's end of a service.
//!
//! ros2-client has one, but those inside its action client cannot be registered with mio.

use ros2_client::{ReadResult, Subscription};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Address, Opening, SERVICE_QOS, Writer, all};
use crate::{Error, Middleware};

/// Requests are numbered from 1, as DDS numbers a writer's messages.
pub(crate) type RequestId = i64;

/// Names the client, and the request.
type Header = ([u8; 8], RequestId);

pub(crate) struct Requester<Request: Serialize, Response> {
    channel: Channel<Request, Response>,
    last_id: RequestId,
}

/// How a reply says which request it is for.
enum Channel<Request: Serialize, Response> {
    /// Beside the message, by the request's writer and number.
    FastDds(Writer<Request>, Subscription<Response>),
    /// In the message, by repeating the request's header.
    CycloneDds(Writer<(Header, Request)>, Subscription<(Header, Response)>),
}

impl<Request: Serialize, Response: DeserializeOwned + 'static> Requester<Request, Response> {
    pub(crate) fn open(service: &Address, opening: Opening<'_>) -> Result<Self, Error> {
        let (requests, replies) = (service.requests(), service.replies());
        // The reader comes first, so that a server knows of it by the time it gets a request.
        let channel = match opening.hub.middleware {
            Middleware::FastDds => {
                let reader = opening.subscription(&replies, SERVICE_QOS)?;
                Channel::FastDds(Writer::open(&requests, &SERVICE_QOS, opening)?, reader)
            }
            Middleware::CycloneDds => {
                let reader = opening.subscription(&replies, SERVICE_QOS)?;
                Channel::CycloneDds(Writer::open(&requests, &SERVICE_QOS, opening)?, reader)
            }
        };
        Ok(Self { channel, last_id: 0 })
    }

    pub(crate) fn send(&mut self, request: Request) -> Result<RequestId, Error> {
        let id = self.last_id + 1;
        match &self.channel {
            Channel::FastDds(writer, _) => writer.write(request)?,
            Channel::CycloneDds(writer, _) => writer.write(((client_id(writer), id), request))?,
        }
        self.last_id = id;
        Ok(id)
    }

    pub(crate) fn is_acknowledged(&self) -> bool {
        match &self.channel {
            Channel::FastDds(writer, _) => writer.is_acknowledged(),
            Channel::CycloneDds(writer, _) => writer.is_acknowledged(),
        }
    }

    /// The replies that have come, without those for other clients.
    pub(crate) fn replies(&self) -> impl Iterator<Item = ReadResult<(RequestId, Response)>> {
        let replies = all(|| match &self.channel {
            Channel::FastDds(writer, reader) => Ok(reader.take()?.map(|(response, about)| {
                let request = about.related_request_id()?;
                (request.writer_gid == writer.guid().into())
                    .then_some((request.sequence_number, response))
            })),
            Channel::CycloneDds(writer, reader) => {
                Ok(reader.take()?.map(|(((client, id), response), _)| {
                    (client == client_id(writer)).then_some((id, response))
                }))
            }
        });
        replies.filter_map(Result::transpose)
    }
}

/// The second half of a GUID, which has the writer's number and a random part of its node's.
fn client_id<T: Serialize>(writer: &Writer<T>) -> [u8; 8] {
    let [_, _, _, _, _, _, _, _, half @ ..] = writer.guid().to_bytes();
    half
}

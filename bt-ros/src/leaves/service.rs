use std::fmt;
use std::time::Duration;

use pleach::Produces;

use super::call::{Call, in_port};
use crate::{ServiceClient, ServiceType};

#[doc(hidden)]
pub type ServiceCall<L> = Call<ServiceClient<<L as ServiceLeaf>::Service>>;

/// How a struct from [`service_leaf!`](crate::service_leaf) makes its request, and judges the response.
pub trait ServiceLeaf {
    /// The type of the service.
    type Service: ServiceType;
    /// The service, where the port `service_name` does not say.
    const SERVICE_NAME: &str;

    /// Called once, when the leaf starts.
    fn request(&self) -> <Self::Service as ServiceType>::Request;

    /// Takes the response, within a tick, and says whether the leaf succeeds.
    fn on_response(&mut self, response: <Self::Service as ServiceType>::Response) -> bool;
}

/// Makes a struct a leaf that calls a service, and derives `XmlNode` for it.
///
/// It is written as an [`action_leaf!`](crate::action_leaf) is, and implements [`ServiceLeaf`]. It
/// also gets the ports `service_name`, `server_timeout` and `wait_for_service_timeout`.
#[macro_export]
macro_rules! service_leaf {
    ($(#[$attribute:meta])* $visibility:vis struct $name:ident { $($fields:tt)* }) => {
        $crate::service_leaf! {
            @[] [] [Option<String>] $(#[$attribute])* $visibility struct $name { $($fields)* }
        }
    };
    (
        @[$($generics:tt)*] [$($arguments:tt)*] [$($service_name:tt)*]
        $(#[$attribute:meta])* $visibility:vis struct $name:ident { $($fields:tt)* }
    ) => {
        #[derive($crate::__private::pleach::xml::XmlNode)]
        #[xml(crate = $crate::__private::pleach)]
        $(#[$attribute])*
        $visibility struct $name<$($generics)*> {
            /// The name of the service.
            #[input]
            pub service_name: $($service_name)*,
            /// Milliseconds for the server to respond. The default is 2,000.
            #[input]
            pub server_timeout: Option<u64>,
            /// Milliseconds for the server to be there. The default is 10,000.
            #[input]
            pub wait_for_service_timeout: Option<u64>,
            #[doc(hidden)]
            pub __call: $crate::__private::ServiceCall<$name<$($arguments)*>>,
            #[doc(hidden)]
            pub __request: Option<
                <<$name<$($arguments)*> as $crate::ServiceLeaf>::Service as $crate::ServiceType>::Request,
            >,
            $($fields)*
        }

        const _: () = {
            use $crate::__private::pleach as __pleach;

            impl<__C: $crate::HasNode + __pleach::Clock + ?Sized, $($generics)*> __pleach::Action<__C>
                for $name<$($arguments)*>
            {
                fn start(&mut self, cx: &mut __C) {
                    let name = (&self.service_name, <Self as $crate::ServiceLeaf>::SERVICE_NAME);
                    let (wait, answer) = (self.wait_for_service_timeout, self.server_timeout);
                    let limits = $crate::__private::timeouts(wait, answer, None);
                    self.__call.start(name, limits, |name| cx.node().service_client(name));
                    self.__request = Some($crate::ServiceLeaf::request(self));
                }

                fn tick(&mut self, cx: &mut __C) -> __pleach::Status {
                    let Some(request) = &self.__request else { return __pleach::Status::Failure };
                    let status = self.__call.step(|tracker| tracker.tick(request, cx.now()));
                    let response = self.__call.tracker().and_then(|it| it.take_result());
                    response.map_or(status, |it| $crate::ServiceLeaf::on_response(self, it).into())
                }

                fn end(&mut self, _: &mut __C, _: __pleach::End) {
                    self.__call.end();
                }

                fn wake(&self) -> __pleach::Wake {
                    self.__call.wake()
                }

                fn describe(&self, description: &mut __pleach::observe::Description<'_>) {
                    self.__call.describe(description);
                }
            }

            __pleach::save_afresh!(impl[$($generics)*] $name<$($arguments)*>);
        };
    };
}

service_leaf! {
    @[S: ServiceType] [S] [String]
    /// A leaf that calls a service once, and [produces](Produces) the response.
    ///
    /// It succeeds with any response, and fails if there is none in time. A request cannot be
    /// cancelled, so the leaf does not hold.
    pub struct CallService {
        /// What the server is asked.
        #[input]
        pub request: S::Request,
        /// What it answered.
        #[output]
        pub response: Option<S::Response>,
    }
}

impl<S: ServiceType> CallService<S> {
    /// Sends `request` to the service `service_name`.
    pub fn new(service_name: impl Into<String>, request: S::Request) -> Self {
        Self {
            service_name: service_name.into(),
            server_timeout: None,
            wait_for_service_timeout: None,
            __call: Call::default(),
            __request: None,
            request,
            response: None,
        }
    }

    /// Sets how long the server has to respond.
    #[must_use]
    pub fn server_timeout(self, limit: Duration) -> Self {
        Self { server_timeout: Some(in_port(limit)), ..self }
    }

    /// Sets how long the server has to be found.
    #[must_use]
    pub fn wait_for_server(self, limit: Duration) -> Self {
        Self { wait_for_service_timeout: Some(in_port(limit)), ..self }
    }
}

impl<S: ServiceType> ServiceLeaf for CallService<S> {
    type Service = S;
    const SERVICE_NAME: &str = "";

    fn request(&self) -> S::Request {
        self.request.clone()
    }

    fn on_response(&mut self, response: S::Response) -> bool {
        self.response = Some(response);
        true
    }
}

impl<S: ServiceType> Produces<S::Response> for CallService<S> {
    fn take(&mut self) -> Option<S::Response> {
        self.response.take()
    }
}

impl<S: ServiceType> fmt::Debug for CallService<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("CallService").field(&self.service_name).field(&self.request).finish()
    }
}

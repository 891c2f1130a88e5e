use std::fmt;
use std::time::Duration;

use pleach::Produces;

use super::call::{Call, in_port};
use crate::{ActionClient, ActionType};

#[doc(hidden)]
pub type ActionCall<L> = Call<ActionClient<<L as ActionLeaf>::Action>>;

/// How a struct from [`action_leaf!`](crate::action_leaf) makes its goal, and fills its outputs.
#[allow(unused_variables)]
pub trait ActionLeaf {
    /// The type of the action.
    type Action: ActionType;
    /// The server, where the port `server_name` does not say.
    const SERVER_NAME: &str;

    /// Called in each tick. A goal that differs from the last one replaces it.
    fn goal(&self) -> <Self::Action as ActionType>::Goal;

    /// Takes the latest feedback, within a tick.
    fn on_feedback(&mut self, feedback: <Self::Action as ActionType>::Feedback) {}

    /// Takes the result, within a tick, whether or not the goal succeeded.
    fn on_result(&mut self, result: <Self::Action as ActionType>::Result) {}
}

/// Makes a struct a leaf that sends a goal, and derives `XmlNode` for it.
///
/// Write its own ports, and implement [`ActionLeaf`]. It also gets the ports `server_name`,
/// `server_timeout`, `wait_for_service_timeout` and `cancel_timeout`, and behaves as [`CallAction`]
/// does. For `tree!`, derive `Default` and write `run Spin { spin_dist: 1.5, ..Spin::default() }`.
///
/// ```
/// use pleach_ros::{ActionLeaf, ActionType, action_leaf};
///
/// # struct SpinAction;
/// # impl ActionType for SpinAction {
/// #     const NAME: &str = "my_msgs/action/Spin";
/// #     type Goal = f32;
/// #     type Result = u16;
/// #     type Feedback = ();
/// # }
/// action_leaf! {
///     #[derive(Default)]
///     struct Spin {
///         #[input(default = "1.57")] spin_dist: f32,
///         #[output] error_code_id: Option<u16>,
///     }
/// }
///
/// impl ActionLeaf for Spin {
///     type Action = SpinAction;
///     const SERVER_NAME: &str = "spin";
///
///     fn goal(&self) -> f32 {
///         self.spin_dist
///     }
///
///     fn on_result(&mut self, error_code: u16) {
///         self.error_code_id = Some(error_code);
///     }
/// }
/// ```
#[macro_export]
macro_rules! action_leaf {
    ($(#[$attribute:meta])* $visibility:vis struct $name:ident { $($fields:tt)* }) => {
        $crate::action_leaf! {
            @[] [] [Option<String>] $(#[$attribute])* $visibility struct $name { $($fields)* }
        }
    };
    (
        @[$($generics:tt)*] [$($arguments:tt)*] [$($server_name:tt)*]
        $(#[$attribute:meta])* $visibility:vis struct $name:ident { $($fields:tt)* }
    ) => {
        #[derive($crate::__private::pleach::xml::XmlNode)]
        #[xml(crate = $crate::__private::pleach)]
        $(#[$attribute])*
        $visibility struct $name<$($generics)*> {
            /// The name of the action.
            #[input]
            pub server_name: $($server_name)*,
            /// Milliseconds for the server to accept a goal. The default is 2,000.
            #[input]
            pub server_timeout: Option<u64>,
            /// Milliseconds for the server to be there. The default is 10,000.
            #[input]
            pub wait_for_service_timeout: Option<u64>,
            /// Milliseconds for the server to acknowledge a cancel. The default is 2,000.
            #[input]
            pub cancel_timeout: Option<u64>,
            #[doc(hidden)]
            pub __call: $crate::__private::ActionCall<$name<$($arguments)*>>,
            $($fields)*
        }

        const _: () = {
            use $crate::__private::pleach as __pleach;

            impl<$($generics)*> $name<$($arguments)*> {
                fn __pass_on_news(&mut self, status: __pleach::Status) -> __pleach::Status {
                    if let Some(feedback) = self.__call.tracker().and_then(|it| it.take_feedback()) {
                        $crate::ActionLeaf::on_feedback(self, feedback);
                    }
                    if let Some(result) = self.__call.tracker().and_then(|it| it.take_result()) {
                        $crate::ActionLeaf::on_result(self, result);
                    }
                    status
                }
            }

            impl<__C: $crate::HasNode + __pleach::Clock + ?Sized, $($generics)*> __pleach::Action<__C>
                for $name<$($arguments)*>
            {
                fn start(&mut self, cx: &mut __C) {
                    let name = (&self.server_name, <Self as $crate::ActionLeaf>::SERVER_NAME);
                    let limits = $crate::__private::timeouts(
                        self.wait_for_service_timeout,
                        self.server_timeout,
                        self.cancel_timeout,
                    );
                    self.__call.start(name, limits, |name| cx.node().action_client(name));
                }

                fn tick(&mut self, cx: &mut __C) -> __pleach::Status {
                    let goal = $crate::ActionLeaf::goal(self);
                    let status = self.__call.step(|tracker| tracker.tick(&goal, cx.now()));
                    self.__pass_on_news(status)
                }

                fn end(&mut self, _: &mut __C, _: __pleach::End) {
                    self.__call.end();
                }

                fn holds(&self) -> bool {
                    self.__call.holds()
                }

                fn wind_down(&mut self, cx: &mut __C) -> __pleach::Status {
                    let status = self.__call.step(|tracker| tracker.wind_down(cx.now()));
                    self.__pass_on_news(status)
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

action_leaf! {
    @[A: ActionType] [A] [String]
    /// A leaf that sends a goal to an action server, and [produces](Produces) its result.
    ///
    /// It succeeds if the goal does. [`pleach::goal`] says when it fails, how it cancels, and how a
    /// new value on the port `goal` replaces the old one.
    pub struct CallAction {
        /// What the server is to do.
        #[input]
        pub goal: A::Goal,
        /// The latest that the server has said of its progress.
        #[output]
        pub feedback: Option<A::Feedback>,
        /// What the server said at the end, whether or not it succeeded.
        #[output]
        pub result: Option<A::Result>,
    }
}

impl<A: ActionType> CallAction<A> {
    /// Sends `goal` to the action `server_name`.
    pub fn new(server_name: impl Into<String>, goal: A::Goal) -> Self {
        Self {
            server_name: server_name.into(),
            server_timeout: None,
            wait_for_service_timeout: None,
            cancel_timeout: None,
            __call: Call::default(),
            goal,
            feedback: None,
            result: None,
        }
    }

    /// Sets how long the server has to accept the goal.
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

impl<A: ActionType> ActionLeaf for CallAction<A> {
    type Action = A;
    const SERVER_NAME: &str = "";

    fn goal(&self) -> A::Goal {
        self.goal.clone()
    }

    fn on_feedback(&mut self, feedback: A::Feedback) {
        self.feedback = Some(feedback);
    }

    fn on_result(&mut self, result: A::Result) {
        self.result = Some(result);
    }
}

impl<A: ActionType> Produces<A::Result> for CallAction<A> {
    fn take(&mut self) -> Option<A::Result> {
        self.result.take()
    }
}

impl<A: ActionType> fmt::Debug for CallAction<A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { server_name, goal, .. } = self;
        f.debug_tuple("CallAction").field(server_name).field(goal).finish()
    }
}

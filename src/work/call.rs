//! Leaves that call a [`PinnedFn`].

use core::any::type_name;
use core::task::Waker;

use super::{PinnedFn, ambient};
use crate::observe::Description;
use crate::{Action, End, IntoStatus, Produces, Status, Wake};

/// An action that calls an `async fn` with an argument `A`, and needs no allocator. Halting it
/// drops the future.
///
/// The output gives the status, as a `do`'s does, except that `Running` fails. A function makes one
/// call at a time: a new call drops the one before, whose leaf then fails.
///
/// ```
/// use pleach::drive::{Driven, LocalLoop, LocalRemote};
/// use pleach::work::{Call, PinnedFn};
/// use pleach::{End, pin_async, tree};
/// # use std::time::{Duration, Instant};
/// # use tokio::time::sleep;
///
/// struct Board<'a> { blink: PinnedFn<'a, u32> }
///
/// impl Driven for Board<'_> {}
///
/// tree! {
///     tree Signal(board: &mut Board<'_>) { run Call::<u32>::new(3) with board.blink }
/// }
///
/// # #[tokio::main(flavor = "current_thread")]
/// # async fn main() {
/// let (start, remote, mut flashes) = (Instant::now(), LocalRemote::new(), 0);
/// let blink = async |times: u32| {
///     for _ in 0..times {
///         flashes += 1;
///         sleep(Duration::from_millis(1)).await;
///     }
/// };
/// pin_async!(&remote, blink);
///
/// let mut driver = LocalLoop::new(&remote, || start.elapsed(), sleep);
/// assert_eq!(driver.run(Signal::new(), &mut Board { blink }).await, End::Success);
/// # }
/// ```
#[derive(Debug)]
pub struct Call<A = ()> {
    argument: Option<A>,
    number: Option<u32>,
    reason: Option<&'static str>,
    wakes_driver: bool,
}

impl<A> Call<A> {
    /// The call is made in the first tick.
    pub const fn new(argument: A) -> Self {
        Self { argument: Some(argument), number: None, reason: None, wakes_driver: false }
    }

    /// Polls the call. `judge` says whether its output is a success, or else why not.
    fn poll<T>(
        &mut self,
        function: &mut PinnedFn<'_, A, T>,
        judge: impl FnOnce(T) -> Result<(), Option<&'static str>>,
    ) -> Status {
        if let Some(argument) = self.argument.take() {
            self.number = Some(function.begin(argument));
        }
        if !self.number.is_some_and(|number| function.is_latest(number)) {
            self.reason = self.number.and(Some("another leaf called the same function"));
            return Status::Failure;
        }
        let waker = function.waker();
        self.wakes_driver = waker.is_some();
        let Some(output) = function.poll(waker.as_ref().unwrap_or(Waker::noop())) else {
            return Status::Running;
        };
        self.number = None;
        judge(output).map_err(|reason| self.reason = reason).is_ok().into()
    }

    fn cancel<T>(&mut self, function: &mut PinnedFn<'_, A, T>) {
        if let Some(number) = self.number.take() {
            function.cancel(number);
        }
    }

    fn next_tick(&self) -> Wake {
        if self.wakes_driver && ambient::is_asking() { Wake::NEVER } else { Wake::POLL }
    }

    fn explain(&self, description: &mut Description<'_>) {
        if let Some(reason) = self.reason {
            description.reason(reason);
        }
    }
}

impl<A, T: IntoStatus> Action<PinnedFn<'_, A, T>> for Call<A> {
    fn tick(&mut self, function: &mut PinnedFn<'_, A, T>) -> Status {
        self.poll(function, |output| {
            let reason = output.__error_type();
            if output.into_status() == Status::Success { Ok(()) } else { Err(reason) }
        })
    }

    fn end(&mut self, function: &mut PinnedFn<'_, A, T>, _: End) {
        self.cancel(function);
    }

    fn wake(&self) -> Wake {
        self.next_tick()
    }

    fn describe(&self, description: &mut Description<'_>) {
        self.explain(description);
    }
}

/// A [`Call`] that [produces](Produces) a `T`, for
/// `let x: T = run CallValue::<A, T>::new(argument) with function`.
///
/// The function gives a `T`, or a `Result<T, E>` whose `Err` fails the leaf.
#[derive(Debug)]
pub struct CallValue<A, T> {
    call: Call<A>,
    value: Option<T>,
}

impl<A, T> CallValue<A, T> {
    /// The call is made in the first tick.
    pub const fn new(argument: A) -> Self {
        Self { call: Call::new(argument), value: None }
    }
}

macro_rules! action_for_output {
    ($output:ty $(, $error:ident)?: $into_result:expr) => {
        impl<A, T $(, $error)?> Action<PinnedFn<'_, A, $output>> for CallValue<A, T> {
            fn tick(&mut self, function: &mut PinnedFn<'_, A, $output>) -> Status {
                self.call.poll(function, |output| $into_result(output).map(|it| self.value = Some(it)))
            }

            fn end(&mut self, function: &mut PinnedFn<'_, A, $output>, _: End) {
                self.call.cancel(function);
            }

            fn wake(&self) -> Wake {
                self.call.next_tick()
            }

            fn describe(&self, description: &mut Description<'_>) {
                self.call.explain(description);
            }
        }
    };
}

action_for_output!(T: Ok);
action_for_output!(Result<T, E>, E: name_error);

fn name_error<T, E>(output: Result<T, E>) -> Result<T, Option<&'static str>> {
    output.map_err(|_| Some(type_name::<E>()))
}

impl<A, T> Produces<T> for CallValue<A, T> {
    fn take(&mut self) -> Option<T> {
        self.value.take()
    }
}

#[cfg(feature = "serde")]
crate::save_afresh!(impl[A] Call<A>);
#[cfg(feature = "serde")]
crate::save_afresh!(impl[A, T] CallValue<A, T>);

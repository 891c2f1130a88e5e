use crate::Status;

/// What a `do` may yield. Implement it for a type of your own to give that type a status.
///
/// `true` and `()` succeed. `false`, `None` and `Err` fail. `Some(x)` and `Ok(x)` give `x`'s status.
///
/// ```
/// # use pleach_runtime::{IntoStatus, Status};
/// enum Move { Arrived, Underway, Blocked }
///
/// impl IntoStatus for Move {
///     fn into_status(self) -> Status {
///         match self {
///             Move::Arrived => Status::Success,
///             Move::Underway => Status::Running,
///             Move::Blocked => Status::Failure,
///         }
///     }
/// }
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a status",
    label = "expected `Status`, `bool`, `()`, or an `Option` or `Result` of those",
    note = "map the value of another `Result` or `Option`, and a failure still fails: `.map(|_| ())`"
)]
pub trait IntoStatus {
    /// The status that this value stands for.
    fn into_status(self) -> Status;

    /// The name of the error's type, if this is an `Err`.
    #[doc(hidden)]
    fn __error_type(&self) -> Option<&'static str> {
        None
    }

    /// Whether no value of the type stands for `Running`.
    #[doc(hidden)]
    #[must_use]
    fn __is_instant() -> bool
    where
        Self: Sized,
    {
        false
    }
}

#[diagnostic::do_not_recommend]
impl IntoStatus for Status {
    #[inline]
    fn into_status(self) -> Status {
        self
    }
}

#[diagnostic::do_not_recommend]
impl IntoStatus for bool {
    #[inline]
    fn into_status(self) -> Status {
        self.into()
    }

    fn __is_instant() -> bool {
        true
    }
}

#[diagnostic::do_not_recommend]
impl IntoStatus for () {
    #[inline]
    fn into_status(self) -> Status {
        Status::Success
    }

    fn __is_instant() -> bool {
        true
    }
}

#[diagnostic::do_not_recommend]
impl<T: IntoStatus> IntoStatus for Option<T> {
    #[inline]
    fn into_status(self) -> Status {
        self.map_or(Status::Failure, T::into_status)
    }

    fn __error_type(&self) -> Option<&'static str> {
        self.as_ref()?.__error_type()
    }

    fn __is_instant() -> bool {
        T::__is_instant()
    }
}

#[diagnostic::do_not_recommend]
impl<T: IntoStatus, E> IntoStatus for Result<T, E> {
    #[inline]
    fn into_status(self) -> Status {
        self.map_or(Status::Failure, T::into_status)
    }

    fn __error_type(&self) -> Option<&'static str> {
        self.as_ref().map_or(Some(core::any::type_name::<E>()), T::__error_type)
    }

    fn __is_instant() -> bool {
        T::__is_instant()
    }
}

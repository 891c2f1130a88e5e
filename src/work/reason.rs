use alloc::borrow::Cow;
use alloc::string::ToString;
use core::any::type_name;
use core::fmt::Display;

use crate::observe::Description;
use crate::{IntoStatus, Status};

/// Why work failed, kept until an observer asks.
#[derive(Default)]
pub(super) struct Reason(Option<Cow<'static, str>>);

impl Reason {
    pub(super) fn type_of<E>(_: E) -> Self {
        Self(Some(type_name::<E>().into()))
    }

    pub(super) fn text_of(error: impl Display) -> Self {
        Self(Some(error.to_string().into()))
    }

    pub(super) fn describe(&self, description: &mut Description<'_>) {
        if let Some(text) = &self.0 {
            description.reason(text);
        }
    }
}

/// `Running` counts as a failure, since nothing is left to run.
pub(super) fn judge(output: impl IntoStatus) -> Result<(), Reason> {
    let reason = Reason(output.__error_type().map(Cow::Borrowed));
    if output.into_status() == Status::Success { Ok(()) } else { Err(reason) }
}

pub(super) fn explain(output: Result<impl IntoStatus, impl Display>) -> Result<(), Reason> {
    output.map_err(Reason::text_of).and_then(judge)
}

//! A trace and its viewer as one HTML page.

mod data;
pub mod json;

use core::fmt::{self, Display, Formatter};

pub use data::Data;

use crate::Trace;

#[derive(Clone, Copy)]
pub(crate) struct Page<'a>(pub(crate) &'a Trace);

impl Display for Page<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let data = Data { name: self.0.name(), nodes: self.0.nodes(), ticks: self.0.ticks() };
        pleach_viewer::Page::holding(&data).fmt(f)
    }
}

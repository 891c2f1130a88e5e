//! A trace and its viewer as one HTML page.

mod data;
pub(super) mod json;

use core::fmt::{self, Display, Formatter};

pub(super) use data::Data;

use super::Trace;

const TEMPLATE: &str = include_str!("viewer.html");
const STYLE: &str = include_str!("viewer.css");
/// The scripts share one scope: this, a source's `opening`, the viewer, and its `closing`.
const ELEMENTS: &str = include_str!("elements.js");
const VIEWER: &str = concat!(
    include_str!("trace.js"),
    include_str!("lanes.js"),
    include_str!("words.js"),
    include_str!("search.js"),
    include_str!("view.js"),
    include_str!("jumps.js"),
    include_str!("tree.js"),
    include_str!("timeline.js"),
    include_str!("overview.js"),
    include_str!("graph-layout.js"),
    include_str!("graph-paint.js"),
    include_str!("graph.js"),
    include_str!("details.js"),
    include_str!("panes.js"),
    include_str!("commands.js"),
    include_str!("controls.js"),
    include_str!("address.js"),
    include_str!("main.js"),
);

/// The parts of a page that depend on where its ticks come from.
#[derive(Default)]
pub(super) struct Source<'a> {
    pub(super) data: Option<Data<'a>>,
    /// Whether the page may make requests, of its own server.
    pub(super) connects: bool,
    /// Markup above the viewer.
    pub(super) bar: &'a str,
    /// A script that defines `opened`, the data with which the viewer starts.
    pub(super) opening: &'a str,
    /// A script that runs once the viewer is up.
    pub(super) closing: &'a str,
}

impl Display for Source<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        TEMPLATE.split("%%").try_for_each(|part| match part {
            "connect" => f.write_str(if self.connects { "'self'" } else { "'none'" }),
            "style" => f.write_str(STYLE),
            "bar" => f.write_str(self.bar),
            "data" => self.data.as_ref().map_or(Ok(()), |data| data.fmt(f)),
            "script" => write!(f, "{ELEMENTS}{}{VIEWER}{}", self.opening, self.closing),
            markup => f.write_str(markup),
        })
    }
}

#[derive(Clone, Copy)]
pub(super) struct Page<'a>(pub(super) &'a Trace);

impl Display for Page<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let data = Data { name: self.0.name(), nodes: self.0.nodes(), ticks: self.0.ticks() };
        Source { data: Some(data), opening: include_str!("embedded.js"), ..Source::default() }
            .fmt(f)
    }
}

//! The web page that shows runs of pleach's behaviour trees.
//!
//! Depend on `pleach`, where `Trace::html` writes the page and `observe::live` serves it.

#![no_std]
#![forbid(unsafe_code)]

use core::fmt::{self, Display, Formatter};

const TEMPLATE: &str = include_str!("viewer.html");
const STYLE: &str = include_str!("viewer.css");
/// The scripts share one scope: this, a page's `opening`, the viewer, and its `closing`.
const ELEMENTS: &str = include_str!("elements.js");
const VIEWER: &str = concat!(
    include_str!("trace.js"),
    include_str!("tick.js"),
    include_str!("lanes.js"),
    include_str!("outcomes.js"),
    include_str!("words.js"),
    include_str!("search.js"),
    include_str!("view.js"),
    include_str!("jumps.js"),
    include_str!("tree.js"),
    include_str!("timeline.js"),
    include_str!("overview.js"),
    include_str!("graph-layout.js"),
    include_str!("graph-text.js"),
    include_str!("graph-paint.js"),
    include_str!("graph-camera.js"),
    include_str!("graph.js"),
    include_str!("details.js"),
    include_str!("status.js"),
    include_str!("panes.js"),
    include_str!("commands.js"),
    include_str!("controls.js"),
    include_str!("address.js"),
    include_str!("main.js"),
);

/// The viewer, with the parts that depend on where its ticks come from. It prints as HTML.
pub struct Page<'a> {
    /// The run, as JSON, if it travels in the page.
    pub data: Option<&'a dyn Display>,
    /// Whether the page may make requests, of its own server.
    pub connects: bool,
    /// Markup above the viewer.
    pub bar: &'a str,
    /// A script that defines `opened`, the data with which the viewer starts.
    pub opening: &'a str,
    /// A script that runs once the viewer is up.
    pub closing: &'a str,
}

impl<'a> Page<'a> {
    /// A page that holds its run, and makes no requests.
    pub fn holding(data: &'a dyn Display) -> Self {
        let opening = include_str!("embedded.js");
        Self { data: Some(data), connects: false, bar: "", opening, closing: "" }
    }
}

impl Display for Page<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        TEMPLATE.split("%%").try_for_each(|part| match part {
            "connect" => f.write_str(if self.connects { "'self'" } else { "'none'" }),
            "worker" => f.write_str(if self.connects { "blob:" } else { "'none'" }),
            "style" => f.write_str(STYLE),
            "bar" => f.write_str(self.bar),
            "data" => self.data.map_or(Ok(()), |data| data.fmt(f)),
            "script" => write!(f, "{ELEMENTS}{}{VIEWER}{}", self.opening, self.closing),
            markup => f.write_str(markup),
        })
    }
}

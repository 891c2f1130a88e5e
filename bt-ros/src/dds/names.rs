//! ROS 2's names and types, and what DDS calls them.

use ros2_client::{Name, NodeName};

use crate::Error;

/// The absolute form of a name that may be relative to the node's namespace, or start with `~`.
pub(crate) fn resolve(name: &str, node: &NodeName) -> Result<String, Error> {
    let absolute = match name.strip_prefix('~') {
        Some(rest) if rest.is_empty() || rest.starts_with('/') => {
            node.fully_qualified_name() + rest
        }
        _ if name.starts_with('/') => name.to_owned(),
        _ => format!("{}/{name}", node.namespace().trim_end_matches('/')),
    };
    Name::parse(&absolute).map(|_| absolute).map_err(|_| {
        let rule =
            "use letters, digits and single `_`, in parts that `/` divides and no digit starts";
        Error(format!("`{name}` is not a name in ROS 2: {rule}"))
    })
}

/// A topic, a service or an action: its absolute name, and its type.
#[derive(Clone)]
pub(crate) struct Address {
    pub(crate) name: String,
    package: &'static str,
    folder: &'static str,
    type_name: String,
}

/// A topic as DDS knows it.
#[derive(Clone)]
pub(crate) struct Topic {
    pub(crate) name: String,
    pub(crate) type_name: String,
}

impl Address {
    /// `folder` is `msg`, `srv` or `action`.
    pub(crate) fn new(
        name: &str,
        interface: &'static str,
        folder: &'static str,
    ) -> Result<Self, Error> {
        match *Vec::from_iter(interface.split('/')) {
            [package, written, type_name] if written == folder => {
                Ok(Self { name: name.into(), package, folder, type_name: type_name.into() })
            }
            _ => Err(Error(format!("write the type `{interface}` as `package/{folder}/Name`"))),
        }
    }

    /// This action's services: for goals, for results and for cancels.
    pub(crate) fn services(&self) -> [Self; 3] {
        let cancel = self.part("cancel_goal", "");
        [
            self.part("send_goal", "_SendGoal"),
            self.part("get_result", "_GetResult"),
            Self {
                package: "action_msgs",
                folder: "srv",
                type_name: "CancelGoal".into(),
                ..cancel
            },
        ]
    }

    /// This action's topic for feedback.
    pub(crate) fn feedback(&self) -> Self {
        self.part("feedback", "_FeedbackMessage")
    }

    /// This action's topic for the status of its goals.
    pub(crate) fn status(&self) -> Self {
        let (type_name, status) = ("GoalStatusArray".into(), self.part("status", ""));
        Self { package: "action_msgs", folder: "msg", type_name, ..status }
    }

    fn part(&self, name: &str, suffix: &str) -> Self {
        let name = format!("{}/_action/{name}", self.name);
        Self { name, type_name: format!("{}{suffix}", self.type_name), ..*self }
    }

    pub(crate) fn topic(&self) -> Topic {
        self.in_dds("rt", "", "")
    }

    pub(crate) fn requests(&self) -> Topic {
        self.in_dds("rq", "Request", "_Request")
    }

    pub(crate) fn replies(&self) -> Topic {
        self.in_dds("rr", "Reply", "_Response")
    }

    fn in_dds(&self, prefix: &str, suffix: &str, type_suffix: &str) -> Topic {
        let Self { name, package, folder, type_name } = self;
        Topic {
            name: format!("{prefix}{name}{suffix}"),
            type_name: format!("{package}::{folder}::dds_::{type_name}{type_suffix}_"),
        }
    }

    /// The name and the type as ros2-client takes them. It gets no relative names, since it puts a
    /// second `/` into those of the root namespace.
    pub(super) fn for_client_library<T>(
        &self,
        make_type: fn(&str, &str) -> T,
    ) -> Result<(Name, T), Error> {
        Ok((Name::parse(&self.name).map_err(Error::dds)?, make_type(self.package, &self.type_name)))
    }
}

/// A type's name in DDS, as ROS 2's tools write it.
pub(crate) fn readable(type_name: &str) -> String {
    let type_name = type_name.trim_end_matches('_').trim_end_matches("_Request");
    type_name.trim_end_matches("_SendGoal").replace("::dds_", "").replace("::", "/")
}

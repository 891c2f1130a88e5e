//! Both ends of a topic.

mod publisher;
mod subscription;

pub use self::publisher::Publisher;
pub use self::subscription::Subscription;

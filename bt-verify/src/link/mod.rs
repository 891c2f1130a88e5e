//! From what `#[derive(Model)]` has written to a whole model.
//!
//! A tree is cut into *pieces*, and each is lowered to a machine of its own. A piece in one place of
//! use is a *part*. The checker explores parts apart.

mod blueprint;
mod cut;
mod layout;
mod part;

pub use self::blueprint::{Blueprint, Mission, Modelled};
pub use self::layout::Layout;
pub use self::part::{Part, PartId};

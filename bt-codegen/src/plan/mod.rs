//! A tree as a machine: its states, its locals, and the code that steps it.
//!
//! `lower` makes every decision and writes it down here. `emit` prints it, and finds no kind of
//! node in it.

mod build;
mod code;
mod data;
mod expression;
mod ids;
mod outline;
mod saved;
mod usage;
mod walk;

pub use self::build::*;
pub use self::code::*;
pub use self::data::*;
pub use self::expression::*;
pub use self::ids::*;
pub use self::outline::*;
pub use self::saved::*;
pub use self::usage::Usage;
pub use self::walk::{Part, PartMut};
use crate::syntax::Header;
use crate::syntax::xml::Keyed;

pub struct Plan<'t> {
    pub header: &'t Header,
    /// Those of any rules, callees first, and last the tree's own.
    pub outlines: Vec<Outline<'t>>,
    /// The tree in lines of text.
    pub drawing: Vec<String>,
    pub stored: Table<Stored, StoredId>,
    /// The first is the tree's state.
    pub enums: Table<Enum, EnumId>,
    pub locals: Table<Local, LocalId>,
    pub slots: Table<Slot, SlotId>,
    pub expressions: Table<Expression, ExpressionId>,
    pub functions: Table<Function, FunctionId>,
    pub interface: Interface,
    /// How many children the tree is to be handed.
    pub children: usize,
    /// Whether a node can be skipped, which takes a fourth result.
    pub skips: bool,
    /// If it is handed keys beside its context.
    pub keyed: Option<&'t Keyed>,
}

/// What the runtime, and a tree that uses this one, can ask of it.
#[derive(Default)]
pub struct Interface {
    pub tick: FunctionId,
    pub stop: FunctionId,
    pub needs: FunctionId,
    /// Whether the tree could start now. Without it, it always can.
    pub is_ready: Option<FunctionId>,
    /// When it can, as an `Option<Deadline>`.
    pub ready_at: Option<FunctionId>,
}

impl Plan<'_> {
    pub fn variant(&self, id: VariantId) -> &Variant {
        &self.enums[id.of].variants[id.index]
    }

    pub fn slot_of(&self, local: LocalId) -> &Slot {
        &self.slots[self.locals[local].slot]
    }

    /// The slots that a run has, or else those that outlive it.
    pub fn slots_in(&self, remembered: bool) -> impl Iterator<Item = &Slot> + Clone {
        self.slots.values().filter(move |slot| slot.is_remembered == remembered)
    }
}

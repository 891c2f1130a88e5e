use crate::Status;

/// What a rule of a `logic!` tree comes to.
#[derive(Clone, Copy)]
pub enum Ruling {
    True,
    False,
    /// It reached an action, whose id within the rule is given. That ends the tick.
    Acted(Status, u32),
}

/// The id of an action that lies at `action` in a rule whose root has the id `root`.
#[inline]
pub fn nested(root: u32, action: u32) -> u32 {
    root.saturating_add(action)
}

/// An action's id in the integer that the tree has for it, which is wide enough.
#[inline]
pub fn narrowed<T: TryFrom<u32> + Default>(action: u32) -> T {
    T::try_from(action).unwrap_or_default()
}

#[inline]
pub fn widened(action: &(impl Copy + Into<u32>)) -> u32 {
    (*action).into()
}

//! How much one project may have. The manual lists these.

pub const MAX_FILE_BYTES: u64 = 16 << 20;
/// Of one file.
pub const MAX_ELEMENTS: usize = 100_000;
pub const MAX_ATTRIBUTES: usize = 250_000;
pub const MAX_SCRIPT_BYTES: usize = 64 << 10;
pub const MAX_FILES: usize = 1024;
/// Of elements in a file, of includes, and of operators in a script.
pub const MAX_NESTING: usize = 128;
pub const MAX_SUBTREE_NESTING: usize = 32;
/// Of one `BehaviorTree`, as of any tree.
pub const MAX_NODES: usize = 16_384;
/// Once subtrees are expanded.
pub const MAX_EXPANDED_NODES: usize = 65_535;
/// Ports and names in scripts, once subtrees are expanded.
pub const MAX_EXPANDED_MENTIONS: usize = 500_000;

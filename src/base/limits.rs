//! What rolec refuses to go past, so that no input can exhaust time or memory.

pub const ROLE_BYTES: u64 = 1 << 20;
pub const PRESET_BYTES: u64 = 16 << 20;
pub const NESTING: usize = 64;
/// What aliases may add to a document, counted as bytes of text plus [`NODE_COST`] for each node.
pub const ALIAS_BUDGET: usize = 4 << 20;
pub const NODE_COST: usize = 64;
/// Further diagnostics of one code in one file are counted, not listed.
pub const REPEATS_PER_FILE: usize = 50;
/// A ledger or a manifest that rolec reads back.
pub const STORED_FILE_BYTES: u64 = 256 << 20;
/// Output that holds every role: `compile`'s JSON, or a bundle.
pub const OUTPUT_BYTES: u64 = 4 << 30;

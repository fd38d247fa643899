//! Limits on input and work. All are counts, so a job is accepted or refused alike on any machine.

/// Bytes of input, after decompression.
pub const BYTES: usize = 512 << 20;
/// Nodes in a network.
pub const NODES: usize = 5_000_000;
/// Rows in a network.
pub const EVENTS: usize = 20_000_000;
/// Pairs in one result.
pub const RESULT_PAIRS: usize = 2_000_000;
/// Non-links in one sample.
pub const SAMPLE: usize = 20_000_000;
/// Steps (a step is about one visit to a neighbour) past which `evaluate` samples non-links.
pub const EXACT_WORK: f64 = 4e9;
/// Steps past which a job is refused.
pub const WORK: f64 = 2e11;
/// Bytes that one method may need while it is built. WebAssembly has 4 GiB in all.
pub const MEMORY: f64 = 3e9;
/// Bytes in one row of a table.
pub const LINE: usize = 1 << 20;
/// Levels of nesting in JSON, XML and GML.
pub const NESTING: usize = 64;

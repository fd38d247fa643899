//! Limits on input and work. All are counts, so a job is accepted or refused alike on any machine.

/// Bytes of input, after decompression.
pub const BYTES: usize = 512 << 20;
/// Nodes in a network.
pub const NODES: usize = 5_000_000;
/// Rows in a network.
pub const EVENTS: usize = 20_000_000;
/// Types of link in a network.
pub const TYPES: usize = 20_000;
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
/// The size of a time or a weight. Larger values are mistakes, and their products would overflow.
pub const NUMBER: f64 = 1e100;
/// Levels of nesting in JSON, XML and GML.
pub const NESTING: usize = 64;

/// Refuses a job of more than [`WORK`] steps.
pub(crate) fn check_work(steps: f64) -> crate::Result<()> {
    if steps > WORK {
        fail!(
            LimitExceeded,
            "This job would take about {steps:.0e} steps, and the limit is {WORK:.0e}. \
             Ask for one node at a time, choose a local index such as \"ra\", or use a part of the network."
        );
    }
    Ok(())
}

/// Refuses a result of more than [`RESULT_PAIRS`] pairs.
pub(crate) fn check_result(pairs: u64) -> crate::Result<usize> {
    if pairs > RESULT_PAIRS as u64 {
        fail!(
            LimitExceeded,
            "A result holds at most {RESULT_PAIRS} pairs, and this one needs {pairs}. Lower top."
        );
    }
    Ok(pairs as usize)
}

/// Refuses input of more than [`BYTES`] bytes.
pub(crate) fn check_size(bytes: usize) -> crate::Result<()> {
    if bytes > BYTES {
        fail!(
            LimitExceeded,
            "The input is larger than {} MiB once unpacked, the limit. Use a part of it.",
            BYTES >> 20
        );
    }
    Ok(())
}

/// Refuses more than [`NESTING`] levels.
pub(crate) fn check_nesting(depth: usize) -> crate::Result<()> {
    if depth > NESTING {
        fail!(
            LimitExceeded,
            "The file nests more than {NESTING} levels deep, the limit. Save it as a plain list of links."
        );
    }
    Ok(())
}

/// Columns of node attributes. A vector counts as one.
pub(crate) const ATTRIBUTES: usize = 100;

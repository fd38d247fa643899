//! Networks to files.

pub(crate) mod gexf;

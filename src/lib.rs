//! Link prediction for static and temporal networks.
//!
//! ```
//! use linkcast::{Method, Network, PredictOptions, Progress, ReadOptions};
//!
//! let network = Network::read(b"ann bob\nbob cy\ncy dee", &ReadOptions::default())?;
//! let options = PredictOptions { method: Method::named("ra")?, ..Default::default() };
//! let best = &network.predict(&options, &Progress::default())?[0];
//! assert_eq!((best.source, best.target, best.score), ("ann", "cy", 0.5));
//! # Ok::<(), linkcast::Error>(())
//! ```
//!
//! Every options type can also be made from the JSON that the npm package takes, with [`options`].

#[macro_use]
mod error;

mod api;

mod baskets;
mod evaluate;
mod features;
mod jobs;
mod learn;
pub mod limits;
mod memory;
mod method;
mod metrics;
mod model;
mod network;
mod online;
mod progress;
mod radix;
mod random;
mod rank;
mod read;
mod reasons;
mod rules;
mod score;
mod sort;
mod split;
mod store;
mod top;
mod vectors;
#[cfg(target_arch = "wasm32")]
mod wasm;
mod write;

pub use api::*;

pub use error::{Choice, Error, ErrorCode, Result};
pub use evaluate::baskets::{BasketReport, BasketResult};
pub use evaluate::compare::{Comparison, Contest, Standing, compare};
pub use evaluate::next::{NextMetrics, NextReport, NextResult, RunningMrr};
pub use evaluate::{Breakdown, LinkGroup, Negatives, report::*};
pub use features::Feature;

pub use method::{
    Method, MethodInfo, Needs, Parameter, ParameterKind, list_methods, list_next_methods,
};
pub use metrics::calibration::CalibrationBin;
pub use metrics::{
    Classification, Confusion, Curves, Decisions, Disliked, Filtered, FilteredOfType, Gap, Metrics,
    Named, PerNode, VersusBest,
};
pub use model::{Model, fit::*};
pub use network::statistics::Statistics;
pub use network::{AttributeKind, DateOrder, Note, Side, TimeUnit};
pub use progress::Progress;
pub use random::Seed;
pub use read::nodes::{ColumnUse, NodeOptions, VectorColumn};
pub use read::options::*;
pub use read::{Format, Input, Inspection, Packed, Roles};
pub use score::explanation::*;
pub use split::{Candidates, Isolated};

//! The stages of a job, one binding each. Plans travel as JSON, and parts as bytes that only the core reads.
//!
//! Every binding takes the name of the call and then its inputs, as JSON. Only `evaluate` has `alphas`:
//! the values of α at which `sweepAlpha` tests each method.

use super::{Handle, Outcome, evaluation, listed, parsed, plain, progress};
use crate::api::{Evaluation, NextEvaluation, PredictionOfEach};
use crate::jobs::{Job, Plan};
use crate::{Progress, options};
use js_sys::{Function, Uint8Array};
use wasm_bindgen::prelude::*;

enum Stage {
    Plan { workers: u32 },
    Part { plan: Plan, part: u32 },
    Merge { plan: Plan, parts: Vec<Uint8Array> },
}

impl Stage {
    /// `finish` turns the merged outcome into what the call returns.
    fn run<J: Job>(
        self,
        job: &J,
        progress: &Progress,
        finish: impl FnOnce(J::Outcome) -> Outcome,
    ) -> Outcome {
        let failed = |cause: postcard::Error| JsError::new(&cause.to_string());
        match self {
            Self::Plan { workers } => plain(&job.plan(workers)?),
            Self::Part { plan, part } => {
                let bytes =
                    postcard::to_allocvec(&job.run_part(plan, part, progress)?).map_err(failed)?;
                Ok(Uint8Array::from(&bytes[..]).into())
            }
            Self::Merge { plan, parts } => {
                let mut decoded = Vec::new();
                for part in parts {
                    decoded.push(postcard::from_bytes(&part.to_vec()).map_err(failed)?);
                }
                finish(job.merge(plan, decoded, progress)?)
            }
        }
    }
}

/// A call of the API: its name, and its inputs as JSON.
struct Call<'a> {
    name: &'a str,
    alphas: Option<String>,
    json: &'a str,
    /// For `evaluate`: the scores of the caller's own methods.
    own_scores: &'a [f64],
}

impl Handle {
    fn run_stage(&self, stage: Stage, call: Call, progress: &Progress) -> Outcome {
        let network = &self.0;
        match call.name {
            "predictEach" => {
                let options = &self.options(call.json)?;
                stage.run(&PredictionOfEach { network, options }, progress, |rows| {
                    listed(&rows, &network.list_notes(options))
                })
            }
            "evaluateNext" => {
                let options = options(call.json)?;
                stage.run(
                    &NextEvaluation::new(network, &options)?,
                    progress,
                    |report| parsed(&report),
                )
            }
            _ => {
                let options = &evaluation(call.json, call.alphas)?;
                stage.run(
                    &Evaluation {
                        network,
                        options,
                        own_scores: call.own_scores,
                    },
                    progress,
                    |report| parsed(&report),
                )
            }
        }
    }
}

#[wasm_bindgen]
impl Handle {
    pub fn plan(&self, name: &str, alphas: Option<String>, json: &str, workers: u32) -> Outcome {
        let call = Call {
            name,
            alphas,
            json,
            own_scores: &[],
        };
        self.run_stage(Stage::Plan { workers }, call, &Progress::default())
    }

    #[allow(
        clippy::too_many_arguments,
        reason = "JavaScript passes them as one list"
    )]
    #[wasm_bindgen(js_name = runPart)]
    pub fn run_part(
        &self,
        name: &str,
        alphas: Option<String>,
        json: &str,
        plan: &str,
        part: u32,
        own_scores: Option<Vec<f64>>,
        callback: Option<Function>,
    ) -> Outcome {
        let call = Call {
            name,
            alphas,
            json,
            own_scores: &own_scores.unwrap_or_default(),
        };
        self.run_stage(
            Stage::Part {
                plan: options(plan)?,
                part,
            },
            call,
            &progress(callback),
        )
    }

    pub fn merge(
        &self,
        name: &str,
        alphas: Option<String>,
        json: &str,
        plan: &str,
        parts: Vec<Uint8Array>,
        callback: Option<Function>,
    ) -> Outcome {
        let call = Call {
            name,
            alphas,
            json,
            own_scores: &[],
        };
        self.run_stage(
            Stage::Merge {
                plan: options(plan)?,
                parts,
            },
            call,
            &progress(callback),
        )
    }

    /// What one repeat's split leaves, for a caller's own method.
    pub fn observed(
        &self,
        alphas: Option<String>,
        json: &str,
        plan: &str,
        part: u32,
    ) -> Outcome<Self> {
        let job = Evaluation {
            network: &self.0,
            options: &evaluation(json, alphas)?,
            own_scores: &[],
        };
        Ok(Self(job.observed(options(plan)?, part)?))
    }

    /// The pairs that a caller's own method must score in one repeat, as sources and targets in turn.
    #[wasm_bindgen(js_name = pairsToScore)]
    pub fn pairs_to_score(
        &self,
        alphas: Option<String>,
        json: &str,
        plan: &str,
        part: u32,
    ) -> Outcome<Vec<u32>> {
        let job = Evaluation {
            network: &self.0,
            options: &evaluation(json, alphas)?,
            own_scores: &[],
        };
        let pairs = job.pairs_to_score(options(plan)?, part)?;
        Ok(pairs.into_iter().flat_map(|(x, y)| [x, y]).collect())
    }
}

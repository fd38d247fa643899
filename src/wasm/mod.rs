//! The JavaScript boundary. Options arrive as JSON, which lets serde reject unknown keys; results
//! leave as plain objects. Each binding is one call and a repackaging.

use crate::{EvaluateOptions, Inspection, Name, Network, Progress, Report, Result, options};
use js_sys::Function;
use serde::Serialize;
use wasm_bindgen::prelude::*;

type Outcome<T = JsValue> = std::result::Result<T, JsValue>;

#[wasm_bindgen(typescript_custom_section)]
const SHARED_TYPES: &str = r#"
import type { Method } from "./methods.js";
import type { Column, Name, Pair, Seed } from "../types.js";
"#;

#[wasm_bindgen(start)]
fn start() {
    console_error_panic_hook::set_once();
}

fn plain(value: &impl Serialize) -> Outcome {
    Ok(value.serialize(&serde_wasm_bindgen::Serializer::json_compatible())?)
}

impl From<crate::Error> for JsValue {
    fn from(error: crate::Error) -> Self {
        plain(&error).unwrap_or_else(|failure| failure)
    }
}

/// The callback returns false to stop the job.
fn progress(callback: Option<Function>) -> Progress {
    let Some(callback) = callback else {
        return Progress::default();
    };
    Progress::new(move |done, total| -> Result<()> {
        match callback.call2(&JsValue::NULL, &done.into(), &total.into()) {
            Ok(go_on) if go_on.is_truthy() => Ok(()),
            _ => fail!(Cancelled, "The progress callback stopped the job."),
        }
    })
}

#[wasm_bindgen(js_name = listMethods)]
pub fn list_methods() -> Outcome {
    plain(&crate::list_methods())
}

#[wasm_bindgen]
pub fn inspect(bytes: &[u8], json: &str) -> Outcome {
    plain(&Inspection::of(bytes, &options(json)?))
}

#[wasm_bindgen(js_name = inspectText)]
pub fn inspect_text(text: &str, json: &str) -> Outcome {
    plain(&Inspection::of_text(text, &options(json)?))
}

#[wasm_bindgen(js_name = mergeReports)]
pub fn merge_reports(reports: &str) -> Outcome {
    plain(&Report::merge(&options::<Vec<Report>>(reports)?))
}

/// `[seed, repeats]` of an evaluation, for sharing its repeats among workers.
#[wasm_bindgen(js_name = planRepeats)]
pub fn plan_repeats(json: &str) -> Outcome {
    let evaluation: EvaluateOptions = options(json)?;
    plain(&(
        evaluation.seed.unwrap_or_default().draw()?,
        evaluation.repeats()?,
    ))
}

#[wasm_bindgen]
pub struct Handle(Network);

#[wasm_bindgen]
impl Handle {
    pub fn read(bytes: &[u8], json: &str) -> Outcome<Self> {
        Ok(Self(Network::read(bytes, &options(json)?)?))
    }

    #[wasm_bindgen(js_name = readText)]
    pub fn read_text(text: &str, json: &str) -> Outcome<Self> {
        Ok(Self(Network::read_text(text, &options(json)?)?))
    }

    #[wasm_bindgen(js_name = fromLinks)]
    pub fn from_links(links: &str, json: &str) -> Outcome<Self> {
        Ok(Self(Network::from_links(links, &options(json)?)?))
    }

    pub fn summary(&self) -> Outcome {
        plain(&self.0.summary())
    }

    pub fn nodes(&self) -> Outcome {
        plain(&self.0.nodes())
    }

    pub fn statistics(&self, json: &str, callback: Option<Function>) -> Outcome {
        plain(&self.0.statistics(&options(json)?, &progress(callback))?)
    }

    pub fn activity(&self, json: &str) -> Outcome {
        plain(&self.0.activity(&options(json)?)?)
    }

    pub fn predict(&self, json: &str, callback: Option<Function>) -> Outcome {
        plain(&self.0.predict(&options(json)?, &progress(callback))?)
    }

    #[wasm_bindgen(js_name = predictEach)]
    pub fn predict_each(&self, json: &str, callback: Option<Function>) -> Outcome {
        plain(&self.0.predict_each(&options(json)?, &progress(callback))?)
    }

    pub fn score(&self, pairs: &str, json: &str, callback: Option<Function>) -> Outcome<Vec<f64>> {
        Ok(self.0.score(
            &options::<Vec<(Name, Name)>>(pairs)?,
            &options(json)?,
            &progress(callback),
        )?)
    }

    pub fn explain(
        &self,
        source: &str,
        target: &str,
        json: &str,
        callback: Option<Function>,
    ) -> Outcome {
        plain(
            &self
                .0
                .explain(source, target, &options(json)?, &progress(callback))?,
        )
    }

    pub fn spurious(&self, json: &str, callback: Option<Function>) -> Outcome {
        plain(&self.0.spurious(&options(json)?, &progress(callback))?)
    }

    pub fn split(&self, json: &str) -> Outcome {
        plain(&self.0.split(&options(json)?)?)
    }

    pub fn subgraph(&self, json: &str) -> Outcome {
        plain(&self.0.subgraph(&options(json)?)?)
    }

    #[wasm_bindgen(js_name = toGexf)]
    pub fn to_gexf(&self, json: &str) -> Outcome<String> {
        Ok(self.0.to_gexf(&options(json)?)?)
    }

    pub fn fit(&self, json: &str, callback: Option<Function>) -> Outcome {
        plain(&self.0.fit(&options(json)?, &progress(callback))?)
    }

    #[wasm_bindgen(js_name = featureTable)]
    pub fn feature_table(
        &self,
        pairs: Option<String>,
        json: &str,
        callback: Option<Function>,
    ) -> Outcome {
        let pairs = pairs
            .map(|pairs| options::<Vec<(Name, Name)>>(&pairs))
            .transpose()?;
        plain(
            &self
                .0
                .feature_table(pairs.as_deref(), &options(json)?, &progress(callback))?,
        )
    }

    #[wasm_bindgen(js_name = enclosingSubgraph)]
    pub fn enclosing_subgraph(&self, source: &str, target: &str, json: &str) -> Outcome {
        plain(&self.0.enclosing_subgraph(source, target, &options(json)?)?)
    }

    /// All repeats or just one; with `alphas`, each method at each α.
    pub fn evaluate(
        &self,
        json: &str,
        alphas: Option<String>,
        repeat: Option<u32>,
        callback: Option<Function>,
    ) -> Outcome {
        let mut evaluation: EvaluateOptions = options(json)?;
        if let Some(alphas) = alphas {
            evaluation = evaluation.across_alphas(&options::<Vec<f64>>(&alphas)?)?;
        }
        plain(&match repeat {
            Some(repeat) => self
                .0
                .evaluate_repeat(&evaluation, repeat, &progress(callback))?,
            None => self.0.evaluate(&evaluation, &progress(callback))?,
        })
    }
}

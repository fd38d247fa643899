//! The JavaScript boundary. Options arrive as JSON, which lets serde reject unknown keys; results
//! leave as plain objects. Each binding is one call and a repackaging.

mod jobs;
mod models;

use crate::{
    EvaluateOptions, Input, Inspection, Name, Network, Note, PredictNextOptions, Progress, Result,
    Side, SimilarOptions, Time, options,
};
use js_sys::Function;
use serde::Serialize;
use wasm_bindgen::prelude::*;

type Outcome<T = JsValue> = std::result::Result<T, JsValue>;

#[wasm_bindgen(typescript_custom_section)]
const SHARED_TYPES: &str = r#"
import type { Method, MethodId } from "./methods.js";
import type { Cell, Column, Link, Model, Name, Names, Pair, Seed } from "../types.js";
"#;

#[wasm_bindgen(start)]
fn start() {
    console_error_panic_hook::set_once();
}

fn plain(value: &impl Serialize) -> Outcome {
    Ok(value.serialize(&serde_wasm_bindgen::Serializer::json_compatible())?)
}

/// A list and its notes, which the JavaScript side joins.
fn listed(rows: &impl Serialize, notes: &[Note]) -> Outcome {
    Ok(js_sys::Array::of2(&plain(rows)?, &plain(&notes)?).into())
}

fn json(value: &impl Serialize) -> Outcome<String> {
    Ok(serde_json::to_string(value).map_err(JsError::from)?)
}

/// For results that are also written as JSON, so that one serialiser serves both. It also spells a
/// model's single-precision numbers with their few digits.
fn parsed(value: &impl Serialize) -> Outcome {
    js_sys::JSON::parse(&json(value)?)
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
pub fn list_methods(json: &str) -> Outcome {
    plain(&options::<crate::CatalogueOptions>(json)?.methods())
}

#[wasm_bindgen]
pub fn inspect(bytes: &[u8], json: &str) -> Outcome {
    plain(&Inspection::of(bytes, &options(json)?))
}

#[wasm_bindgen(js_name = inspectText)]
pub fn inspect_text(text: &str, json: &str) -> Outcome {
    plain(&Inspection::of_text(text, &options(json)?))
}

#[wasm_bindgen]
pub fn compare(contest: &str) -> Outcome {
    plain(&crate::compare(&options(contest)?))
}

/// With `alphas`, each method is taken at each α.
fn evaluation(json: &str, alphas: Option<String>) -> Result<EvaluateOptions> {
    let evaluation: EvaluateOptions = options(json)?;
    match alphas {
        Some(alphas) => evaluation.across_alphas(&options::<Vec<f64>>(&alphas)?),
        None => Ok(evaluation),
    }
}

#[wasm_bindgen]
pub struct Handle(Network);

#[wasm_bindgen]
impl Handle {
    fn open(input: Input, json: &str, callback: Option<Function>) -> Outcome<Self> {
        Ok(Self(Network::read_with_progress(
            input,
            &options(json)?,
            &progress(callback),
        )?))
    }

    pub fn read(bytes: &[u8], json: &str, callback: Option<Function>) -> Outcome<Self> {
        Self::open(Input::Bytes(bytes), json, callback)
    }

    #[wasm_bindgen(js_name = readText)]
    pub fn read_text(text: &str, json: &str, callback: Option<Function>) -> Outcome<Self> {
        Self::open(Input::Text(text), json, callback)
    }

    #[wasm_bindgen(js_name = fromLinks)]
    pub fn from_links(links: &str, json: &str, callback: Option<Function>) -> Outcome<Self> {
        Self::open(Input::Links(links), json, callback)
    }

    #[wasm_bindgen(js_name = fromPacked)]
    pub fn from_packed(
        shape: &str,
        cells: &[f64],
        json: &str,
        callback: Option<Function>,
    ) -> Outcome<Self> {
        let Ok(shape) = serde_json::from_str::<crate::Packed>(shape) else {
            return Err(error!(
                InvalidInput,
                "A name is not valid Unicode. Mend it with toWellFormed()."
            )
            .into());
        };
        Self::open(
            Input::Packed(&crate::Packed { cells, ..shape }),
            json,
            callback,
        )
    }

    pub fn summary(&self) -> Outcome {
        plain(&self.0.summary())
    }

    pub fn add(&mut self, links: &str, json: &str) -> Outcome {
        plain(&self.0.add(links, &options(json)?)?)
    }

    /// `columns` lists the name and width of each column in `vectors`, which follow one another.
    /// It comes with records, and not with a file.
    #[wasm_bindgen(js_name = addNodes)]
    pub fn add_nodes(
        &mut self,
        text: Option<String>,
        bytes: Option<Vec<u8>>,
        columns: Option<String>,
        mut vectors: &[f32],
        json: &str,
    ) -> Outcome {
        let is_records = columns.is_some();
        let columns: Vec<(String, usize)> = options(columns.as_deref().unwrap_or("[]"))?;
        let rows = vectors.len() / columns.iter().map(|column| column.1).sum::<usize>().max(1);
        let mut vector_columns = Vec::new();
        for (name, width) in columns {
            let values = vectors.split_off(..rows * width).unwrap_or_default();
            vector_columns.push(crate::VectorColumn {
                name,
                width,
                values,
            });
        }
        let input = match &text {
            Some(text) if is_records => Input::Records(text),
            Some(text) => Input::Text(text),
            None => Input::Bytes(bytes.as_deref().unwrap_or_default()),
        };
        plain(&self.0.add_nodes(input, &vector_columns, &options(json)?)?)
    }

    pub fn remove(&mut self, json: &str) -> Outcome {
        plain(&self.0.remove(&options(json)?)?)
    }

    pub fn save(&self) -> Outcome<Vec<u8>> {
        Ok(self.0.save()?)
    }

    pub fn similar(&self, node: &str, json: &str) -> Outcome {
        let options: SimilarOptions = options(json)?;
        let note = self
            .0
            .filter_note(options.among.as_deref(), self.0.side_of(node, &options));
        listed(&self.0.similar(node, &options)?, note.as_slice())
    }

    pub fn suggest(&self, items: &str, json: &str) -> Outcome {
        let items: Vec<Name> = options(items)?;
        let options: crate::SuggestOptions = options(json)?;
        let note = self.0.filter_note(options.among.as_deref(), Side::Target);
        listed(&self.0.suggest(&items, &options)?, note.as_slice())
    }

    #[wasm_bindgen(js_name = toSuggester)]
    pub fn to_suggester(&self, json: &str) -> Outcome {
        let (bytes, notes) = self.0.to_suggester(&options(json)?)?;
        Ok(js_sys::Array::of2(&js_sys::Uint8Array::from(&bytes[..]), &plain(&notes)?).into())
    }

    #[wasm_bindgen(js_name = evaluateSuggest)]
    pub fn evaluate_suggest(&self, json: &str, callback: Option<Function>) -> Outcome {
        plain(
            &self
                .0
                .evaluate_suggest(&options(json)?, &progress(callback))?,
        )
    }

    pub fn suitability(&self) -> Outcome {
        plain(&self.0.suitability())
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
        let options = self.options(json)?;
        listed(
            &self.0.predict(&options, &progress(callback))?,
            &self.0.list_notes(&options),
        )
    }

    #[wasm_bindgen(js_name = predictEach)]
    pub fn predict_each(&self, json: &str, callback: Option<Function>) -> Outcome {
        let options = self.options(json)?;
        listed(
            &self.0.predict_each(&options, &progress(callback))?,
            &self.0.list_notes(&options),
        )
    }

    pub fn score(&self, pairs: &str, json: &str, callback: Option<Function>) -> Outcome<Vec<f64>> {
        Ok(self.0.score(
            &options::<Vec<(Name, Name)>>(pairs)?,
            &self.options(json)?,
            &progress(callback),
        )?)
    }

    #[wasm_bindgen(js_name = predictNext)]
    pub fn predict_next(&self, json: &str, callback: Option<Function>) -> Outcome {
        let options: PredictNextOptions = self.options(json)?;
        let note = self.0.filter_note(options.among.as_deref(), Side::Target);
        listed(
            &self.0.predict_next(&options, &progress(callback))?,
            note.as_slice(),
        )
    }

    #[wasm_bindgen(js_name = scoreNext)]
    pub fn score_next(
        &self,
        events: &str,
        json: &str,
        callback: Option<Function>,
    ) -> Outcome<Vec<f64>> {
        let events: Vec<(Name, Name, Time)> = options(events)?;
        Ok(self
            .0
            .score_next(&events, &self.options(json)?, &progress(callback))?)
    }

    #[wasm_bindgen(js_name = evaluateNext)]
    pub fn evaluate_next(&self, json: &str, callback: Option<Function>) -> Outcome {
        parsed(&self.0.evaluate_next(&options(json)?, &progress(callback))?)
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
                .explain(source, target, &self.options(json)?, &progress(callback))?,
        )
    }

    pub fn spurious(&self, json: &str, callback: Option<Function>) -> Outcome {
        plain(&self.0.spurious(&self.options(json)?, &progress(callback))?)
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
        parsed(&self.0.fit(&self.options(json)?, &progress(callback))?)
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
                .feature_table(pairs.as_deref(), &self.options(json)?, &progress(callback))?,
        )
    }

    #[wasm_bindgen(js_name = enclosingSubgraph)]
    pub fn enclosing_subgraph(&self, source: &str, target: &str, json: &str) -> Outcome {
        plain(&self.0.enclosing_subgraph(source, target, &options(json)?)?)
    }

    pub fn evaluate(
        &self,
        alphas: Option<String>,
        json: &str,
        callback: Option<Function>,
    ) -> Outcome {
        parsed(
            &self
                .0
                .evaluate(&evaluation(json, alphas)?, &progress(callback))?,
        )
    }

    pub fn events(&self) -> Outcome {
        plain(&self.0.events()?)
    }
}

//! What a caller can say about a file.

use crate::network::{DateOrder, TimeUnit};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// A column, by header or by position from 0.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(try_from = "Value")]
pub enum Column {
    Position(usize),
    Header(String),
}

impl TryFrom<Value> for Column {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        match (
            value.as_u64().and_then(|position| position.try_into().ok()),
            value,
        ) {
            (Some(position), _) => Ok(Self::Position(position)),
            (_, Value::String(header)) => Ok(Self::Header(header)),
            _ => Err("expected a header or a position from 0"),
        }
    }
}

/// Which column holds what, each by header or by position from 0. Roles left unnamed are unused.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Columns {
    pub source: Column,
    pub target: Column,
    #[serde(default)]
    pub time: Option<Column>,
    #[serde(default)]
    pub weight: Option<Column>,
    /// The type of each link, such as a relation or an action.
    #[serde(default, rename = "type")]
    pub link_type: Option<Column>,
}

/// What separates the cells of a row. `" "` is any run of spaces and tabs.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub enum Delimiter {
    #[serde(rename = "\t")]
    Tab,
    #[serde(rename = ";")]
    Semicolon,
    #[serde(rename = "|")]
    Bar,
    #[serde(rename = ",")]
    Comma,
    #[serde(rename = " ")]
    Blanks,
    #[serde(rename = "::")]
    Colons,
}

/// The decimal mark of times and weights.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub enum Decimal {
    #[serde(rename = ".")]
    Point,
    #[serde(rename = ",")]
    Comma,
}

/// What a table's rows and columns stand for.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub enum Layout {
    /// Each row is a link.
    Links,
    /// Each entry that is not 0 links its row to its column.
    Matrix,
    /// Each row is a node followed by its neighbours.
    Adjacency,
    /// Each column is a link.
    Transposed,
    /// Each row lists the items of one basket.
    Baskets,
}

/// What a row of weight 0 is.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub enum Zeros {
    /// A link.
    Keep,
    /// No link.
    Drop,
}

/// The type of link that calls answer for by default.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(try_from = "Value")]
pub enum Goal {
    None,
    Named(String),
}

impl TryFrom<Value> for Goal {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        match value {
            Value::Bool(false) => Ok(Self::None),
            Value::String(name) => Ok(Self::Named(name)),
            Value::Number(name) => Ok(Self::Named(name.to_string())),
            _ => Err("expected the name of a type, or false"),
        }
    }
}

/// Which weights mean that a pair is liked.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "Value")]
pub enum Liked {
    /// The weights are not ratings.
    No,
    AboveTheMiddle,
    AtLeast(f64),
}

impl TryFrom<Value> for Liked {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        let has_one_field = value.as_object().is_some_and(|fields| fields.len() == 1);
        match (&value, value["atLeast"].as_f64()) {
            (Value::Bool(false), _) => Ok(Self::No),
            (Value::Bool(true), _) => Ok(Self::AboveTheMiddle),
            (_, Some(rating)) if has_one_field => Ok(Self::AtLeast(rating)),
            _ => Err("expected true, false or { atLeast } with a number"),
        }
    }
}

/// Options of `readNetwork`, `fromLinks` and `inspect`. Whatever is left out is worked out.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct ReadOptions {
    pub columns: Option<Columns>,
    /// Whether pairs are ordered. Default: only in a file of triples.
    pub directed: Option<bool>,
    /// Whether the source and target columns are separate name spaces.
    pub bipartite: Option<bool>,
    /// Set to false to merge all types of link, and to keep ratings as plain weights.
    pub types: Option<bool>,
    /// The type that calls answer for by default, or false for none. Default: `"liked"` for ratings, and
    /// the purchase among actions.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "string | false"))]
    pub goal: Option<Goal>,
    /// Whether the weights are ratings, or from which rating a pair is liked.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "boolean | { atLeast: number }"))]
    pub liked: Option<Liked>,
    /// Rows of negative weight are returns, and the others are purchases.
    pub returns: bool,
    /// Keep only the rows that have, in each of these columns, the value, one of the values, or a
    /// number or date within the bounds.
    #[serde(rename = "where")]
    #[cfg_attr(
        target_arch = "wasm32",
        tsify(
            type = "Record<string, Cell | readonly Cell[] | { atLeast?: Cell; atMost?: Cell; above?: Cell; below?: Cell }>"
        )
    )]
    pub only_where: Map<String, Value>,
    /// Columns whose cells hold several names, and what separates those.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "Record<string, string>"))]
    pub lists: Option<Map<String, Value>>,
    /// Link the targets of one source to each other, as the authors of a paper, and leave out the sources.
    pub members: bool,
    /// Cells that mean "no value". A row with one as a node or a time is left out.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "readonly string[]"))]
    pub missing: Option<Vec<String>>,
    /// Node attributes in a graph file or object to learn from. `inspect` lists them.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "readonly string[]"))]
    pub attributes: Vec<String>,
    pub zeros: Option<Zeros>,
    pub layout: Option<Layout>,
    /// A workbook's sheet, by name or position from 0.
    pub sheet: Option<Column>,
    /// The path of the file to read from a zip.
    pub file: Option<String>,
    /// A WHATWG label such as `"windows-1252"`. Default: UTF-8, or what a byte-order mark says.
    pub encoding: Option<String>,
    /// What numeric times count.
    pub time_unit: Option<TimeUnit>,
    pub date_order: Option<DateOrder>,
    /// Whether numeric times are a spreadsheet's serial dates, in which 45292 is 1 January 2024.
    pub serial_dates: Option<bool>,
    pub decimal: Option<Decimal>,
    pub delimiter: Option<Delimiter>,
    /// Whether the table starts with a header.
    pub header: Option<bool>,
    /// Whether every line that starts with `#` or `%` is a comment (true), or none is (false).
    pub comments: Option<bool>,
    /// Skip and count rows that cannot be read, where otherwise the first is an error.
    pub skip_bad_rows: bool,
}

impl ReadOptions {
    /// Whether the caller asked for direction.
    pub(crate) fn is_directed(&self) -> bool {
        self.directed == Some(true)
    }
}

//! The `where` option: which rows to keep, by a column's value or by bounds on it.

use super::cells::times::TimeReader;
use super::cells::{self, dates, numbers};
use super::options::{Column, Decimal, ReadOptions};
use super::spelling::cell;
use super::table::Table;
use crate::error::{Error, Result, quoted};
use crate::network::DateOrder;
use serde_json::Value;

/// How the cells that are compared spell their numbers and dates.
#[derive(Clone, Copy)]
struct Spellings {
    decimal: Option<Decimal>,
    date_order: Option<DateOrder>,
}

struct Bound {
    holds: fn(&f64, &f64) -> bool,
    /// A date counts as its seconds since 1970.
    limit: f64,
    is_date: bool,
}

enum Condition {
    OneOf(Vec<String>),
    Within(Bound),
}

/// One condition on one column.
struct Filter {
    column: usize,
    condition: Condition,
}

/// All that a row must meet.
pub(super) struct Filters {
    filters: Vec<Filter>,
    spellings: Spellings,
}

fn misshapen() -> Error {
    error!(
        InvalidOption,
        "Option where gives each column a value, a list of values, or bounds, as in {{ label: 1, rating: {{ atLeast: 4 }} }}. The bounds are atLeast, atMost, above and below, each with a number or an ISO date."
    )
}

fn text(value: &Value) -> Result<String> {
    match value {
        Value::String(text) => Ok(text.clone()),
        Value::Number(_) | Value::Bool(_) => Ok(value.to_string()),
        _ => Err(misshapen()),
    }
}

impl Bound {
    fn new(name: &str, value: &Value) -> Result<Self> {
        let holds = match name {
            "atLeast" => f64::ge,
            "atMost" => f64::le,
            "above" => f64::gt,
            "below" => f64::lt,
            _ => return Err(misshapen()),
        };
        let text = text(value)?;
        let number = numbers::parse(&text, Decimal::Point);
        let date = || Some(TimeReader::Dates(None).read(&text).ok()?.nearest);
        Ok(Self {
            holds,
            limit: number.or_else(date).ok_or_else(misshapen)?,
            is_date: number.is_none(),
        })
    }

    fn admits(&self, cell: &str, spellings: Spellings) -> Result<bool> {
        if cells::is_missing(cell) {
            return Ok(false);
        }
        let value = match spellings.decimal {
            _ if self.is_date => match TimeReader::Dates(spellings.date_order).read(cell) {
                Ok(time) => Some(time.nearest),
                Err(failure) if dates::parse(cell).is_some() => return Err(failure),
                Err(_) => None,
            },
            Some(decimal) => numbers::parse(cell, decimal),
            None => numbers::either(cell),
        };
        let Some(value) = value else {
            let kind = if self.is_date { "date" } else { "number" };
            fail!(
                InvalidInput,
                "Option where compares {} with a {kind}, which it is not.",
                quoted(cell)
            );
        };
        Ok((self.holds)(&value, &self.limit))
    }
}

impl Filters {
    /// `decimal` and `times` are what the weights and the times have shown of the table's spelling.
    pub fn new(
        table: &Table,
        options: &ReadOptions,
        decimal: Decimal,
        times: Option<TimeReader>,
    ) -> Result<Self> {
        let mut filters = Vec::new();
        for (name, wanted) in &options.only_where {
            let column = table.find(&Column::Header(name.clone()), "where")?;
            let mut add = |condition: Condition| filters.push(Filter { column, condition });
            match wanted {
                Value::Object(bounds) if !bounds.is_empty() => {
                    for (name, limit) in bounds {
                        add(Condition::Within(Bound::new(name, limit)?));
                    }
                }
                Value::Array(values) => add(Condition::OneOf(
                    values.iter().map(text).collect::<Result<_>>()?,
                )),
                value => add(Condition::OneOf(vec![text(value)?])),
            }
        }
        let spellings = Spellings {
            decimal: options
                .decimal
                .or((decimal == Decimal::Comma).then_some(decimal)),
            date_order: match times {
                Some(TimeReader::Dates(order)) => order,
                _ => options.date_order,
            },
        };
        Ok(Self { filters, spellings })
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.filters.is_empty()
    }

    pub fn keep(&self, cells: &[&str]) -> Result<bool> {
        for Filter { column, condition } in &self.filters {
            let own = cell(cells, *column);
            let is_met = match condition {
                Condition::OneOf(values) => values.iter().any(|value| cells::same(value, own)),
                Condition::Within(bound) => bound.admits(own, self.spellings)?,
            };
            if !is_met {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

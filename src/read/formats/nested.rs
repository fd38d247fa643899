//! Records inside records, such as an order with its lines. Each inner record makes a row, and its
//! columns go by path, as in `lines.product`.

use super::records::{Record, is_list, is_object, parse};
use crate::error::Result;
use crate::read::meaning::words::{Heading, Headings, Subject};
use indexmap::IndexMap;
use serde_json::value::RawValue;

/// Records deeper than this stay closed.
const DEEPEST: usize = 4;

pub(super) fn holds_records(value: &RawValue) -> bool {
    is_list(value) && value.get()[1..].trim_start().starts_with('{')
}

/// How to flatten the records of one file.
pub(super) struct Flattening {
    /// The path of the list whose records make the rows, followed by a dot. Empty if there is none.
    list: String,
}

/// By path: whether a list's records name nodes, and how many it has had.
type Lists = IndexMap<String, (bool, usize), foldhash::fast::FixedState>;

/// Whether the plain fields of a record are a whole link already.
fn is_link(record: &Record) -> bool {
    let names: Vec<&String> = record
        .iter()
        .filter(|(_, value)| !is_object(value) && !holds_records(value))
        .map(|(name, _)| name)
        .collect();
    let headings = Headings::new(&names);
    let has = |test: fn(Subject) -> bool| {
        headings
            .columns()
            .any(|column| test(headings.of(column).subject()))
    };
    headings
        .role_pairs()
        .chain(headings.numbered_pairs())
        .next()
        .is_some()
        || has(|subject| subject == Subject::PEOPLE) && has(Subject::is_chosen_by_people)
}

fn find_lists(record: &Record, prefix: &str, depth: usize, lists: &mut Lists) {
    for (name, &value) in record.iter().filter(|_| depth < DEEPEST) {
        let path = format!("{prefix}{name}.");
        if is_object(value) {
            find_lists(
                &parse(value.get()).unwrap_or_default(),
                &path,
                depth + 1,
                lists,
            );
        } else if holds_records(value) {
            for inner in parse::<Vec<Record>>(value.get()).unwrap_or_default() {
                let is_of_nodes = |field: &String| {
                    matches!(
                        Heading::new(&format!("{name}.{field}")).subject(),
                        Subject::Kind(_)
                    )
                };
                let (names_nodes, count) = lists.entry(path.clone()).or_default();
                *names_nodes |= *count == 0 && inner.keys().any(is_of_nodes);
                *count += 1;
                find_lists(&inner, &path, depth + 1, lists);
            }
        }
    }
}

impl Flattening {
    /// `None` if the first records of a file need none.
    pub fn of(records: &[Record]) -> Option<Self> {
        let is_nested = |record: &Record| {
            record
                .values()
                .any(|value| is_object(value) || holds_records(value))
        };
        if !records.iter().any(is_nested) || is_link(&records[0]) {
            return None;
        }
        let mut lists = Lists::default();
        for record in records {
            find_lists(record, "", 0, &mut lists);
        }
        // Opening two lists of one record, such as lines and payments, would pair up what has no link.
        let best = lists.into_iter().max_by_key(|(_, standing)| *standing);
        Some(Self {
            list: best.map(|(path, _)| path).unwrap_or_default(),
        })
    }

    /// Calls `visit` with each row of a record. One whose list is empty has none.
    pub fn each_row<'a>(
        &self,
        record: Record<'a>,
        visit: &mut dyn FnMut(&Record<'a>) -> Result<()>,
    ) -> Result<()> {
        self.open(record, "", &mut Record::default(), visit)
    }

    /// Adds a record's fields to `row` and goes on into its list. Afterwards `row` is as it was.
    fn open<'a>(
        &self,
        record: Record<'a>,
        prefix: &str,
        row: &mut Record<'a>,
        visit: &mut dyn FnMut(&Record<'a>) -> Result<()>,
    ) -> Result<()> {
        let outer_fields = row.len();
        let mut list = None;
        self.add_fields(record, prefix, 0, row, &mut list)?;
        match list {
            Some((path, value)) => {
                for inner in parse::<Vec<Record>>(value.get())? {
                    self.open(inner, &path, row, visit)?;
                }
            }
            None => visit(row)?,
        }
        row.truncate(outer_fields);
        Ok(())
    }

    fn add_fields<'a>(
        &self,
        record: Record<'a>,
        prefix: &str,
        depth: usize,
        row: &mut Record<'a>,
        list: &mut Option<(String, &'a RawValue)>,
    ) -> Result<()> {
        for (name, value) in record {
            let path = format!("{prefix}{name}");
            if is_object(value) && depth < DEEPEST {
                self.add_fields(parse(value.get())?, &(path + "."), depth + 1, row, list)?;
            } else if is_list(value)
                && self
                    .list
                    .strip_prefix(&path)
                    .is_some_and(|rest| rest.starts_with('.'))
            {
                *list = Some((path + ".", value));
            } else if !holds_records(value) {
                row.entry(path).or_insert(value);
            }
        }
        Ok(())
    }
}

//! The roles that reading gave to named columns, and how they carry over to rows that are added later.

use super::profile::Study;
use super::roles::Roles;
use super::words::{Heading, Headings, side_name};
use crate::error::{Result, quoted};
use crate::network::{ColumnRoles, Shape};
use crate::read::options::{Column, Columns, ReadOptions};
use crate::read::table::Table;
use serde_json::json;

/// What a network remembers of a table. Tuples in their usual order need nothing remembered.
pub(super) fn of(study: &Study, roles: Roles, options: &ReadOptions) -> Option<ColumnRoles> {
    let table = study.table;
    if table.header.is_none() || table.declared.is_tuples && options.columns.is_none() {
        return None;
    }
    let used = roles.columns();
    let is_unused = |&column: &usize| {
        let has_values = study
            .profiles
            .get(column)
            .is_none_or(|own| own.distinct() > 0);
        has_values && !used.contains(&Some(column))
    };
    let name = |column: usize| table.key(column);
    Some(ColumnRoles {
        source: name(roles.source),
        target: name(roles.target),
        time: roles.time.map(name),
        weight: roles.weight.map(name),
        link_type: roles.link_type.map(name),
        unused: study
            .headings
            .columns()
            .filter(is_unused)
            .map(name)
            .collect(),
        tuple_width: table.declared.is_tuples.then_some(table.width),
    })
}

fn as_option(roles: Roles) -> Columns {
    Columns {
        source: Column::Position(roles.source),
        target: Column::Position(roles.target),
        time: roles.time.map(Column::Position),
        weight: roles.weight.map(Column::Position),
        link_type: roles.link_type.map(Column::Position),
    }
}

/// The columns of added rows, beside what the network remembers.
struct Added<'a> {
    table: &'a Table<'a>,
    shape: &'a Shape,
    known: &'a ColumnRoles,
}

impl Added<'_> {
    fn named(&self, name: &str) -> Option<usize> {
        (0..self.table.width).find(|&column| self.table.key(column).eq_ignore_ascii_case(name))
    }

    /// The column that is called as an end was, or as its side is.
    fn end(&self, end: usize) -> Option<usize> {
        let by_side = || {
            let side = &self.shape.sides.as_ref()?[end];
            (0..self.table.width).find(|&column| {
                side_name(self.table.heading(column))
                    .is_some_and(|own| own.eq_ignore_ascii_case(side))
            })
        };
        self.named([&self.known.source, &self.known.target][end])
            .or_else(by_side)
    }

    fn was_unused(&self, column: usize) -> bool {
        let own = self.table.key(column);
        self.known
            .unused
            .iter()
            .any(|name| name.eq_ignore_ascii_case(&own))
    }

    /// The time, the weight and the type beside two ends: as they were called, or else by their usual names.
    fn around(&self, source: usize, target: usize) -> Roles {
        let [time, weight, link_type] =
            [&self.known.time, &self.known.weight, &self.known.link_type]
                .map(|name| self.named(name.as_ref()?));
        let taken = [Some(source), Some(target), time, weight, link_type];
        let usual = |rank: fn(&Heading) -> Option<usize>| {
            let is_open =
                |&column: &usize| !taken.contains(&Some(column)) && !self.was_unused(column);
            let ranked =
                |column: usize| Some((rank(&Heading::new(self.table.heading(column)))?, column));
            Some(
                (0..self.table.width)
                    .filter(is_open)
                    .filter_map(ranked)
                    .min()?
                    .1,
            )
        };
        Roles {
            source,
            target,
            time: time.or_else(|| usual(Heading::time_rank)),
            weight: weight.or_else(|| usual(Heading::weight_rank)),
            link_type: link_type.or_else(|| {
                usual(|heading| heading.type_rank().filter(|_| heading.is_surely_a_type()))
            }),
        }
    }

    /// Mends a guess by the names that are known, or asks where a wrong one would mix up the sides.
    fn corrected(&self, mut roles: Roles) -> Result<Roles> {
        roles.time = roles.time.filter(|&column| !self.was_unused(column));
        roles.weight = roles.weight.filter(|&column| !self.was_unused(column));
        let turned = Roles {
            source: roles.target,
            target: roles.source,
            ..roles
        };
        if self.end(0) == Some(roles.target) || self.end(1) == Some(roles.source) {
            return Ok(turned);
        }
        let is_known = self.end(0) == Some(roles.source) || self.end(1) == Some(roles.target);
        let headers = [roles.source, roles.target].map(|column| self.table.heading(column));
        let names_roles = Headings::new(&headers).role_pairs().next().is_some();
        let Some([source, target]) = self
            .shape
            .sides
            .as_ref()
            .filter(|_| !is_known && !names_roles)
        else {
            return Ok(roles);
        };
        let (source, target) = (quoted(source), quoted(target));
        let mut question = error!(
            AmbiguousInput,
            "The network links {source} to {target}, and the added links have other fields. Choose which is which, or set columns."
        );
        for roles in [roles, turned] {
            let label = format!(
                "{} is the side {source}",
                self.table.column_name(roles.source)
            );
            question = question.choice(label, json!({ "columns": roles }));
        }
        Err(question)
    }
}

/// The `columns` option for rows that are added to a network. `None` leaves tuples in their usual
/// order. `guess` gives the roles that the rows would have by themselves.
pub fn columns(
    table: &Table,
    shape: &Shape,
    guess: &dyn Fn() -> Result<Roles>,
) -> Result<Option<Columns>> {
    let nothing = ColumnRoles::default();
    let mut known = shape.columns.as_ref().unwrap_or(&nothing);
    if table.declared.is_tuples && known.tuple_width != Some(table.width) {
        return Ok(None);
    }
    if !table.declared.is_tuples && known.tuple_width.is_some() {
        known = &nothing;
    }
    let added = Added {
        table,
        shape,
        known,
    };
    let by_names = added
        .end(0)
        .zip(added.end(1))
        .filter(|(source, target)| source != target);
    let roles = match by_names {
        // Without remembered names, only the guess knows a time or a weight by its values.
        Some((source, target)) if !known.source.is_empty() => added.around(source, target),
        _ => added.corrected(guess()?)?,
    };
    Ok(Some(as_option(roles)))
}

//! Decides whether a table links two kinds of node. That takes all of its rows.

use super::roles::Roles;
use super::words::{Heading, Subject, side_name};
use crate::error::{Error, Result, quoted};
use crate::network::{Census, Note};
use crate::read::options::ReadOptions;
use crate::read::table::Table;
use serde_json::json;

/// If links were turned at random, a node with k links would be at one end of all of them with
/// chance 2^(1 − k). Columns that share no name are two sides if that comes to 2 to minus this.
const BITS_AGAINST_CHANCE: usize = 10;
/// A star or a set of stars says nothing, so each side needs this many links beyond one a node.
const FEWEST_SPARE_LINKS: usize = 2;
/// Two kinds of node may share this much of their names by accident.
const ACCIDENTAL_NAMESAKES: f64 = 0.2;
/// Two ranges of ids differ, or differ greatly, if one is this many times the other.
const DIFFERENT_RANGES: f64 = 1.25;
const VERY_DIFFERENT_RANGES: f64 = 1.5;
const FEWEST_TELLING_ROWS: usize = 50;
/// A count is as chance would have it if it is below this many times the expected, plus this.
const CHANCE_FACTOR: f64 = 3.0;
/// With fewer self-loops than this expected, having none says nothing.
const TELLING_LOOPS: f64 = 4.0;

/// What the two headers say.
enum Headers {
    DifferentKinds,
    /// Such as `foo_id` and `bar_id`.
    DifferentWords,
    Silent,
}

fn headers(table: &Table, roles: Roles) -> Headers {
    let source = Heading::new(table.heading(roles.source));
    let target = Heading::new(table.heading(roles.target));
    let names_a_role =
        super::words::Headings::new(&[table.heading(roles.source), table.heading(roles.target)])
            .role_pairs()
            .next()
            .is_some();
    match (source.subject(), target.subject()) {
        _ if names_a_role => Headers::Silent,
        (Subject::Kind(a), Subject::Kind(b)) if a != b => Headers::DifferentKinds,
        (Subject::Unknown, Subject::Kind(_) | Subject::Unknown)
        | (Subject::Kind(_), Subject::Unknown)
            if source.is_identifier()
                && target.is_identifier()
                && source.stem() != target.stem() =>
        {
            Headers::DifferentWords
        }
        _ => Headers::Silent,
    }
}

fn is_apart_beyond_chance(census: &Census) -> bool {
    let links = census.distinct_links();
    let spare = [links - census.sources, links - census.targets];
    spare[0].min(spare[1]) >= FEWEST_SPARE_LINKS && spare[0] + spare[1] >= BITS_AGAINST_CHANCE
}

/// Whether every weight is a whole or half step on a short scale, and they are not all the same.
fn are_ratings(weights: &[f64]) -> bool {
    let is_grade = |weight: &f64| (0.0..=10.0).contains(weight) && (2.0 * weight).fract() == 0.0;
    weights.iter().all(is_grade) && weights.iter().any(|&weight| weight > 2.0)
}

/// The largest id at each end, if all ids are whole numbers.
fn largest_ids(census: &Census) -> Option<[f64; 2]> {
    let mut largest = [0.0f64; 2];
    let mut ids = Vec::new();
    for node in census.uses() {
        let id = node.name.parse::<u64>().ok()? as f64;
        for (largest, rows) in largest.iter_mut().zip([node.as_source, node.as_target]) {
            *largest = largest.max(if rows > 0 { id } else { 0.0 });
        }
        ids.push(id);
    }
    // A list that always has the smaller id first, or last, was made from one set of nodes.
    let rising = census
        .ends()
        .iter()
        .filter(|ends| ids[ends.0 as usize] < ids[ends.1 as usize])
        .count();
    (rising > 0 && rising + census.loops < census.rows || census.loops > 0).then_some(largest)
}

/// Whether two numberings that merely overlap explain the rows: equal ids meet, and links are
/// returned, no more and no less than by chance.
fn looks_like_ratings(census: &Census) -> bool {
    let Some([source_ids, target_ids]) = largest_ids(census) else {
        return false;
    };
    let ratio = |a: f64, b: f64| a.max(b) / a.min(b).max(1.0);
    let range_ratio = ratio(source_ids, target_ids);
    let is_suggestive = if are_ratings(census.weights()) {
        range_ratio >= DIFFERENT_RANGES
            || census.loops > 0
                && ratio(census.sources as f64, census.targets as f64) >= DIFFERENT_RANGES
    } else {
        range_ratio.min(ratio(census.sources as f64, census.targets as f64))
            >= VERY_DIFFERENT_RANGES
            && census.rows >= FEWEST_TELLING_ROWS
    };
    if !is_suggestive || census.rows < census.sources.max(census.targets) + FEWEST_SPARE_LINKS {
        return false;
    }
    let meetings: f64 = census
        .uses()
        .map(|node| f64::from(node.as_source) * f64::from(node.as_target))
        .sum();
    let chance_loops = meetings / census.rows as f64;
    let is_by_chance =
        |count: usize, expected: f64| count as f64 <= CHANCE_FACTOR * (expected + 1.0);
    (census.loops > 0 || chance_loops < TELLING_LOOPS)
        && is_by_chance(census.loops, chance_loops)
        && is_by_chance(census.returned_links(), chance_loops * chance_loops)
}

fn question(table: &Table, roles: Roles, census: &Census) -> Error {
    let shared = census
        .uses()
        .find(|node| node.as_source > 0 && node.as_target > 0);
    let name = quoted(shared.map_or("", |node| node.name));
    let (source, target) = (
        table.column_name(roles.source),
        table.column_name(roles.target),
    );
    error!(AmbiguousInput, "{name} is in both {source} and {target}, but the two may be different kinds of thing, as users and films are. Choose a reading, or set bipartite.")
        .choice(format!("Two kinds of node: {name} in {source} is not {name} in {target}"), json!({ "bipartite": true }))
        .choice(format!("One kind of node: {name} is the same in both columns"), json!({ "bipartite": false }))
}

/// The names of the two sides, if the network has them.
pub fn decide(
    table: &Table,
    roles: Roles,
    census: &Census,
    options: &ReadOptions,
    notes: &mut Vec<Note>,
) -> Result<Option<[String; 2]>> {
    let by_header = |column: usize, otherwise: &str| {
        side_name(table.heading(column)).unwrap_or_else(|| otherwise.into())
    };
    let names = table.declared.side_names.clone().unwrap_or_else(|| {
        [
            by_header(roles.source, "source"),
            by_header(roles.target, "target"),
        ]
    });
    if options.members {
        return Ok(None);
    }
    if let Some(asked) = options.bipartite {
        return Ok(asked.then_some(names));
    }
    let headers = headers(table, roles);
    if options.is_directed() {
        if table.declared.two_sided == Some(true) || matches!(headers, Headers::DifferentKinds) {
            notes.push(Note::new("sides-ignored", "The file seems to link two kinds of node, which directed reads as one. To keep them apart, leave out directed."));
        }
        return Ok(None);
    }
    let shared = census.sources + census.targets - census.nodes;
    let are_numbers = || census.uses().all(|node| node.name.parse::<f64>().is_ok());
    let are_namesakes =
        || shared as f64 <= ACCIDENTAL_NAMESAKES * census.sources.min(census.targets) as f64;
    let reason = match (table.declared.two_sided, headers) {
        (Some(false), _) => return Ok(None),
        (Some(true), _) => "the file says so",
        (_, Headers::DifferentKinds) if are_namesakes() || are_numbers() => {
            "its headers name two kinds of thing"
        }
        _ if shared == 0 && is_apart_beyond_chance(census) => "its two columns share no name",
        _ if shared == 0 => return Ok(None),
        (_, Headers::DifferentKinds) => return Err(question(table, roles, census)),
        (_, Headers::DifferentWords) if are_numbers() => {
            return Err(question(table, roles, census));
        }
        _ if looks_like_ratings(census) => return Err(question(table, roles, census)),
        _ => return Ok(None),
    };
    let [source, target] = names.each_ref().map(|name| quoted(name));
    notes.push(Note::new("two-sided", format!("Read the network as two sides, {source} and {target}, because {reason}. For one kind of node, set bipartite: false.")));
    Ok(Some(names))
}

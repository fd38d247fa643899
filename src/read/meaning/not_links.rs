//! Tables that have a row for each node, and would make a false network.

use super::profile::{Profile, Study};
use super::words::Subject;
use crate::error::Result;

/// Without a header, it takes this many rows to tell a table of nodes from a few stars.
const TELLING_ROWS: usize = 20;
/// A table this wide, and nearly all numbers, is a matrix of some kind.
const MATRIX_WIDTH: usize = 12;
/// Two columns hold the same nodes if they share this much of their values. Numbers meet by chance.
const SHARED_NAMES: f64 = 0.05;
const SHARED_NUMBERS: f64 = 0.5;

/// Whether two columns share values as the ends of links do, and not as copies do.
fn share_nodes(study: &Study, first: usize, second: usize) -> bool {
    let (a, b) = (&study.profiles[first], &study.profiles[second]);
    let overlap = a.overlap(b);
    let is_property = |column: usize| study.headings.of(column).subject() == Subject::Property;
    // A tree's parents are few, but all of them are among its children.
    let shared = a.distinct() + b.distinct() - overlap.values;
    let is_tree = first == 0 && shared > 1 && shared + 1 >= b.distinct() && !study.has_words();
    let is_shared = overlap.share
        >= if a.is_numeric() {
            SHARED_NUMBERS
        } else {
            SHARED_NAMES
        };
    (is_shared && overlap.values > 2 || is_tree)
        && 2 * overlap.loops <= a.rows()
        && !is_property(first)
        && !is_property(second)
}

fn any_share_nodes(study: &Study, key: usize) -> bool {
    // Columns of a few classes overlap easily.
    let is_stocked = |column: usize| {
        column == key || study.profiles[column].distinct() > study.profiles[key].rows().isqrt()
    };
    study.columns().any(|second| {
        (0..second).any(|first| {
            (first == key || is_stocked(first) && is_stocked(second))
                && share_nodes(study, first, second)
        })
    })
}

fn is_node_sheet(study: &Study, key: usize) -> bool {
    let heading = |column: usize| study.headings.of(column);
    let others = || study.columns().filter(|&column| column > key);
    let is_bare_key = heading(key).is_one_of("id node nodeid key");
    let is_second_id = |column: usize| {
        heading(column).subject() == Subject::Unknown && study.profiles[column].is_key()
    };
    if others().any(|column| heading(column).is_identifier() && !is_second_id(column)) {
        return false;
    }
    // Measurements are small numbers, as ids are, and so overlap with them by chance.
    let is_measurement = |column: usize| {
        let own = &study.profiles[column];
        heading(column).plain.len() > 2
            && (own.is_flag() || own.is_numeric() && !heading(column).subject().is_node())
    };
    if is_bare_key && others().count() > 1 && others().all(is_measurement) {
        return true;
    }
    // `id,name` and `movieId,title` give each node a second name.
    let is_second_name = |column: usize| {
        heading(column).is_one_of("name label title fullname")
            && 2 * study.profiles[column].distinct() > study.profiles[key].rows()
    };
    let has_second_name = heading(key).is_identifier() && others().any(is_second_name);
    // A person's city describes them, where a student's course is a link.
    let is_partner = |column: usize| match heading(column).subject() {
        Subject::PEOPLE | Subject::AnyNode => !study.profiles[column].is_flag(),
        Subject::Kind(_) => heading(key).subject() != Subject::AnyNode,
        _ => false,
    };
    let is_described =
        is_bare_key || others().any(|column| heading(column).subject() == Subject::Property);
    let is_keyed = heading(key).is_identifier() || heading(key).subject().is_node();
    (has_second_name || is_keyed && is_described && !others().any(is_partner))
        && !any_share_nodes(study, key)
}

fn is_bare_node_table(study: &Study) -> bool {
    let [key, second, ..] = &study.profiles[..] else {
        return false;
    };
    let is_numbered_names =
        key.counts_rows() && second.is_key() && !second.is_numeric() && key.rows() > 2;
    let is_classes = key.rows() >= TELLING_ROWS
        && second.distinct() > 1
        && !key.looks_like(second)
        && !key.is_ascending();
    let has_later_ends = study.profiles.len() > 2
        && study.profiles[2..]
            .iter()
            .any(|own: &Profile| own.distinct() > key.rows().isqrt());
    (is_numbered_names || is_classes) && !has_later_ends && !any_share_nodes(study, 0)
}

/// Refuses a table of nodes. Its headers do not name two ends.
pub fn check(study: &Study) -> Result<()> {
    let key = usize::from(
        study.table.header.is_some()
            && study.headings.of(0).plain.is_empty()
            && study.table.width > 2,
    );
    if study
        .profiles
        .get(key)
        .is_none_or(|own| !own.is_key() || own.rows() < 2)
    {
        return Ok(());
    }
    let is_numbers = study.profiles[key + 1..]
        .iter()
        .filter(|own| own.is_numeric())
        .count()
        + 2
        >= study.profiles.len();
    let is_of_nodes = || match study.has_words() {
        true => is_node_sheet(study, key),
        false => is_bare_node_table(study),
    };
    let what =
        if study.table.width > MATRIX_WIDTH && is_numbers && study.headings.likely_ends().is_none()
        {
            "a feature matrix: a row of numbers for each node"
        } else if is_of_nodes() {
            "a table of nodes: one row for each, with its attributes"
        } else {
            return Ok(());
        };
    fail!(
        InvalidInput,
        "This looks like {what}. It is not a list of links. Open the file that says which nodes are linked, often called edges or links."
    )
}

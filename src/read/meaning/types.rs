//! Finds the column that holds each link's type, and tells a file of triples.

use super::profile::{Profile, Study};
use super::roles::Roles;
use super::words::Subject;

/// The type of a row whose cell for it is empty.
pub const UNNAMED_TYPE: &str = "linked";

/// A `type` column with only these values gives a link's direction, as Gephi's does, or how it is drawn.
const NOT_TYPES: &str = "directed undirected mutual mixed default arrow line curve curved curvedarrow bezier straight step smoothstep";

/// In a column that is only possibly the type, each value comes at least this often on average. A table
/// with fewer rows than `TELLING_ROWS` need only repeat one.
const ROWS_PER_TYPE: usize = 4;
const TELLING_ROWS: usize = 40;

fn repeats(own: &Profile) -> bool {
    let filled: usize = own.counts.values().sum();
    own.distinct() < filled && (filled < TELLING_ROWS || own.distinct() * ROWS_PER_TYPE <= filled)
}

/// Whether the cells could be the names or the numbers of types.
fn could_be_types(own: &Profile) -> bool {
    let is_no_type = |cell: &&str| {
        NOT_TYPES
            .split(' ')
            .any(|word| word.eq_ignore_ascii_case(cell))
    };
    own.is_whole()
        && !own.is_on_the_calendar()
        && !own.times_of_day
        && !own.counts.keys().all(is_no_type)
}

fn is_between_the_ends(column: usize, roles: Roles) -> bool {
    roles.source + 1 == column && column + 1 == roles.target
}

/// The column of types, beside the other roles.
pub fn column(study: &Study, roles: Roles) -> Option<usize> {
    let is_open = |&column: &usize| {
        !roles.columns().contains(&Some(column)) && could_be_types(&study.profiles[column])
    };
    let mut open = study.columns().filter(is_open);
    if study.has_words() {
        let ranked = open.filter_map(|column| {
            let (heading, own) = (study.headings.of(column), &study.profiles[column]);
            let is_words = !own.is_numeric()
                && !own.is_flag()
                && (repeats(own) || heading.plain == "interaction");
            (heading.is_surely_a_type() || is_words).then_some((heading.type_rank()?, column))
        });
        return ranked.min().map(|(_, column)| column);
    }
    open.find(|&column| {
        let own = &study.profiles[column];
        let is_words = !own.is_numeric() && !own.is_flag();
        if is_between_the_ends(column, roles) {
            is_words || repeats(own)
        } else {
            is_words && study.table.width == 3 && own.distinct() > 1 && repeats(own)
        }
    })
}

/// Whether the rows are subject, predicate and object, which have a direction.
pub fn are_triples(study: &Study, roles: Roles) -> bool {
    let Some(column) = roles.link_type else {
        return false;
    };
    let [source, target] = [roles.source, roles.target].map(|end| study.headings.of(end));
    let names_two_kinds = matches!((source.subject(), target.subject()), (Subject::Kind(a), Subject::Kind(b)) if a != b);
    let is_called_so = source.plain.starts_with("head") || source.plain.starts_with("subject");
    let is_laid_out_so = study.table.is_plain()
        && (is_between_the_ends(column, roles) || !study.has_words() && column < roles.source);
    is_called_so || is_laid_out_so && !names_two_kinds
}

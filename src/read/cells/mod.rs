//! Single cells: how people spell numbers, dates, lists and "no value".

pub mod dates;
pub mod lists;
pub mod numbers;
mod periods;
pub mod times;
pub mod timesets;

/// Ways of writing "no value".
pub fn is_missing(cell: &str) -> bool {
    matches!(
        cell,
        "" | "-" | "NA" | "N/A" | "n/a" | "NaN" | "nan" | "NULL" | "null" | "None" | "\\N" | "<NA>"
    ) || is_error(cell)
}

/// Whether a cell is what a spreadsheet shows for a formula that failed.
#[inline]
pub fn is_error(cell: &str) -> bool {
    matches!(
        cell,
        "#N/A" | "#REF!" | "#VALUE!" | "#DIV/0!" | "#NAME?" | "#NUM!" | "#NULL!"
    )
}

/// What a cell says if it is a yes or a no.
pub fn truth(cell: &str) -> Option<bool> {
    let is_among = |words: &str| words.split(' ').any(|word| word.eq_ignore_ascii_case(cell));
    if is_among("1 1.0 +1 true yes y t positive pos") {
        Some(true)
    } else {
        is_among("0 0.0 -1 -1.0 false no n f negative neg").then_some(false)
    }
}

/// What a cell says if it tells of a link being made (true) or taken away (false).
pub fn change(cell: &str) -> Option<bool> {
    let is_among = |words: &str| words.split(' ').any(|word| word.eq_ignore_ascii_case(cell));
    if is_among("add added create created insert follow friend connect link join subscribe up") {
        Some(true)
    } else {
        is_among("remove removed delete deleted del unfollow unfriend disconnect unlink leave unsubscribe down").then_some(false)
    }
}

/// Whether two cells say the same: as text, as numbers, or as true and false in any case.
pub fn same(a: &str, b: &str) -> bool {
    let is_boolean = a.eq_ignore_ascii_case("true") || a.eq_ignore_ascii_case("false");
    a == b
        || is_boolean && a.eq_ignore_ascii_case(b)
        || a.parse::<f64>().is_ok_and(|number| b.parse() == Ok(number))
}

//! Several names in one cell: `ann; bob`, or a list as Python and JSON print one.

/// Whether a cell is `[]`, or a bracketed list of quoted names or of numbers.
pub fn is_bracketed(cell: &str) -> bool {
    let Some(inner) = cell
        .strip_prefix('[')
        .and_then(|rest| rest.strip_suffix(']'))
    else {
        return false;
    };
    let is_numeric = |c: char| c.is_ascii_digit() || c == ',' || c.is_whitespace();
    inner.trim_start().starts_with(['\'', '"']) || inner.chars().all(is_numeric)
}

/// The names in a cell, each once. A separator inside quotes or angle brackets belongs to its name.
pub fn names<'a>(cell: &'a str, separator: &str) -> Vec<&'a str> {
    let bracketed = is_bracketed(cell);
    let inner = if bracketed {
        &cell[1..cell.len() - 1]
    } else {
        cell
    };
    let mut pieces = Vec::new();
    let mut start = 0;
    let mut closing = None;
    for (at, c) in inner.char_indices() {
        match closing {
            Some(awaited) if c == awaited => closing = None,
            Some(_) => {}
            None if at < start => {}
            None if inner[at..].starts_with(separator) => {
                pieces.push(&inner[start..at]);
                start = at + separator.len();
            }
            None if c == '"' || c == '\'' && bracketed => closing = Some(c),
            None if c == '<' => closing = Some('>'),
            None => {}
        }
    }
    pieces.push(&inner[start..]);

    let mut seen = foldhash::HashSet::default();
    let mut names = Vec::new();
    for piece in pieces {
        let piece = piece.trim();
        let unquoted = ['"', '\'']
            .into_iter()
            .find_map(|quote| piece.strip_prefix(quote)?.strip_suffix(quote));
        let name = unquoted.unwrap_or(piece);
        if !name.is_empty() && seen.insert(name) {
            names.push(name);
        }
    }
    names
}

#[test]
fn quotes_keep_a_name_whole() {
    assert_eq!(
        names("['Lee, Ann', \"O'Neil\"]", ","),
        ["Lee, Ann", "O'Neil"]
    );
    assert_eq!(names("O'Neil; Bob;; Bob", ";"), ["O'Neil", "Bob"]);
    assert_eq!(names("Ann and Bob", " and "), ["Ann", "Bob"]);
    assert!(names("[]", ",").is_empty());
}

//! NetworkX's edge list, whose rows end in a Python dict: `a b {'weight': 3, 'time': 1}`.

use super::delimited::Comments;
use super::listing::{Link, Listing};
use crate::error::Result;
use crate::read::lines::{check_line, lines};
use crate::read::options::ReadOptions;
use crate::read::table::{Format, Place, Table};

/// What stands before the dict, the delimiter, and what is inside the dict.
fn split(line: &str) -> Option<(&str, char, &str)> {
    let line = line.trim();
    let brace = line
        .find("{'")
        .or_else(|| line.strip_suffix("{}").map(str::len))?;
    let delimiter = line[..brace]
        .chars()
        .next_back()
        .filter(|&c| " \t,;|".contains(c))?;
    Some((
        &line[..brace - 1],
        delimiter,
        line[brace + 1..].strip_suffix('}')?,
    ))
}

fn ends(text: &str, delimiter: char) -> Option<[String; 2]> {
    let mut names = text.split(delimiter).filter(|name| !name.is_empty());
    let ends = [names.next()?.into(), names.next()?.into()];
    names.next().is_none().then_some(ends)
}

pub(super) fn is_row(line: &str) -> bool {
    split(line).is_some()
}

/// The keys and values of a dict. Commas in strings and brackets do not part them.
fn attributes(dict: &str) -> Vec<(String, String)> {
    let (mut depth, mut quote, mut escaped) = (0, None, false);
    let parts = |c: char| {
        match (quote, c) {
            _ if escaped => escaped = false,
            (Some(_), '\\') => escaped = true,
            (Some(open), _) => quote = (c != open).then_some(open),
            (None, '\'' | '"') => quote = Some(c),
            (None, '(' | '[' | '{') => depth += 1,
            (None, ')' | ']' | '}') => depth -= 1,
            (None, _) => return c == ',' && depth == 0,
        }
        false
    };
    // NumPy and pandas wrap their values: np.float64(0.5), Timestamp('2024-01-01').
    let bare = |text: &str| {
        let inside = text.strip_suffix(')').and_then(|call| call.split_once('('));
        inside
            .map_or(text, |(_, value)| value)
            .trim()
            .trim_matches(['\'', '"'])
            .to_owned()
    };
    dict.split(parts)
        .filter_map(|entry| entry.split_once(": "))
        .map(|(key, value)| (bare(key), bare(value)))
        .collect()
}

pub(super) fn table(text: &str, options: &ReadOptions) -> Result<Table<'static>> {
    let mut listing = Listing::default();
    for (number, line) in lines(text).filter(|(_, line)| !line.trim().is_empty()) {
        check_line(line).map_err(|failure| failure.at_line(number))?;
        let link = split(line).and_then(|(names, delimiter, dict)| {
            Some(Link {
                ends: ends(names, delimiter)?,
                attributes: attributes(dict),
                ..Link::default()
            })
        });
        match link {
            Some(link) => listing.link(Place::Line(number), &link)?,
            None if Comments::All.covers(line) => {}
            // A row without ends is reported, or skipped and counted, by the loader.
            None if options.skip_bad_rows => listing.link(Place::Line(number), &Link::default())?,
            None => {
                let message = "The row is not two names and their attributes. If names hold blanks, write the \
                               list with delimiter=\",\"; or set skipBadRows to leave such rows out.";
                return Err(error!(InvalidInput, "{message}").at_line(number));
            }
        }
    }
    let mut table = listing.finish(Format::Networkx, options)?;
    table.declared.two_sided = None;
    Ok(table)
}

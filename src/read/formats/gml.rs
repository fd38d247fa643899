//! GML: nested lists of keys and values.

use super::listing::{Link, Listing, NodeFacts};
use crate::error::Result;
use crate::limits::check_nesting;
use crate::read::options::ReadOptions;
use crate::read::table::{Direction, Format, Place, Table};

struct Tokens<'a> {
    rest: &'a str,
    line: usize,
}

impl<'a> Tokens<'a> {
    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        (self.rest, self.line) = (rest, self.line + taken.matches('\n').count());
        taken
    }

    /// A bracket, a word, or a string with its quotes.
    fn next(&mut self) -> Result<Option<&'a str>> {
        loop {
            self.take(self.rest.len() - self.rest.trim_start().len());
            let until = |ends: fn(char) -> bool| self.rest.find(ends).unwrap_or(self.rest.len());
            let length = match self.rest.as_bytes().first() {
                None => return Ok(None),
                Some(b'#') => {
                    self.take(until(|c| c == '\n' || c == '\r'));
                    continue;
                }
                Some(b'[' | b']') => 1,
                Some(b'"') => {
                    2 + self.rest[1..].find('"').ok_or_else(|| {
                        error!(
                            InvalidInput,
                            "A quote never closes, so the file may be cut short."
                        )
                    })?
                }
                _ => until(|c| c.is_whitespace() || c == '[' || c == ']'),
            };
            return Ok(Some(self.take(length)));
        }
    }
}

/// Whether `graph [` comes first, but for a few keys such as `Creator`.
pub(super) fn is_gml(text: &str) -> bool {
    let mut tokens = Tokens {
        rest: text,
        line: 1,
    };
    let pairs = std::iter::from_fn(|| tokens.next().ok()?.zip(tokens.next().ok()?));
    pairs
        .take(8)
        .any(|(key, value)| key.eq_ignore_ascii_case("graph") && value == "[")
}

/// GML writes what is not ASCII as HTML does.
fn unquoted(value: &str) -> String {
    let text = value
        .strip_prefix('"')
        .and_then(|text| text.strip_suffix('"'))
        .unwrap_or(value);
    quick_xml::escape::unescape(text).map_or_else(|_| text.into(), Into::into)
}

fn add(
    listing: &mut Listing,
    kind: &str,
    line: usize,
    mut fields: Vec<(String, String)>,
) -> Result<()> {
    let mut take = |key: &str| {
        fields
            .iter()
            .position(|field| field.0 == key)
            .map(|at| fields.remove(at).1)
            .unwrap_or_default()
    };
    if kind == "edge" {
        let ends = [take("source"), take("target")];
        fields.retain(|field| field.0 != "id");
        return listing.link(
            Place::Line(line),
            &Link {
                ends,
                attributes: fields,
                ..Link::default()
            },
        );
    }
    let (id, mut facts) = (take("id"), NodeFacts::default());
    fields
        .iter()
        .for_each(|(name, value)| facts.see(name, value));
    listing.node(&id, facts)
}

fn read(tokens: &mut Tokens, listing: &mut Listing) -> Result<()> {
    let (mut open, mut fields, mut graphs): (Vec<(String, usize)>, _, _) =
        (Vec::new(), Vec::new(), 0);
    while let Some(key) = tokens.next()? {
        if key == "]" {
            let Some((kind, line)) = open.pop() else {
                fail!(
                    InvalidInput,
                    "A bracket closes that never opened. Export the file again."
                )
            };
            if open.len() == 1 && (kind == "node" || kind == "edge") {
                add(listing, &kind, line, std::mem::take(&mut fields))?;
            }
            continue;
        }
        let key = key.to_ascii_lowercase();
        match (tokens.next()?, open.len()) {
            (None | Some("]"), _) => {
                fail!(
                    InvalidInput,
                    "A key has no value, so the file may be cut short. Export it again."
                )
            }
            (Some("["), 0) if key == "graph" && graphs > 0 => {
                fail!(
                    InvalidInput,
                    "The file holds more than one graph. Save the one you want by itself."
                )
            }
            (Some("["), depth) => {
                graphs += usize::from(key == "graph");
                if depth == 1 {
                    fields.clear();
                }
                open.push((key, tokens.line));
                check_nesting(open.len())?;
            }
            (value, 1) if key == "directed" => listing.direction = Direction::named(value),
            (Some(value), 2) if fields.len() < 1000 => fields.push((key, unquoted(value))),
            _ => {}
        }
    }
    if !open.is_empty() {
        fail!(
            InvalidInput,
            "The GML ends before its brackets close, so the file is cut short. Download it again."
        );
    }
    Ok(())
}

pub(super) fn table(text: &str, options: &ReadOptions) -> Result<Table<'static>> {
    let mut tokens = Tokens {
        rest: text,
        line: 1,
    };
    let mut listing = Listing::default();
    listing.direction = Direction::Undirected;
    read(&mut tokens, &mut listing).map_err(|failure| failure.at_line(tokens.line))?;
    listing.finish(Format::Gml, options)
}

//! GML: nested lists of keys and values.

use super::listing::{Link, Listing, NodeFacts};
use crate::error::Result;
use crate::limits::check_nesting;
use crate::read::cells::{numbers, timesets};
use crate::read::meaning::words::Heading;
use crate::read::options::ReadOptions;
use crate::read::table::{Direction, Format, Place, Table};
use indexmap::IndexMap;

/// HTML's names for the characters of ISO 8859-1, from U+00A0 on.
const ENTITIES: &str = "nbsp iexcl cent pound curren yen brvbar sect uml copy ordf laquo not shy reg macr deg plusmn sup2 sup3 \
    acute micro para middot cedil sup1 ordm raquo frac14 frac12 frac34 iquest Agrave Aacute Acirc Atilde Auml Aring AElig Ccedil \
    Egrave Eacute Ecirc Euml Igrave Iacute Icirc Iuml ETH Ntilde Ograve Oacute Ocirc Otilde Ouml times Oslash Ugrave Uacute Ucirc \
    Uuml Yacute THORN szlig agrave aacute acirc atilde auml aring aelig ccedil egrave eacute ecirc euml igrave iacute icirc iuml \
    eth ntilde ograve oacute ocirc otilde ouml divide oslash ugrave uacute ucirc uuml yacute thorn yuml";
const FIRST_ENTITY: u8 = 0xa0;
const LONGEST_ENTITY: usize = 10;
/// NetworkX writes this before the one value of a list.
const LIST_START: &str = "_networkx_list_start";
/// Further keys of one node or link are left out.
const MOST_KEYS: usize = 1000;

/// A node's or a link's values by key. A key that is repeated makes a list.
type Fields = IndexMap<String, Vec<String>, foldhash::fast::FixedState>;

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

/// What an entity such as `&auml;` or `&#228;` stands for.
fn resolved(entity: &str) -> Option<String> {
    match ENTITIES
        .split(' ')
        .position(|name| name == &entity[1..entity.len() - 1])
    {
        Some(place) => Some(char::from(FIRST_ENTITY + place as u8).into()),
        None => quick_xml::escape::unescape(entity).ok().map(Into::into),
    }
}

/// GML writes what is not ASCII as HTML does. An ampersand that starts no entity stays.
fn unquoted(value: &str) -> String {
    let mut rest = value
        .strip_prefix('"')
        .and_then(|text| text.strip_suffix('"'))
        .unwrap_or(value);
    let mut text = String::new();
    while let Some(start) = rest.find('&') {
        text += &rest[..start];
        rest = &rest[start..];
        let end = rest
            .bytes()
            .take(LONGEST_ENTITY)
            .position(|byte| byte == b';');
        let entity = end.and_then(|end| Some((resolved(&rest[..=end])?, end + 1)));
        let (character, length) = entity.unwrap_or(("&".into(), 1));
        text += &character;
        rest = &rest[length..];
    }
    text + rest
}

/// The values of a key as one cell: a link's times, a vector, or tags.
fn cell(key: &str, values: &[String], is_of_a_link: bool) -> String {
    match values {
        [only] => only.clone(),
        _ if is_of_a_link && Heading::new(key).time_rank().is_some() => timesets::spell(values),
        _ if values.iter().all(|value| numbers::is_number(value)) => {
            format!("[{}]", values.join(", "))
        }
        _ => values.join("|"),
    }
}

fn add(listing: &mut Listing, kind: &str, line: usize, mut fields: Fields) -> Result<()> {
    let mut take = |key: &str| {
        fields
            .shift_remove(key)
            .and_then(|values| values.into_iter().next())
            .unwrap_or_default()
    };
    let id = take("id");
    if kind == "edge" {
        let ends = [take("source"), take("target")];
        let attributes = fields
            .iter()
            .map(|(key, values)| (key.clone(), cell(key, values, true)))
            .collect();
        return listing.link(
            Place::Line(line),
            &Link {
                ends,
                attributes,
                ..Link::default()
            },
        );
    }
    let mut facts = NodeFacts::default();
    for (key, values) in &fields {
        facts.see(key, &cell(key, values, false));
    }
    listing.node(&id, facts)
}

fn read(tokens: &mut Tokens, listing: &mut Listing) -> Result<()> {
    let mut open: Vec<(String, usize)> = Vec::new();
    let mut fields = Fields::default();
    let mut graphs = 0;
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
            (Some(value), 2)
                if fields.len() < MOST_KEYS && value.trim_matches('"') != LIST_START =>
            {
                fields.entry(key).or_default().push(unquoted(value))
            }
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

//! XML as a stream of elements, over `quick-xml`. Only the predefined entities are expanded.

use crate::error::{Error, Result};
use crate::limits::check_nesting;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};
use std::ops::ControlFlow;

/// A longer run of spaces in one element is cut to this.
const MOST_SPACES: usize = 64;

pub(super) struct Element {
    /// Without its namespace prefix.
    pub name: String,
    pub line: usize,
    attributes: Vec<(String, String)>,
    /// Its own text. Complete only when it closes.
    pub text: String,
}

impl Element {
    pub fn get(&self, name: &str) -> Option<&str> {
        self.attributes
            .iter()
            .find(|attribute| attribute.0 == name)
            .map(|attribute| &attribute.1[..])
    }

    /// Whether any attribute of this name, whatever its prefix, has the value.
    pub fn has(&self, name: &str, value: &str) -> bool {
        self.attributes
            .iter()
            .any(|attribute| attribute.0 == name && attribute.1 == value)
    }

    pub fn owned(&self, name: &str) -> String {
        self.get(name).unwrap_or_default().into()
    }

    fn new(tag: &BytesStart, line: usize) -> Result<Self> {
        let mut attributes = Vec::new();
        for attribute in tag.attributes().with_checks(false) {
            let attribute = attribute.map_err(malformed)?;
            let value = attribute
                .normalized_value(XmlVersion::Implicit1_0)
                .map_err(malformed)?;
            attributes.push((
                attribute.key.local_name().as_ref().into(),
                value.into_owned(),
            ));
        }
        Ok(Self {
            name: tag.local_name().as_ref().into(),
            line,
            attributes,
            text: String::new(),
        })
    }
}

fn malformed(cause: impl std::fmt::Display) -> Error {
    error!(
        InvalidInput,
        "The XML is not valid ({cause}). Export the file again."
    )
}

/// OpenDocument's styled spans, links and spaces are part of their paragraph's text.
fn close(open: &mut Vec<Element>) {
    if let (Some(closed), Some(parent)) = (open.pop(), open.last_mut()) {
        match &closed.name[..] {
            "span" | "a" => parent.text += &closed.text,
            "s" => {
                let count = closed
                    .get("c")
                    .and_then(|count| count.parse().ok())
                    .unwrap_or(1);
                parent.text += &" ".repeat(count.min(MOST_SPACES));
            }
            "tab" => parent.text.push('\t'),
            "line-break" => parent.text.push('\n'),
            _ => {}
        }
    }
}

type XmlVisitor<'a> = dyn FnMut(&[Element], bool) -> Result<ControlFlow<()>> + 'a;

/// Tells `visit` of each element, with its ancestors before it, as it opens (true) and closes (false).
pub(super) fn walk(text: &str, visit: &mut XmlVisitor) -> Result<()> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    let (mut open, mut line, mut counted): (Vec<Element>, usize, usize) = (Vec::new(), 1, 0);
    loop {
        let position = (reader.buffer_position() as usize).clamp(counted, text.len());
        line += memchr::memchr_iter(b'\n', &text.as_bytes()[counted..position]).count();
        counted = position;
        let mut step = || {
            let content = match reader.read_event().map_err(malformed)? {
                Event::Start(tag) => {
                    open.push(Element::new(&tag, line)?);
                    check_nesting(open.len())?;
                    return visit(&open, true);
                }
                Event::End(_) => return visit(&open, false).inspect(|_| close(&mut open)),
                Event::Eof if open.is_empty() => return Ok(ControlFlow::Break(())),
                Event::Eof => fail!(
                    InvalidInput,
                    "The XML ends before its elements close, so the file is cut short. Download it again."
                ),
                Event::Text(content) => content.xml10_content(),
                Event::CData(content) => content.xml10_content(),
                Event::GeneralRef(name) => quick_xml::escape::unescape(&format!("&{};", &*name))
                    .map_err(malformed)?
                    .into_owned()
                    .into(),
                _ => "".into(),
            };
            // Blanks between children would otherwise pile up in their parent.
            if let Some(element) = open.last_mut().filter(|element| {
                !element.text.is_empty()
                    || !content.trim().is_empty()
                    || matches!(&element.name[..], "t" | "span" | "a")
                    || element.get("space").is_some()
            }) {
                element.text.push_str(&content);
            }
            Ok(ControlFlow::Continue(()))
        };
        if step().map_err(|failure| failure.at_line(line))?.is_break() {
            return Ok(());
        }
    }
}

/// The name of the outermost element.
pub(super) fn root(text: &str) -> Result<String> {
    let mut name = String::new();
    walk(text, &mut |open, _| {
        name = open[0].name.to_ascii_lowercase();
        Ok(ControlFlow::Break(()))
    })?;
    Ok(name)
}

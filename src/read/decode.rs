//! Bytes to text, in one call to `encoding_rs`.

use crate::error::{Result, quoted};
use crate::limits;
use encoding_rs::Encoding;
use std::borrow::Cow;

/// Makes room for the rows of some text, which take a few times its size up to the limit on rows.
pub(super) fn make_room(text: &str) -> Result<()> {
    limits::check_size(text.len())?;
    crate::memory::make_room((3.0 * text.len() as f64).min(60.0 * limits::EVENTS as f64))
}

/// The encoding that an XML declaration names. One that can be read here is not UTF-16, whatever it says.
fn declared(bytes: &[u8]) -> Option<&'static str> {
    let start = quick_xml::Reader::from_reader(bytes.get(..200).unwrap_or(bytes))
        .read_event()
        .ok()?;
    let quick_xml::events::Event::Decl(declaration) = start else {
        return None;
    };
    let label = declaration.encoding()?.ok()?;
    Some(
        Encoding::for_label_no_replacement(label.as_bytes())?
            .output_encoding()
            .name(),
    )
}

pub(super) fn text<'a>(bytes: &'a [u8], label: Option<&str>) -> Result<Cow<'a, str>> {
    let label = label.or_else(|| declared(bytes)).unwrap_or("utf-8");
    let Some(encoding) = Encoding::for_label_no_replacement(label.as_bytes()) else {
        fail!(
            InvalidOption,
            "There is no encoding {}. Use a label such as \"utf-8\" or \"windows-1252\".",
            quoted(label)
        );
    };
    let (text, used, malformed) = encoding.decode(bytes);
    if malformed || text.contains('\0') {
        let before = text.split(['\u{fffd}', '\0']).next().unwrap_or_default();
        let failure = error!(
            Encoding,
            "The file is not {} text. Save it as UTF-8, or name the encoding that it was saved in, such as \
             \"windows-1252\" or \"utf-16le\", with the encoding option.",
            used.name()
        );
        return Err(failure.at_line(super::lines::line_count(before)));
    }
    Ok(text)
}

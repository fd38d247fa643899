//! Bytes to text, in one call to `encoding_rs`.

use crate::error::{Result, quoted};
use crate::limits;
use encoding_rs::Encoding;
use std::borrow::Cow;

pub(super) fn check_size(bytes: usize) -> Result<()> {
    if bytes > limits::BYTES {
        fail!(
            LimitExceeded,
            "The input is larger than {} MiB once unpacked, the limit. Use a part of it.",
            limits::BYTES >> 20
        );
    }
    Ok(())
}

/// Makes room for the rows of some text, which take a few times its size up to the limit on rows.
pub(super) fn make_room(text: &str) -> Result<()> {
    check_size(text.len())?;
    crate::memory::make_room((3.0 * text.len() as f64).min(60.0 * limits::EVENTS as f64))
}

pub(super) fn text<'a>(bytes: &'a [u8], label: Option<&str>) -> Result<Cow<'a, str>> {
    let label = label.unwrap_or("utf-8");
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
            "The bytes are not {} text. Set the encoding option to the one the file was saved in, such as \
             \"windows-1252\" or \"utf-16le\", or save it as UTF-8.",
            used.name()
        );
        return Err(failure.at_line(super::delimited::line_count(before)));
    }
    Ok(text)
}

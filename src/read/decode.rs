//! Bytes to text: unpacking, then one call to `encoding_rs`.

use crate::error::{Result, quoted};
use crate::limits;
use encoding_rs::Encoding;
use std::borrow::Cow;
use std::io::Read;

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

/// Reads a stream to its end, stopping as soon as it passes the limit.
fn inflate(stream: impl Read, expected: usize, kind: &str) -> Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(expected.min(limits::BYTES) + 1);
    let mut stream = stream.take(limits::BYTES as u64);
    let damaged =
        |cause| error!(InvalidInput, "The {kind} file is cut short or damaged ({cause}). Download it again.");
    stream.read_to_end(&mut bytes).map_err(damaged)?;
    check_size(bytes.len() + stream.into_inner().read(&mut [0]).map_err(damaged)?)?;
    Ok(bytes)
}

pub(super) fn unpack(bytes: &[u8]) -> Result<Cow<'_, [u8]>> {
    check_size(bytes.len())?;
    match *bytes {
        // A gzip file ends with its unpacked size. It is only a hint: the file may be damaged.
        [0x1f, 0x8b, .., a, b, c, d] => {
            let expected = (u32::from_le_bytes([a, b, c, d]) as usize).min(bytes.len().saturating_mul(20));
            inflate(flate2::bufread::MultiGzDecoder::new(bytes), expected, "gzip").map(Cow::Owned)
        }
        _ => Ok(Cow::Borrowed(bytes)),
    }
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

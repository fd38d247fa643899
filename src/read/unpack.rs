//! Opens gzip and zip files, and names the containers that cannot be opened.

use super::decode::check_size;
use crate::error::{Error, Result};
use crate::limits;
use rawzip::{CompressionMethod, ZipArchive};
use std::borrow::Cow;
use std::io::Read;

/// A zip of a gzip is opened; deeper wrappings are not.
const MOST_WRAPPINGS: usize = 3;
const WORKBOOK: &str =
    "This is a spreadsheet workbook. Save the sheet that holds the links as CSV, and use that.";

fn damaged(kind: &str, cause: impl std::fmt::Display) -> Error {
    error!(
        InvalidInput,
        "The {kind} file is cut short or damaged ({cause}). Download it again."
    )
}

/// Reads a stream to its end, stopping as soon as it passes the limit.
fn inflate(stream: &mut dyn Read, expected: usize, kind: &str) -> Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(expected.min(limits::BYTES));
    let mut chunk = vec![0; 1 << 16];
    loop {
        let read = stream
            .read(&mut chunk)
            .map_err(|cause| damaged(kind, cause))?;
        if read == 0 {
            return Ok(bytes);
        }
        check_size(bytes.len() + read)?;
        if bytes.len() + read > bytes.capacity() {
            bytes.reserve_exact((bytes.len() + read).min(limits::BYTES - bytes.len()));
        }
        bytes.extend_from_slice(&chunk[..read]);
    }
}

fn unzip(bytes: &[u8]) -> Result<Vec<u8>> {
    let damaged = |cause| damaged("zip", cause);
    let archive = ZipArchive::from_slice(bytes).map_err(damaged)?;
    let mut files = Vec::new();
    for entry in archive.entries().take(1000) {
        let entry = entry.map_err(damaged)?;
        let path = String::from_utf8_lossy(entry.file_path().as_ref()).into_owned();
        let name = path
            .rsplit('/')
            .next()
            .unwrap_or_default()
            .to_ascii_lowercase();
        if name == "[content_types].xml"
            || name == "mimetype"
            || path.starts_with("xl/")
            || name.ends_with(".iwa")
        {
            fail!(InvalidInput, "{WORKBOOK}");
        }
        if !(entry.is_dir()
            || name.starts_with('.')
            || name.starts_with("readme")
            || name.starts_with("license"))
        {
            files.push((path, entry));
        }
    }
    let [(_, file)] = &files[..] else {
        let names: Vec<&str> = files.iter().take(10).map(|(path, _)| &path[..]).collect();
        fail!(
            AmbiguousInput,
            "The zip holds {} files ({}). Unpack it, and use the one with the links.",
            files.len(),
            names.join(", ")
        );
    };
    let expected = usize::try_from(file.uncompressed_size_hint()).unwrap_or(usize::MAX);
    check_size(expected)?;
    let (entry, expected) = (
        archive.get_entry(file.wayfinder()).map_err(damaged)?,
        expected.min(bytes.len().saturating_mul(20)),
    );
    let mut stream: Box<dyn Read> = match file.compression_method() {
        CompressionMethod::STORE => Box::new(entry.data()),
        CompressionMethod::DEFLATE => Box::new(flate2::bufread::DeflateDecoder::new(entry.data())),
        _ => {
            fail!(
                InvalidInput,
                "The zip is packed by an unusual method. Unpack it, and use the file inside."
            )
        }
    };
    inflate(&mut entry.verifying_reader(&mut stream), expected, "zip")
}

/// The content of one wrapping, or `None` if the bytes are not wrapped.
fn unwrap(bytes: &[u8]) -> Result<Option<Vec<u8>>> {
    let other = match *bytes {
        [0x1f, 0x8b, ..] => {
            // A gzip file ends with its unpacked size. It is only a hint: the file may be damaged.
            let expected = bytes
                .last_chunk()
                .map_or(0, |&size| u32::from_le_bytes(size) as usize)
                .min(bytes.len().saturating_mul(20));
            return inflate(
                &mut flate2::bufread::MultiGzDecoder::new(bytes),
                expected,
                "gzip",
            )
            .map(Some);
        }
        [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => return unzip(bytes).map(Some),
        [0xd0, 0xcf, 0x11, 0xe0, ..] => fail!(InvalidInput, "{WORKBOOK}"),
        [b'P', b'A', b'R', b'1', 0x15, ..] => {
            fail!(
                InvalidInput,
                "This is a Parquet file. Save the table as CSV, and use that."
            )
        }
        [b'B', b'Z', b'h', _, 0x31, 0x41, 0x59, ..] => "bzip2",
        [0xfd, b'7', b'z', b'X', b'Z', ..] => "xz",
        [0x28, 0xb5, 0x2f, 0xfd, ..] => "Zstandard",
        [b'7', b'z', 0xbc, 0xaf, ..] => "7-Zip",
        _ if bytes.get(257..262) == Some(b"ustar") && bytes[..257].contains(&0) => "tar",
        _ => return Ok(None),
    };
    fail!(
        InvalidInput,
        "This is a {other} archive, and only gzip and zip are opened. Unpack it, and use the file with the links."
    )
}

pub(super) fn content(bytes: &[u8]) -> Result<Cow<'_, [u8]>> {
    check_size(bytes.len())?;
    let mut content = Cow::Borrowed(bytes);
    for _ in 0..=MOST_WRAPPINGS {
        match unwrap(&content)? {
            Some(inner) => content = Cow::Owned(inner),
            None => return Ok(content),
        }
    }
    fail!(
        LimitExceeded,
        "The file is packed more than {MOST_WRAPPINGS} times over. Unpack it, and use the file inside."
    )
}

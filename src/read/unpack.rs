//! Opens gzip and zip files, and names the containers that cannot be opened.

use crate::error::{Error, Result, quoted};
use crate::limits::{self, check_size};
use crate::sort::Arrange;
use rawzip::{CompressionMethod, ZipArchive};
use serde_json::json;
use std::borrow::Cow;
use std::io::Read;

/// A zip of a gzip is opened; deeper wrappings are not.
const MOST_WRAPPINGS: usize = 3;
const MOST_ZIP_ENTRIES: usize = 10_000;
const MOST_OFFERED_FILES: usize = 20;
/// A file's own word on its unpacked size is trusted up to this many times its packed size.
const TRUSTED_RATIO: usize = 20;
/// The parts by which an `.xlsx` and an `.ods` file are known.
pub(super) const XLSX_PART: &str = "xl/workbook.xml";
pub(super) const ODS_PART: &str = "content.xml";

const OTHER_WORKBOOK: &str = "This is a document or a workbook of a kind that is not read. Save the sheet that holds the links as CSV or .xlsx, and use that.";

/// What was inside all wrappings.
pub(super) enum Content<'a> {
    Text(Cow<'a, [u8]>),
    Workbook(Cow<'a, [u8]>),
}

fn damaged(kind: &str, cause: impl std::fmt::Display) -> Error {
    error!(
        InvalidInput,
        "The {kind} file is cut short or damaged ({cause}). Download it again."
    )
}

/// Reads a stream to its end, stopping as soon as it passes the limit.
fn inflate(stream: &mut dyn Read, expected: usize, kind: &str) -> Result<Vec<u8>> {
    const LEAST_ROOM: usize = 1 << 16;
    // The spare byte lets the end be found without growing.
    let mut bytes = vec![0; expected.min(limits::BYTES) + 1];
    let mut filled = 0;
    loop {
        if filled == bytes.len() {
            let room = filled.max(LEAST_ROOM).min(limits::BYTES + 1 - filled);
            bytes.reserve_exact(room);
            bytes.resize(filled + room, 0);
        }
        let read = stream
            .read(&mut bytes[filled..])
            .map_err(|cause| damaged(kind, cause))?;
        if read == 0 {
            bytes.truncate(filled);
            return Ok(bytes);
        }
        filled += read;
        check_size(filled)?;
    }
}

/// The files of a zip.
pub(super) struct Zip<'a> {
    bytes: &'a [u8],
    /// Each file's path, and the size that it says it unpacks to.
    files: Vec<(String, usize)>,
}

impl<'a> Zip<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self> {
        let archive = ZipArchive::from_slice(bytes).map_err(|cause| damaged("zip", cause))?;
        let mut files = Vec::new();
        for entry in archive.entries().take(MOST_ZIP_ENTRIES) {
            let entry = entry.map_err(|cause| damaged("zip", cause))?;
            let path = String::from_utf8_lossy(entry.file_path().as_ref()).into_owned();
            files.push((
                path,
                usize::try_from(entry.uncompressed_size_hint()).unwrap_or(usize::MAX),
            ));
        }
        Ok(Self { bytes, files })
    }

    /// The names of a workbook's parts may be in any case.
    fn place(&self, path: &str) -> Option<usize> {
        let exactly = self.files.iter().position(|file| file.0 == path);
        exactly.or_else(|| {
            self.files
                .iter()
                .position(|file| file.0.eq_ignore_ascii_case(path))
        })
    }

    pub fn has(&self, path: &str) -> bool {
        self.place(path).is_some()
    }

    /// What all its XML parts say that they unpack to.
    pub fn xml_size(&self) -> usize {
        self.files
            .iter()
            .filter(|file| file.0.ends_with(".xml"))
            .fold(0, |sum, file| sum.saturating_add(file.1))
    }

    pub fn read(&self, path: &str) -> Result<Vec<u8>> {
        let damaged = |cause| damaged("zip", cause);
        let archive = ZipArchive::from_slice(self.bytes).map_err(damaged)?;
        let place = self.place(path);
        let Some((place, file)) =
            place.and_then(|place| Some((place, archive.entries().nth(place)?)))
        else {
            fail!(
                InvalidInput,
                "The zip has no file {}. Check the name, or save it again.",
                quoted(path)
            );
        };
        let file = file.map_err(damaged)?;
        let size = self.files[place].1;
        check_size(size)?;
        let entry = archive.get_entry(file.wayfinder()).map_err(damaged)?;
        let mut stream: Box<dyn Read> = match file.compression_method() {
            CompressionMethod::STORE => Box::new(entry.data()),
            CompressionMethod::DEFLATE => {
                Box::new(flate2::bufread::DeflateDecoder::new(entry.data()))
            }
            _ => fail!(
                InvalidInput,
                "The zip is packed by an unusual method. Unpack it, and use the file inside."
            ),
        };
        inflate(
            &mut entry.verifying_reader(&mut stream),
            size.min(self.bytes.len().saturating_mul(TRUSTED_RATIO)),
            "zip",
        )
    }

    /// The one file that is not a readme or the like.
    fn only_file(&self) -> Result<&str> {
        let name = |path: &str| {
            path.rsplit('/')
                .next()
                .unwrap_or_default()
                .to_ascii_lowercase()
        };
        let mut paths: Vec<&str> = self.files.iter().map(|file| &file.0[..]).collect();
        if paths
            .iter()
            .any(|path| name(path) == "[content_types].xml" || path.ends_with(".iwa"))
        {
            fail!(InvalidInput, "{OTHER_WORKBOOK}");
        }
        paths.retain(|path| {
            !name(path).is_empty()
                && ![".", "readme", "license"]
                    .iter()
                    .any(|start| name(path).starts_with(start))
        });
        match paths[..] {
            [] => Err(super::table::no_links()),
            [only] => Ok(only),
            _ => {
                paths.arrange_by_key(|path| {
                    !["edge", "link"]
                        .iter()
                        .any(|word| name(path).contains(word))
                });
                let count = paths.len();
                paths.truncate(MOST_OFFERED_FILES);
                let question = error!(
                    AmbiguousInput,
                    "The zip holds {count} files ({}). Choose the one with the links, or set file.",
                    paths.join(", ")
                );
                Err(paths.iter().fold(question, |question, path| {
                    question.choice(format!("Read {}", quoted(path)), json!({ "file": path }))
                }))
            }
        }
    }
}

/// Refuses a container that is known but not opened.
fn check_container(bytes: &[u8]) -> Result<()> {
    let other = match *bytes {
        [0xd0, 0xcf, 0x11, 0xe0, ..] => fail!(InvalidInput, "{OTHER_WORKBOOK}"),
        [b'P', b'A', b'R', b'1', 0x15, ..] => fail!(
            InvalidInput,
            "This is a Parquet file. The page and the command line read it as it is. In code, decode it with a library such as hyparquet, and pass its rows to fromLinks."
        ),
        [b'B', b'Z', b'h', _, 0x31, 0x41, 0x59, ..] => "bzip2",
        [0xfd, b'7', b'z', b'X', b'Z', ..] => "xz",
        [0x28, 0xb5, 0x2f, 0xfd, ..] => "Zstandard",
        [b'7', b'z', 0xbc, 0xaf, ..] => "7-Zip",
        _ if bytes.get(257..262) == Some(b"ustar") && bytes[..257].contains(&0) => "tar",
        _ => return Ok(()),
    };
    fail!(
        InvalidInput,
        "This is a {other} archive, and only gzip and zip are opened. Unpack it, and use the file with the links."
    )
}

fn gunzip(bytes: &[u8]) -> Result<Vec<u8>> {
    // A gzip file ends with its unpacked size. It is only a hint: the file may be damaged.
    let expected = bytes
        .last_chunk()
        .map_or(0, |&size| u32::from_le_bytes(size) as usize);
    inflate(
        &mut flate2::bufread::MultiGzDecoder::new(bytes),
        expected.min(bytes.len().saturating_mul(TRUSTED_RATIO)),
        "gzip",
    )
}

/// For the build that opens only saved networks, which may be gzipped.
pub(super) fn without_gzip(bytes: &[u8]) -> Result<Cow<'_, [u8]>> {
    Ok(match bytes {
        [0x1f, 0x8b, ..] => gunzip(bytes)?.into(),
        _ => bytes.into(),
    })
}

/// `file` is the caller's choice among the files of a zip.
pub(super) fn content<'a>(bytes: &'a [u8], mut file: Option<&str>) -> Result<Content<'a>> {
    check_size(bytes.len())?;
    let mut bytes = Cow::Borrowed(bytes);
    for _ in 0..=MOST_WRAPPINGS {
        bytes = Cow::Owned(match *bytes {
            [0x1f, 0x8b, ..] => gunzip(&bytes)?,
            [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => {
                let zip = Zip::open(&bytes)?;
                if zip.has(XLSX_PART) || zip.has(ODS_PART) && zip.has("mimetype") {
                    return Ok(Content::Workbook(bytes));
                }
                zip.read(file.take().map_or_else(|| zip.only_file(), Ok)?)?
            }
            _ => return check_container(&bytes).map(|()| Content::Text(bytes)),
        });
    }
    fail!(
        LimitExceeded,
        "The file is packed more than {MOST_WRAPPINGS} times over. Unpack it, and use the file inside."
    )
}

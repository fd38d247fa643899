//! Text that would split into cells, but is no table of links. It is refused by name.

use crate::error::Result;
use crate::read::lines::{lines, starts_with};
use crate::read::options::ReadOptions;
use crate::read::table::NameSet;

/// How far down a format's marks are looked for.
const TOP_LINES: usize = 200;
/// A server's complaint is at most this long.
const LONGEST_COMPLAINT: usize = 300;

fn first_word(line: &str) -> &str {
    line.split_ascii_whitespace().next().unwrap_or_default()
}

fn is_dot(top: &[&str]) -> bool {
    let opens = |line: &&str| {
        line.ends_with('{')
            && ["graph", "digraph", "strict "]
                .iter()
                .any(|word| line.starts_with(word))
    };
    top.iter().take(5).any(opens)
}

/// LGL gives each source as "# name", and its targets on the lines below.
fn is_lgl(top: &[&str]) -> bool {
    let sources: NameSet = top
        .iter()
        .filter_map(|line| line.strip_prefix("# "))
        .map(Into::into)
        .collect();
    top[0].starts_with("# ")
        && sources.len() > 1
        && top
            .iter()
            .filter(|line| sources.contains(first_word(line)))
            .count()
            > 1
}

/// TGF lists its nodes, then a lone "#", then links between those nodes.
fn is_tgf(text: &str) -> bool {
    let Some(mark) = memchr::memchr(b'#', text.as_bytes()) else {
        return false;
    };
    let mut below = lines(&text[mark..]).map(|(_, line)| line.trim());
    if !text[..mark].ends_with(['\n', '\r']) || below.next() != Some("#") {
        return false;
    }
    let mut ids = foldhash::HashSet::default();
    let mut above = lines(&text[..mark])
        .map(|(_, line)| first_word(line))
        .filter(|id| !id.is_empty());
    let is_link = |line: &str| {
        line.split_ascii_whitespace()
            .take(2)
            .filter(|id| ids_have(&text[..mark], id))
            .count()
            == 2
    };
    above.all(|id| ids.insert(id)) && below.next().is_some_and(is_link)
}

fn ids_have(nodes: &str, id: &str) -> bool {
    lines(nodes).any(|(_, line)| first_word(line) == id)
}

fn is_dl(first: &str) -> bool {
    let rest = first
        .get(2..)
        .unwrap_or_default()
        .trim_start_matches([' ', ',', '\t']);
    starts_with(first, "dl") && (rest.is_empty() || starts_with(rest, "n") && rest.contains('='))
}

fn has_json_below(top: &[&str]) -> bool {
    let opens = |line: &&str| {
        matches!(*line, "[" | "{") || line.starts_with("[{\"") || line.starts_with("{\"")
    };
    top.iter().skip(1).take(3).any(opens)
}

/// "404: Not Found", and its like.
fn is_complaint(text: &str) -> bool {
    let complaints = [
        "not found",
        "forbidden",
        "access denied",
        "unauthorized",
        "bad request",
        "too many requests",
        "server error",
        "bad gateway",
        "service unavailable",
        "invalid request",
    ];
    text.len() <= LONGEST_COMPLAINT
        && text.trim().lines().count() <= 2
        && complaints
            .iter()
            .any(|words| text.to_lowercase().contains(words))
}

pub(super) fn check(text: &str, options: &ReadOptions) -> Result<()> {
    let top: Vec<&str> = lines(text)
        .take(TOP_LINES)
        .map(|(_, line)| line.trim())
        .filter(|line| !line.is_empty())
        .collect();
    let Some(&first) = top.first().filter(|_| options.columns.is_none()) else {
        return Ok(());
    };
    if first.starts_with("version https://git-lfs") || first.starts_with("/annex/objects/") {
        fail!(
            InvalidInput,
            "This is a Git LFS or git-annex pointer: it stands for a large file that was not downloaded. Download the file itself."
        );
    }
    if is_complaint(text) {
        fail!(
            InvalidInput,
            "This is a server's error message ({}), not a network: the download failed. Download the file again.",
            crate::error::quoted(first)
        );
    }
    if has_json_below(&top) {
        fail!(
            InvalidInput,
            "This is JSON with other text above it, such as a comment. Remove that text."
        );
    }
    let formats = [
        (first == "LEDA.GRAPH", "LEDA"),
        (
            starts_with(first, "nodedef>") || starts_with(first, "edgedef>"),
            "GDF (GUESS)",
        ),
        (is_dl(first), "DL (UCINET)"),
        (is_dot(&top), "Graphviz DOT"),
        (is_lgl(&top), "LGL"),
        (is_tgf(text), "TGF (Trivial Graph Format)"),
    ];
    match formats.iter().find(|format| format.0) {
        Some((_, format)) => fail!(
            InvalidInput,
            "This looks like {format}, which is not read. Save it as GraphML, or as CSV with one link a row."
        ),
        None => Ok(()),
    }
}

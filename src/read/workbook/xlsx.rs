//! Excel's `.xlsx` (ECMA-376).

use super::relationships::{self, each_element};
use super::sheet::{Area, Sheet, part};
use crate::error::Result;
use crate::network::{Clock, civil_seconds};
use crate::read::unpack::{XLSX_PART, Zip};
use crate::read::xml::{self, Element};
use crate::sort::Arrange;
use std::ops::ControlFlow;

const DAY: f64 = 86_400.0;

/// How a style shows a number.
#[derive(Clone, Copy, PartialEq)]
enum Shown {
    Number,
    Date,
    TimeOfDay,
}

impl Shown {
    /// By the standard's built-in formats, or else by the letters of a format's own code.
    fn of_format(id: u32, code: Option<&str>) -> Self {
        let Some(code) = code else {
            return match id {
                14..=17 | 22 | 27..=31 | 36 | 50..=58 => Self::Date,
                18..=21 | 32..=35 | 45 | 47 => Self::TimeOfDay,
                _ => Self::Number,
            };
        };
        // Text in quotes or brackets, and a character after a backslash, are shown as they are.
        let mut letters = String::new();
        let mut chars = code.chars();
        while let Some(c) = chars.next() {
            match c {
                '"' => _ = chars.find(|&c| c == '"'),
                '[' => _ = chars.find(|&c| c == ']'),
                '\\' | '_' | '*' => _ = chars.next(),
                _ => letters.push(c.to_ascii_lowercase()),
            }
        }
        if letters.contains(['y', 'd']) || letters.contains("mmm") {
            Self::Date
        } else if letters.contains('h') {
            Self::TimeOfDay
        } else {
            Self::Number
        }
    }
}

pub struct Xlsx<'a> {
    zip: Zip<'a>,
    pub names: Vec<String>,
    pub hidden: Vec<bool>,
    paths: Vec<String>,
    strings: Vec<String>,
    /// By style number.
    styles: Vec<Shown>,
    /// Day 0, in seconds since 1970.
    epoch: f64,
}

/// Excel writes a character that XML cannot hold as `_x000D_`, and the underscore before such text as `_x005F_`.
fn unescaped(mut rest: &str) -> String {
    const LENGTH: usize = "_x000D_".len();
    let mut text = String::new();
    while let Some(start) = rest.find("_x") {
        text += &rest[..start];
        rest = &rest[start..];
        let digits = rest.get(2..LENGTH).and_then(|code| code.strip_suffix('_'));
        let escaped =
            digits.and_then(|digits| char::from_u32(u32::from_str_radix(digits, 16).ok()?));
        text.push(escaped.unwrap_or('_'));
        rest = &rest[if escaped.is_some() { LENGTH } else { 1 }..];
    }
    text + rest
}

fn shared_strings(zip: &Zip, path: &str) -> Result<Vec<String>> {
    let mut strings = Vec::new();
    let mut text = String::new();
    each_element(zip, path, &mut |open| match open {
        // `rPh` holds a reading aid, not the text.
        [.., parent, element] if element.name == "t" && parent.name != "rPh" => {
            text += &element.text
        }
        [.., element] if element.name == "si" => {
            strings.push(unescaped(&std::mem::take(&mut text)))
        }
        _ => {}
    })?;
    Ok(strings)
}

fn styles(zip: &Zip, path: &str) -> Result<Vec<Shown>> {
    let mut codes = foldhash::HashMap::default();
    let mut styles = Vec::new();
    each_element(zip, path, &mut |open| {
        let [.., parent, element] = open else { return };
        let id: u32 = element
            .get("numFmtId")
            .and_then(|id| id.parse().ok())
            .unwrap_or(0);
        match &parent.name[..] {
            "numFmts" => _ = codes.insert(id, element.owned("formatCode")),
            "cellXfs" => styles.push(Shown::of_format(id, codes.get(&id).map(String::as_str))),
            _ => {}
        }
    })?;
    Ok(styles)
}

/// The column of a reference such as `AB12`, from 0.
fn column_of(reference: &str) -> Option<usize> {
    let letters = reference.bytes().take_while(u8::is_ascii_uppercase).take(4);
    letters
        .fold(0, |column, letter| {
            column * 26 + usize::from(letter - b'A') + 1
        })
        .checked_sub(1)
}

/// The cells of an element's reference, such as `A2:C4`.
fn area_of(element: &Element) -> Option<Area> {
    let (first, last) = element.get("ref")?.split_once(':')?;
    let row = |reference: &str| {
        reference
            .trim_start_matches(char::is_alphabetic)
            .parse::<usize>()
            .ok()
    };
    Some(Area {
        rows: row(first)?.checked_sub(1)?..row(last)?,
        columns: column_of(first)?..column_of(last)? + 1,
    })
}

impl<'a> Xlsx<'a> {
    pub fn open(zip: Zip<'a>) -> Result<Self> {
        let targets = relationships::of(&zip, XLSX_PART)?;
        let path_of = |kind: &str| {
            let paths = targets
                .values()
                .filter(|target| target.kind == kind)
                .map(|target| target.path.clone());
            paths.min().unwrap_or_else(|| format!("xl/{kind}.xml"))
        };
        let mut hidden = Vec::new();
        let mut names = Vec::new();
        let mut paths = Vec::new();
        let mut epoch = civil_seconds(1899, 12, 30);
        each_element(&zip, XLSX_PART, &mut |open| {
            let [.., element] = open else { return };
            if matches!(element.get("date1904"), Some("1" | "true")) {
                epoch = civil_seconds(1904, 1, 1);
            }
            if let Some(target) = targets
                .get(&element.owned("id"))
                .filter(|_| element.name == "sheet")
            {
                names.push(element.owned("name"));
                hidden.push(element.get("state").is_some_and(|state| state != "visible"));
                paths.push(target.path.clone());
            }
        })?;
        Ok(Self {
            strings: shared_strings(&zip, &path_of("sharedStrings"))?,
            styles: styles(&zip, &path_of("styles"))?,
            hidden,
            epoch: epoch.unwrap_or_default(),
            zip,
            names,
            paths,
        })
    }

    fn spell(&self, cell: &Element, value: &str) -> String {
        let number: f64 = match (cell.get("t"), value.parse()) {
            (Some("s"), _) => {
                return value
                    .parse()
                    .ok()
                    .and_then(|at: usize| self.strings.get(at).cloned())
                    .unwrap_or_default();
            }
            (Some("b"), _) => return (value == "1").to_string(),
            (Some("e"), _) => return "#N/A".into(),
            (None | Some("n"), Ok(number)) => number,
            _ => return unescaped(value),
        };
        let shown = cell
            .get("s")
            .and_then(|style| self.styles.get(style.parse::<usize>().ok()?));
        // Spreadsheets keep times to the millisecond.
        let seconds = (number * DAY * 1e3).round() / 1e3;
        match shown {
            Some(Shown::TimeOfDay) if (0.0..1.0).contains(&number) => {
                let whole = seconds as u32;
                format!(
                    "{:02}:{:02}:{:02}",
                    whole / 3600,
                    whole / 60 % 60,
                    whole % 60
                )
            }
            Some(Shown::Date | Shown::TimeOfDay) => {
                Clock::Dates { order: None }.spell(self.epoch + seconds)
            }
            // Long ids keep every digit, and 1.5E+3 is 1500.
            _ if value.bytes().all(|byte| byte.is_ascii_digit()) => value.into(),
            _ => number.to_string(),
        }
    }

    /// The rows of totals below the tables of a sheet.
    fn totals(&self, sheet: usize) -> Result<Vec<Area>> {
        const MOST_TABLES: usize = 100;
        let targets = relationships::of(&self.zip, &self.paths[sheet])?;
        let mut paths: Vec<&str> = targets
            .values()
            .filter(|target| target.kind == "table")
            .map(|target| &target.path[..])
            .collect();
        paths.arrange_by(Ord::cmp);
        paths.dedup();
        let mut totals = Vec::new();
        for path in paths.into_iter().take(MOST_TABLES) {
            each_element(&self.zip, path, &mut |open| {
                if let [table] = open
                    && table.has("totalsRowCount", "1")
                    && let Some(Area { rows, columns }) = area_of(table)
                {
                    totals.push(Area {
                        rows: rows.end.saturating_sub(1)..rows.end,
                        columns,
                    });
                }
            })?;
        }
        Ok(totals)
    }

    pub fn text(&self, sheet: usize, most_rows: usize) -> Result<String> {
        let mut cells = Sheet::default();
        let mut rows: usize = 0;
        let mut columns: usize = 0;
        let mut value = String::new();
        xml::walk(
            &part(&self.zip, &self.paths[sheet])?,
            &mut |open, opening| {
                let [.., parent, element] = open else {
                    return Ok(ControlFlow::Continue(()));
                };
                match (&element.name[..], opening) {
                    ("row", true) => {
                        rows = element
                            .get("r")
                            .and_then(|number| number.parse().ok())
                            .unwrap_or(rows.saturating_add(1));
                        columns = 0;
                    }
                    ("v" | "t", false) if parent.name != "rPh" => value += &element.text,
                    ("mergeCell", false) => cells.merged.extend(area_of(element)),
                    ("c", false) => {
                        let column = element.get("r").and_then(column_of).unwrap_or(columns);
                        cells.put(rows.saturating_sub(1), column, &self.spell(element, &value))?;
                        columns = column + 1;
                        value.clear();
                    }
                    _ => {}
                }
                Ok(if rows > most_rows {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                })
            },
        )?;
        for area in self.totals(sheet)? {
            cells.clear(&area);
        }
        cells.finish()
    }
}

//! Excel's `.xlsx` (ECMA-376).

use super::sheet::{Sheet, part};
use crate::error::Result;
use crate::network::{Clock, civil_seconds};
use crate::read::unpack::{XLSX_PART, Zip};
use crate::read::xml::{self, Element};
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
    paths: Vec<String>,
    strings: Vec<String>,
    /// By style number.
    styles: Vec<Shown>,
    /// Day 0, in seconds since 1970.
    epoch: f64,
}

/// Tells `visit` of each element of a part as it closes, after its ancestors. A missing part has none.
fn each_element(zip: &Zip, path: &str, visit: &mut dyn FnMut(&[Element])) -> Result<()> {
    if !zip.has(path) {
        return Ok(());
    }
    xml::walk(&part(zip, path)?, &mut |open, opening| {
        if !opening {
            visit(open);
        }
        Ok(ControlFlow::Continue(()))
    })
}

fn shared_strings(zip: &Zip) -> Result<Vec<String>> {
    let mut strings = Vec::new();
    let mut text = String::new();
    each_element(zip, "xl/sharedStrings.xml", &mut |open| match open {
        // `rPh` holds a reading aid, not the text.
        [.., parent, element] if element.name == "t" && parent.name != "rPh" => {
            text += &element.text
        }
        [.., element] if element.name == "si" => strings.push(std::mem::take(&mut text)),
        _ => {}
    })?;
    Ok(strings)
}

fn styles(zip: &Zip) -> Result<Vec<Shown>> {
    let mut codes = foldhash::HashMap::default();
    let mut styles = Vec::new();
    each_element(zip, "xl/styles.xml", &mut |open| {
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

impl<'a> Xlsx<'a> {
    pub fn open(zip: Zip<'a>) -> Result<Self> {
        let mut targets = foldhash::HashMap::default();
        each_element(&zip, "xl/_rels/workbook.xml.rels", &mut |open| {
            if let [_, relationship] = open {
                targets.insert(relationship.owned("Id"), relationship.owned("Target"));
            }
        })?;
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
                paths.push(
                    target
                        .strip_prefix('/')
                        .map_or_else(|| format!("xl/{target}"), str::to_owned),
                );
            }
        })?;
        Ok(Self {
            strings: shared_strings(&zip)?,
            styles: styles(&zip)?,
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
            (None | Some("n"), Ok(number)) => number,
            _ => return value.into(),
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
        cells.finish()
    }
}

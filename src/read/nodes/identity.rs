//! Finds the column that names the nodes, their side, and whether there is a header.

use super::{NodeOptions, Sheet, VectorColumn};
use crate::error::{Result, quoted};
use crate::network::{Dataset, Datum, Side};
use crate::read::cells::{is_missing, numbers::is_number};
use crate::read::meaning::words::{Heading, Subject, side_name};
use crate::read::options::Column;
use crate::read::table::{Grid, SAMPLE_ROWS, Table, column, no_links};
use serde_json::json;

/// In a wide table, only so many columns at each end could be the ids.
const OUTER_COLUMNS: usize = 24;
/// A reading is a rival of the best if it matches this share as many names…
const RIVAL_SHARE: f64 = 0.9;
/// …and its side is not covered worse by more than this.
const COVER_GAP: f64 = 0.2;

#[derive(Clone, Copy)]
pub(super) struct Identity {
    pub column: usize,
    pub side: Side,
    /// Different names that the network has.
    pub matched: usize,
    /// Rows with such a name.
    matched_rows: usize,
}

fn is_id_heading(name: &str) -> bool {
    let heading = Heading::new(name);
    heading.is_identifier()
        || heading.is_one_of("id name node key label")
        || matches!(heading.subject(), Subject::Kind(_))
}

/// Every column on every side, with how many of its cells are nodes; and the count of rows.
fn count_matches(
    sheet: &Sheet,
    columns: &[usize],
    sides: &[Side],
    dataset: &Dataset,
) -> Result<(Vec<Identity>, usize)> {
    let mut readings = Vec::new();
    for &column in columns {
        for &side in sides {
            readings.push((
                Identity {
                    column,
                    side,
                    matched: 0,
                    matched_rows: 0,
                },
                foldhash::HashSet::default(),
            ));
        }
    }
    let mut rows = 0;
    sheet.each(|cells| {
        rows += 1;
        for (reading, seen) in &mut readings {
            if let Some(id) = cells
                .get(reading.column)
                .and_then(|name| dataset.find(name, reading.side))
            {
                reading.matched += usize::from(seen.insert(id));
                reading.matched_rows += 1;
            }
        }
        crate::network::check_node_count(rows)
    })?;
    Ok((readings.into_iter().map(|entry| entry.0).collect(), rows))
}

fn first_row_is_header(
    rows: &[Vec<&str>],
    dataset: &Dataset,
    options: &NodeOptions,
) -> Result<bool> {
    let (first, below) = rows.split_first().ok_or_else(no_links)?;
    let is_node = |name: &str| {
        dataset
            .find(name, Side::Source)
            .or(dataset.find(name, Side::Target))
            .is_some()
    };
    let mut as_header = 0;
    let mut as_node = 0;
    for (place, &cell) in first.iter().enumerate() {
        let mut others = column(below, place)
            .filter(|other| !is_missing(other))
            .peekable();
        let is_over_numbers = others.peek().is_some() && others.clone().all(is_number);
        let is_requested = options.id == Some(Column::Header(cell.into()))
            || options.columns.contains_key(cell) && !is_number(cell);
        let is_word = !cell.is_empty() && !is_number(cell);
        if is_requested
            || is_word && is_over_numbers && !is_missing(cell)
            || cell.is_empty() && place == 0
        {
            return Ok(true);
        }
        if is_node(cell) || is_number(cell) || !cell.is_empty() && others.any(|other| other == cell)
        {
            as_node += 1;
        } else if is_id_heading(cell) || dataset.attributes().column(cell).is_some() {
            as_header += 1;
        }
    }
    if as_node + as_header > 0 {
        return Ok(as_header >= as_node);
    }
    let first = quoted(&first.join(", "));
    Err(error!(
        AmbiguousInput,
        "The first row ({first}) may be a header or a node. Choose one, or set header."
    )
    .choice(
        format!("{first} names the columns"),
        json!({ "header": true }),
    )
    .choice(format!("{first} is a node"), json!({ "header": false })))
}

fn sheet<'a>(table: &'a Table<'a>, dataset: &Dataset, options: &NodeOptions) -> Result<Sheet<'a>> {
    let sample = Grid::sample(&*table.rows, SAMPLE_ROWS)?;
    let rows = sample.to_rows();
    let first = rows.first().ok_or_else(no_links)?;
    let skips_first = table.header.is_none()
        && options
            .header
            .map_or_else(|| first_row_is_header(&rows, dataset, options), Ok)?;
    let mut names = table.header.clone().unwrap_or_default();
    if skips_first {
        // R writes no cell above its row names.
        let lacks_first =
            rows.len() > 1 && rows[1..].iter().all(|row| row.len() == first.len() + 1);
        names.extend(lacks_first.then(String::new));
        names.extend(first.iter().map(|&cell| cell.to_owned()));
    }
    let has_header = !names.is_empty();
    if !has_header {
        names.resize(rows.iter().map(Vec::len).max().unwrap_or(0), String::new());
    }
    for (place, name) in names
        .iter_mut()
        .enumerate()
        .filter(|entry| entry.1.is_empty())
    {
        *name = format!("column {place}");
    }
    Ok(Sheet {
        table,
        names,
        has_header,
        skips_first,
    })
}

/// The sides that a table could be of. One that already has all of its known columns is the only one.
fn open_sides(names: &[&str], dataset: &Dataset, options: &NodeOptions) -> Result<Vec<Side>> {
    if dataset.shape.sides.is_none() {
        if options.side == Some(Side::Target) {
            fail!(
                InvalidOption,
                "Option side is for bipartite networks. Leave it out, or read the network with bipartite."
            );
        }
        return Ok(vec![Side::Source]);
    }
    let known = dataset.attributes();
    let has_all = |side: Side| {
        let has = |name: &&str| {
            let data = known.column(name).map_or(&[][..], |column| &column.data);
            known
                .keys()
                .iter()
                .zip(data)
                .any(|(key, datum)| key.0 == side && *datum != Datum::Empty)
        };
        names.iter().filter(|name| has(name)).count() + 1 == names.len()
    };
    let mut sides = vec![Side::Source, Side::Target];
    sides.sort_by_key(|&side| !has_all(side));
    Ok(options.side.map_or(sides, |side| vec![side]))
}

fn question(sheet: &Sheet, rivals: &[Identity], dataset: &Dataset) -> crate::Error {
    let mut question = error!(
        AmbiguousInput,
        "It is not clear which nodes the table is about. Choose a reading, or set id and side."
    );
    for rival in rivals {
        let mut options = json!({ "id": rival.column });
        let mut nodes = "the nodes".to_owned();
        if let Some(names) = &dataset.shape.sides {
            options["side"] = json!(["source", "target"][rival.side as usize]);
            nodes = format!("the side {}", quoted(&names[rival.side as usize]));
        }
        let label = format!(
            "{} names {nodes}, and matches {}",
            quoted(&sheet.names[rival.column]),
            rival.matched
        );
        question = question.choice(label, options);
    }
    question
}

pub(super) fn find<'a>(
    table: &'a Table<'a>,
    vectors: &[VectorColumn],
    dataset: &Dataset,
    options: &NodeOptions,
) -> Result<(Sheet<'a>, Identity)> {
    let sheet = sheet(table, dataset, options)?;
    let width = sheet.names.len();
    let is_attribute =
        |&column: &usize| dataset.attributes().column(&sheet.names[column]).is_some();
    let could_be_id = |column: &usize| {
        let is_outer = *column < OUTER_COLUMNS || column + OUTER_COLUMNS >= width;
        is_outer
            && !(sheet.has_header && is_attribute(column))
            && !options.columns.contains_key(&sheet.names[*column])
    };
    let columns: Vec<usize> = match &options.id {
        Some(id) => vec![sheet.find(id, "id")?],
        None => (0..width).filter(could_be_id).collect(),
    };
    let names: Vec<&str> = sheet
        .names
        .iter()
        .chain(vectors.iter().map(|vector| &vector.name))
        .map(String::as_str)
        .collect();
    let sides = open_sides(&names, dataset, options)?;
    let (mut readings, rows) = count_matches(&sheet, &columns, &sides, dataset)?;
    if rows == 0 {
        return Err(no_links());
    }

    let size = dataset.size();
    let side_size = |side: Side| [size.sources, size.targets][side as usize];
    let is_headed = |reading: &Identity| {
        options.id.is_some() || sheet.has_header && is_id_heading(&sheet.names[reading.column])
    };
    // Ages and counts match numbered nodes by chance, but they repeat, or match only a few.
    let is_plausible = |reading: &Identity| {
        let is_key = reading.matched as f64 >= RIVAL_SHARE * reading.matched_rows as f64;
        let is_broad = 2 * reading.matched >= rows.min(side_size(reading.side));
        reading.matched > 0
            && (is_headed(reading)
                || (is_key || reading.column == 0) && (is_broad || reading.column == 0))
    };
    // Newcomers alone are welcome if everything else in the table is an attribute already.
    let known = names
        .iter()
        .filter(|name| dataset.attributes().column(name).is_some())
        .count();
    let goes_on = sheet.has_header && known > 0 && known + 1 == names.len();
    let first = readings.first().copied();
    readings.retain(is_plausible);
    let most = readings.iter().map(|reading| reading.matched).max();
    let Some(most) = most else {
        return match first.filter(|_| goes_on) {
            Some(identity) => Ok((sheet, identity)),
            None => fail!(
                InvalidInput,
                "No column of the table holds the names of the network's nodes, so nothing was added. Names must match exactly; nodes() lists them."
            ),
        };
    };
    readings.retain(|reading| reading.matched as f64 >= RIVAL_SHARE * most as f64);

    let mut prefer = |is_better: &dyn Fn(&Identity) -> bool| {
        if readings.iter().any(is_better) {
            readings.retain(is_better);
        }
    };
    let names_its_side = |reading: &Identity| {
        let own = dataset
            .shape
            .sides
            .as_ref()
            .map(|names| &names[reading.side as usize]);
        own.is_some() && side_name(&sheet.names[reading.column]).as_ref() == own
    };
    let covers_its_side = |reading: &Identity| {
        reading.matched as f64 >= (1.0 - COVER_GAP) * rows.max(side_size(reading.side)) as f64
    };
    prefer(&names_its_side);
    prefer(&covers_its_side);
    prefer(&is_headed);
    // Gephi writes each id again as a label.
    prefer(&|reading| Heading::new(&sheet.names[reading.column]).is_one_of("id"));
    match readings[..] {
        [only] => Ok((sheet, only)),
        _ => Err(question(&sheet, &readings, dataset)),
    }
}

//! Finds the column that names the nodes, their side, and whether there is a header.

use super::{NodeOptions, NodeSheet, VectorColumn};
use crate::error::{Result, quoted};
use crate::network::{Attribute, Attributes, Dataset, Datum, Side};
use crate::read::cells::{is_missing, numbers::is_number};
use crate::read::meaning::words::{Heading, Headings, Subject, side_name};
use crate::read::options::Column;
use crate::read::table::{Grid, SAMPLE_ROWS, Table, column, no_links};
use serde_json::json;

/// In a wide table, only so many columns at each end could be the ids.
const OUTER_COLUMNS: usize = 24;
/// A reading is a rival of the best if it matches this share as many names.
const RIVAL_SHARE: f64 = 0.9;
/// A table covers a side if their names are the same to this share.
const COVER: f64 = 0.8;
/// So few ids can all match the wrong side by chance.
const FEW_ROWS: usize = 4;

#[derive(Clone, Copy)]
pub(super) struct Identity {
    pub column: usize,
    pub side: Side,
    /// Different names that the network has.
    pub matched: usize,
    /// Rows with such a name.
    matched_rows: usize,
}

/// pandas writes the ids of a column with gaps as 2.0.
pub(super) fn node_name<'a>(cell: &'a str, side: Side, dataset: &Dataset) -> &'a str {
    let whole = cell
        .strip_suffix(".0")
        .filter(|whole| whole.parse::<u64>().is_ok());
    whole
        .filter(|_| dataset.find(cell, side).is_none())
        .unwrap_or(cell)
}

fn is_id_heading(name: &str) -> bool {
    let heading = Heading::new(name);
    heading.is_identifier()
        || heading.is_one_of("id name node key label")
        || matches!(heading.subject(), Subject::Kind(_))
}

/// Every column on every side, with how many of its cells are nodes; and the count of rows.
fn count_matches(
    sheet: &NodeSheet,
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
                .and_then(|name| dataset.find(node_name(name, reading.side, dataset), reading.side))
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

fn sheet<'a>(
    table: &'a Table<'a>,
    dataset: &Dataset,
    options: &NodeOptions,
) -> Result<NodeSheet<'a>> {
    let sample = Grid::sample(&*table.rows, SAMPLE_ROWS)?;
    let rows = sample.to_rows();
    let first = rows.first().ok_or_else(no_links)?;
    let is_links = |row: &[&str]| Headings::new(&row[..row.len().min(2)]).is_plainly_a_header();
    if options.id.is_none() && is_links(first) {
        fail!(
            InvalidInput,
            "This is a list of links, not of nodes. Give a table with one node a row, or name its id column."
        );
    }
    // word2vec's files open with their counts of rows and numbers.
    let gives_size = first.len() == 2
        && rows
            .get(1)
            .is_some_and(|row| row.len() > 2 && first[1].parse() == Ok(row.len() - 1));
    let skips_first = gives_size
        || table.header.is_none()
            && options
                .header
                .map_or_else(|| first_row_is_header(&rows, dataset, options), Ok)?;
    let mut names = table.header.clone().unwrap_or_default();
    if skips_first && !gives_size {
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
    Ok(NodeSheet {
        table,
        names,
        has_header,
        skips_first,
    })
}

fn open_sides(dataset: &Dataset, options: &NodeOptions) -> Result<Vec<Side>> {
    match (options.side, &dataset.shape.sides) {
        (Some(Side::Target), None) => fail!(
            InvalidOption,
            "Option side is for bipartite networks. Leave it out, or read the network with bipartite."
        ),
        (Some(side), _) => Ok(vec![side]),
        (None, None) => Ok(vec![Side::Source]),
        (None, Some(_)) => Ok(vec![Side::Source, Side::Target]),
    }
}

/// How many of some columns the nodes of a side already have.
fn known_on(side: Side, names: &[&str], known: &Attributes) -> usize {
    let is_filled = |column: &&Attribute| {
        known
            .keys()
            .iter()
            .zip(&column.data)
            .any(|(key, datum)| key.0 == side && *datum != Datum::Empty)
    };
    names
        .iter()
        .filter_map(|name| known.column(name))
        .filter(is_filled)
        .count()
}

/// What a header says of its column holding the ids, the strongest first.
#[derive(Clone, Copy, PartialEq, PartialOrd, Eq, Ord)]
enum Claim {
    /// The caller named it, or it is called as the side is.
    Certain,
    Id,
    Name,
    Likely,
    None,
    /// pandas and R write row numbers under no name.
    RowNumber,
    OtherSide,
}

fn claim(sheet: &NodeSheet, reading: &Identity, dataset: &Dataset, options: &NodeOptions) -> Claim {
    let name = &sheet.names[reading.column];
    let heading = Heading::new(name);
    let own = side_name(name);
    let sides = dataset
        .shape
        .sides
        .as_ref()
        .filter(|sides| sides[0] != sides[1] && options.side.is_none());
    match sides.and_then(|sides| sides.iter().position(|side| Some(side) == own.as_ref())) {
        Some(side) if side != reading.side as usize => Claim::OtherSide,
        Some(_) => Claim::Certain,
        None if options.id.is_some() => Claim::Certain,
        None if !sheet.has_header && reading.column == 0 => Claim::Likely,
        None if !sheet.has_header => Claim::None,
        None if sheet.is_row_number(reading.column) => Claim::RowNumber,
        None if heading.is_one_of("id node key") => Claim::Id,
        None if heading.is_one_of("name") => Claim::Name,
        None if is_id_heading(name) => Claim::Likely,
        None => Claim::None,
    }
}

fn question(sheet: &NodeSheet, rivals: &[Identity], dataset: &Dataset) -> crate::Error {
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
) -> Result<(NodeSheet<'a>, Identity)> {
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
    let (mut readings, rows) =
        count_matches(&sheet, &columns, &open_sides(dataset, options)?, dataset)?;
    if rows == 0 {
        return Err(no_links());
    }

    let size = dataset.size();
    let side_size = |reading: &Identity| [size.sources, size.targets][reading.side as usize];
    let claim = |reading: &Identity| claim(&sheet, reading, dataset, options);
    let known = |reading: &Identity| known_on(reading.side, &names, dataset.attributes());
    let covers_its_side =
        |reading: &Identity| reading.matched as f64 >= COVER * rows.max(side_size(reading)) as f64;
    // Newcomers alone are welcome in a table that goes on from an earlier one, or only lists them.
    let is_of_newcomers = |reading: &Identity| {
        let goes_on = known(reading) > 0
            && (claim(reading) <= Claim::Likely || known(reading) + 1 == names.len());
        sheet.has_header && (goes_on || names.len() == 1 && claim(reading) <= Claim::Name)
    };
    // Ages and counts match numbered nodes by chance, but they repeat, or match only a few.
    let is_plausible = |reading: &Identity| match claim(reading) {
        Claim::OtherSide => false,
        _ if reading.matched == 0 => is_of_newcomers(reading),
        Claim::None => {
            reading.matched == reading.matched_rows
                && 2 * reading.matched >= rows.min(side_size(reading))
        }
        _ => true,
    };
    let unmatched_id = readings
        .iter()
        .copied()
        .find(|reading| claim(reading) <= Claim::Id && !is_plausible(reading));
    readings.retain(is_plausible);

    let most = readings
        .iter()
        .map(|reading| reading.matched)
        .max()
        .unwrap_or(0);
    let mut prefer = |is_better: &dyn Fn(&Identity) -> bool| {
        if readings.iter().any(is_better) {
            readings.retain(is_better);
        }
    };
    prefer(&|reading| claim(reading) == Claim::Certain);
    prefer(&|reading| {
        claim(reading) != Claim::RowNumber && reading.matched > 0 || known(reading) > 0
    });
    prefer(&|reading| {
        2 * reading.matched >= most || known(reading) > 0 && claim(reading) <= Claim::Id
    });
    let strongest = readings.iter().map(claim).min();
    let is_strongest = |reading: &Identity| Some(claim(reading)) == strongest;
    // A weaker claim is still a rival if it alone fits the network well.
    let is_beyond_doubt = readings
        .iter()
        .any(|reading| is_strongest(reading) && covers_its_side(reading));
    readings
        .retain(|reading| is_strongest(reading) || !is_beyond_doubt && covers_its_side(reading));
    // Of two sides that claim alike, the one that fits far better wins, unless the table is
    // short and the other already has its columns.
    let rivals = readings.clone();
    readings.retain(|reading| {
        let beats_it = |other: &Identity| {
            let covers_better = covers_its_side(other) && !covers_its_side(reading);
            other.column == reading.column
                && (covers_better || RIVAL_SHARE * other.matched as f64 > reading.matched as f64)
        };
        !rivals.iter().any(beats_it) || rows < FEW_ROWS && known(reading) > 0
    });

    match (&readings[..], unmatched_id) {
        ([], _) => fail!(
            InvalidInput,
            "No column of the table holds the names of the network's nodes, so nothing was added. Names must match exactly; nodes() lists them."
        ),
        (&[only], Some(id)) if claim(&only) >= Claim::None && !covers_its_side(&only) => {
            Err(question(&sheet, &[only, id], dataset))
        }
        (&[only], _) => Ok((sheet, only)),
        _ => Err(question(&sheet, &readings, dataset)),
    }
}

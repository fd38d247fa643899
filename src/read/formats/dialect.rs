//! Works out how a text table is written: its comments, delimiter, titles and header.

use super::delimited::{Comments, Delimited};
use super::header::{self, usual_width};
use crate::error::Result;
use crate::network::{Note, counted};
use crate::read::cells::numbers;
use crate::read::lines::{line_count, lines};
use crate::read::options::{Delimiter, Layout, ReadOptions};
use crate::read::table::{Direction, Format, Grid, Place, RowSource, SAMPLE_ROWS, Table, no_links};

/// How many rows are tried with each delimiter.
const TRIAL_ROWS: usize = 200;
const NEARLY_ALL: f64 = 0.9;

fn delimiter(text: &str, comments: Comments) -> Result<Delimiter> {
    let sample = |delimiter| {
        Grid::sample(
            &Delimited {
                text,
                delimiter,
                comments,
                after_line: 0,
            },
            TRIAL_ROWS,
        )
    };
    let by_blanks = sample(Delimiter::Blanks)?;
    let by_blanks = by_blanks.to_rows();
    let (blank_width, blank_share) = usual_width(&by_blanks);
    let mut best = (Delimiter::Blanks, 0, 0.0);
    // A mark that occurs only between quotes is part of the names.
    let outside_quotes: String = text.split('"').step_by(2).collect();
    let marks = [
        (Delimiter::Tab, "\t"),
        (Delimiter::Semicolon, ";"),
        (Delimiter::Bar, "|"),
        (Delimiter::Comma, ","),
        (Delimiter::Colons, "::"),
    ];
    for (delimiter, mark) in marks {
        if !outside_quotes.contains(mark) && text.starts_with('"') || !text.contains(mark) {
            continue;
        }
        let (width, share) = usual_width(&sample(delimiter)?.to_rows());
        // Names such as std::vec hold colons too, but not in every row alike.
        let is_over_tags = delimiter == Delimiter::Colons
            && best.0 == Delimiter::Bar
            && share == best.2
            && width > best.1;
        if is_over_tags || share > best.2 && (delimiter != Delimiter::Colons || blank_share < share)
        {
            best = (delimiter, width, share);
        }
    }
    let (marked, width, share) = best;
    let by_mark = sample(marked)?;
    let marked_share = by_mark.to_rows().iter().filter(|row| row.len() > 1).count() as f64
        / by_mark.len().max(1) as f64;
    let mut words = by_blanks
        .iter()
        .skip(usize::from(by_blanks.len() > 1))
        .flatten();
    let blanks_win = match marked {
        // Numbers between a mix of spaces and tabs.
        Delimiter::Tab
            if blank_width > width && words.clone().all(|word| numbers::is_number(word)) =>
        {
            true
        }
        // The commas are decimal marks.
        Delimiter::Comma
            if blank_width >= 3
                && words.all(|word| !word.contains(',') || numbers::is_number(word)) =>
        {
            true
        }
        Delimiter::Tab => blank_share > share && (blank_width == width || share < 0.5),
        // Baskets differ in length under either, and most of them hold the mark.
        _ => blank_share > share && share < 0.5 && (blank_share > NEARLY_ALL || marked_share < 0.5),
    };
    Ok(if blanks_win {
        Delimiter::Blanks
    } else {
        marked
    })
}

/// Labels may start with `#` (hashtags, channels). They do if a second cell does, or if most lines do.
fn comments(text: &str) -> Comments {
    let rows = lines(text).take(SAMPLE_ROWS).map(|(_, line)| line.trim());
    let rows: Vec<&str> = rows
        .filter(|line| !line.is_empty() && !Comments::Spaced.covers(line))
        .collect();
    let tagged = |cell: &&str| {
        cell.starts_with('#') && Comments::All.covers(cell) && !Comments::Spaced.covers(cell)
    };
    let second_is_tagged = |line: &&str| {
        let marks: &[char] = if line.contains([',', ';', '\t', '|']) {
            &[',', ';', '\t', '|']
        } else {
            &[' ']
        };
        line.split(marks)
            .map(str::trim)
            .filter(|cell| !cell.is_empty())
            .nth(1)
            .is_some_and(|cell| tagged(&cell))
    };
    let plain = rows.iter().filter(|line| !tagged(line)).count();
    let at_the_top = rows.iter().take_while(|line| tagged(line)).count();
    let mostly_tagged =
        !rows.is_empty() && (plain == 0 || (rows.len() - plain - at_the_top) * 2 >= rows.len());
    if mostly_tagged || rows.iter().any(second_is_tagged) {
        Comments::Spaced
    } else {
        Comments::All
    }
}

/// A header inside the comments above the table, split like the table or by blanks or commas.
fn commented_header(
    above: &[&str],
    delimiter: Delimiter,
    width: usize,
    options: &ReadOptions,
) -> Option<Vec<String>> {
    above.iter().rev().find_map(|line| {
        let text = line.trim_start_matches(['#', '%', ' ', '\t']);
        [delimiter, Delimiter::Comma, Delimiter::Blanks]
            .into_iter()
            .find_map(|delimiter| {
                let grid = Grid::sample(
                    &Delimited {
                        text,
                        delimiter,
                        comments: Comments::None,
                        after_line: 0,
                    },
                    1,
                )
                .ok()?;
                let cells = grid.to_rows().pop().filter(|cells| cells.len() == width)?;
                let is_next_to_the_table =
                    delimiter != Delimiter::Blanks && above.last() == Some(line);
                (header::names_ends(&cells, options)
                    || is_next_to_the_table && header::names_a_kind(&cells))
                .then(|| cells.into_iter().map(str::to_owned).collect())
            })
    })
}

/// Whether the first row is no link but the numbers of nodes and of links, as `34 78` or `34 34 78`.
fn gives_size(source: &Delimited, rows: &[Vec<&str>]) -> Result<bool> {
    let whole = |cell: &&str| cell.parse::<usize>().ok();
    let Some((first, below)) = rows.split_first().filter(|(first, _)| first.len() <= 3) else {
        return Ok(false);
    };
    let (Some(nodes), Some(links)) = (first.first().and_then(whole), first.last().and_then(whole))
    else {
        return Ok(false);
    };
    let mut ids = below.iter().flat_map(|row| row.iter().take(2));
    let repeats = first.len() == 2 || first.get(1) == first.first();
    if links <= nodes
        || links < below.len()
        || !repeats
        || !ids.all(|id| whole(id).is_none_or(|id| id <= nodes))
    {
        return Ok(false);
    }
    let mut count = 0;
    source.each(&mut |_, _| {
        count += 1;
        Ok(std::ops::ControlFlow::Continue(()))
    })?;
    Ok(links > 3 && count - 1 == links)
}

/// Whether several pairs are followed by a number, and none by anything else.
fn has_some_weights(rows: &[Vec<&str>]) -> bool {
    let mut longer = rows.iter().filter(|row| row.len() > 2);
    longer.clone().count() > 1 && longer.all(|row| row.len() == 3 && numbers::is_number(row[2]))
}

/// How many first rows are one cell that comes nowhere else.
fn titles_above_baskets(rows: &[Vec<&str>]) -> usize {
    let uses = |text: &str| rows.iter().flatten().filter(|&&cell| cell == text).count();
    let is_title = |row: &&Vec<&str>| {
        row.iter().skip(1).all(|cell| cell.is_empty())
            && row.first().is_some_and(|text| uses(text) == 1)
    };
    rows.iter()
        .take(header::MOST_TITLES.min(rows.len().saturating_sub(1)))
        .take_while(is_title)
        .count()
}

pub(super) fn table<'a>(text: &'a str, options: &ReadOptions) -> Result<Table<'a>> {
    // Blank lines and comments may be most of the file, so they are passed over only once.
    let is_row = |line: &&str| {
        !line.trim_ascii().is_empty()
            && (options.comments == Some(false) || !Comments::Spaced.covers(line))
    };
    let head: Vec<&str> = lines(text)
        .map(|(_, line)| line)
        .filter(is_row)
        .take(SAMPLE_ROWS)
        .collect();
    if head.is_empty() {
        return Err(no_links());
    }
    let head = head.join("\n");
    let comments = options.comments.map_or_else(
        || comments(&head),
        |all| if all { Comments::All } else { Comments::None },
    );
    let delimiter = match options.delimiter {
        Some(delimiter) => delimiter,
        // A fault in the rows is reported later, with its true line number.
        None => delimiter(&head, comments).unwrap_or(Delimiter::Comma),
    };
    let mut source = Delimited {
        text,
        delimiter,
        comments,
        after_line: 0,
    };
    let sample = Grid::sample(&source, SAMPLE_ROWS)?;
    let rows = sample.to_rows();
    if let Some(matrix) = super::matrix::table(&source, &rows, options)? {
        return Ok(matrix);
    }
    let top = match gives_size(&source, &rows)? {
        _ if matches!(
            options.layout,
            Some(Layout::Adjacency | Layout::Transposed | Layout::Baskets)
        ) && options.header != Some(true) =>
        {
            header::Top {
                titles: if options.layout == Some(Layout::Baskets) {
                    titles_above_baskets(&rows)
                } else {
                    0
                },
                header: None,
                width: usual_width(&rows).0,
            }
        }
        true => header::Top {
            titles: 1,
            header: None,
            width: usual_width(&rows).0,
        },
        false => header::find(&rows, options)?,
    };
    let line_of = |row: usize| match (row < sample.len()).then(|| sample.place(row)) {
        Some(Place::Line(line)) => line,
        _ => usize::MAX,
    };
    let first_row = top.titles + usize::from(top.header.is_some());
    if first_row > 0 {
        let breaks: usize = rows[first_row - 1]
            .iter()
            .map(|cell| line_count(cell) - 1)
            .sum();
        source.after_line = line_of(first_row - 1) + breaks;
    }

    let above: Vec<&str> = lines(text)
        .take(line_of(0).min(SAMPLE_ROWS) - 1)
        .map(|(_, line)| line)
        .collect();
    let is_widened = top.header.is_none()
        && top.width == 2
        && has_some_weights(&rows[first_row.min(rows.len())..]);
    let mut table = Table::new(
        Format::Table,
        top.header,
        top.width + usize::from(is_widened),
        source,
    );
    table.delimiter = Some(delimiter);
    if table.header.is_none() && options.header != Some(false) {
        table.header = commented_header(&above, delimiter, top.width, options);
    }
    read_comments(&above, &mut table);
    table.declared.quotes_text = head.starts_with('"') && !head.contains("\"NA\"");
    if top.titles > 0 {
        table.notes.push(Note::new(
            "title-rows",
            format!("Skipped {} above the table.", counted(top.titles, "row")),
        ));
    }
    if let Some(line) = first_comment_below(text, comments, line_of(0)) {
        let message = format!(
            "Skipped comment lines inside the table, the first at line {line}. If they are links, set comments: false."
        );
        table.notes.push(Note::new("comments", message));
    }
    Ok(table)
}

/// Takes what the comments above a table of KONECT's or SNAP's declare.
fn read_comments(above: &[&str], table: &mut Table) {
    let words = |line: usize| {
        above
            .get(line)
            .and_then(|line| line.strip_prefix('%'))
            .unwrap_or_default()
            .split_whitespace()
    };
    // KONECT's first line gives the kind of network, and its columns have a fixed order.
    if let Some(kind @ ("sym" | "asym" | "bip")) = words(0).next() {
        table.name_columns(&["source", "target", "weight", "time"]);
        table.declared.direction =
            Direction::named(Some(if kind == "sym" { "undirected" } else { kind }));
        table.declared.two_sided = Some(kind == "bip");
        table.declared.negatives_remove = words(0).any(|word| word == "dynamic");
        table.declared.rows = words(1).next().and_then(|count| count.parse().ok());
    }
    for line in above {
        if let Some((word, _)) = line
            .strip_prefix("# ")
            .and_then(|rest| rest.split_once(" graph"))
        {
            table.declared.direction = Direction::named(Some(word));
        }
    }
}

fn first_comment_below(text: &str, comments: Comments, first_row: usize) -> Option<usize> {
    let last_mark = memchr::memrchr2(b'#', b'%', text.as_bytes())?;
    let mut candidates = lines(&text[..=last_mark]).skip(first_row);
    candidates
        .find(|(_, line)| comments == Comments::All && comments.covers(line))
        .map(|(number, _)| number)
}

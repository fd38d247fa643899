//! Each column of attributes in two forms: a kind for each node, and a direction.

use super::words::Words;
use crate::error::Result;
use crate::network::{
    Attribute, AttributeKind, Attributes, Datum, Described, Graph, Node, sort_floats,
};
use crate::random::mix;
use crate::sort::Arrange;
use crate::vectors::{Factors, Sparse, Vectors, clusters, dot};
use std::rc::Rc;

/// Texts and long vectors are cut down to this many directions.
const WIDEST: usize = 128;
/// Up to this many categories get a direction each. More share that many, by chance.
const CATEGORY_WIDTH: usize = 32;
/// A number's direction is this many waves over its rank.
const WAVES: usize = 2;
/// Up to this many different numbers are a kind each. More are cut at these ranks, finer at the ends.
const MOST_VALUES: usize = 40;
const CUTS: [f64; 12] = [
    0.01, 0.03, 0.08, 0.16, 0.28, 0.42, 0.58, 0.72, 0.84, 0.92, 0.97, 0.99,
];
/// Texts and vectors are sorted into at most this many kinds, of about this many nodes or more.
const MOST_CLUSTERS: usize = 32;
const CLUSTER_SIZE: usize = 20;

pub(super) struct Encoded {
    /// By row, and below `kind_count`.
    kinds: Vec<Option<u32>>,
    pub kind_count: usize,
    /// By row: of length 1, or 0 for an empty cell. Unrelated rows have a cosine of about 0.
    directions: Vectors,
    /// For numbers, by row: the share of the values that is smaller.
    ranks: Vec<f64>,
    words: Option<Words>,
}

impl Encoded {
    fn new(filled: &[usize], kinds: &[u32], directions: Vectors) -> Self {
        let mut by_row = vec![None; directions.count];
        for &row in filled {
            by_row[row] = Some(kinds[row]);
        }
        Self {
            kind_count: kinds.iter().max().map_or(0, |&last| last as usize + 1),
            kinds: by_row,
            directions,
            ranks: Vec::new(),
            words: None,
        }
    }

    fn of_categories(data: &[Datum], filled: &[usize]) -> Self {
        let mut names = indexmap::IndexSet::<&str, foldhash::fast::FixedState>::default();
        let mut kinds = vec![0; data.len()];
        for &row in filled {
            if let Datum::Text(name) = &data[row] {
                kinds[row] = names.insert_full(name).0 as u32;
            }
        }
        let mut directions = Vectors::zeros(data.len(), names.len().min(CATEGORY_WIDTH));
        for &row in filled {
            let own = directions.of_mut(row);
            if names.len() <= CATEGORY_WIDTH {
                own[kinds[row] as usize] = 1.0;
            } else {
                let bits = mix(u64::from(kinds[row]) + 1);
                for (bit, value) in own.iter_mut().enumerate() {
                    *value = if bits >> bit & 1 == 1 { 1.0 } else { -1.0 };
                }
            }
        }
        Self::new(filled, &kinds, directions.centred(filled).normalised())
    }

    fn of_numbers(data: &[Datum], filled: &[usize]) -> Self {
        let number = |row: usize| match data[row] {
            Datum::Number(number) => number,
            _ => 0.0,
        };
        let mut sorted: Vec<f64> = filled.iter().map(|&row| number(row)).collect();
        sort_floats(&mut sorted);
        let mut distinct = sorted.clone();
        distinct.dedup();

        let mut ranks = vec![0.0; data.len()];
        let mut kinds = vec![0; data.len()];
        let mut directions = Vectors::zeros(data.len(), 2 * WAVES);
        for &row in filled {
            let own = number(row);
            let below = sorted.partition_point(|&other| other < own);
            let up_to = sorted.partition_point(|&other| other <= own);
            ranks[row] = (below + up_to) as f64 / (2 * sorted.len()) as f64;
            kinds[row] = if distinct.len() <= MOST_VALUES {
                distinct.partition_point(|&other| other < own)
            } else {
                CUTS.partition_point(|&cut| cut < ranks[row])
            } as u32;
            for (wave, values) in directions.of_mut(row).chunks_exact_mut(2).enumerate() {
                let angle = std::f64::consts::PI * (wave + 1) as f64 * ranks[row];
                values[0] = libm::cos(angle) as f32;
                values[1] = libm::sin(angle) as f32;
            }
        }
        Self {
            ranks,
            ..Self::new(filled, &kinds, directions.centred(filled).normalised())
        }
    }

    fn of_points(points: Vectors, filled: &[usize]) -> Self {
        let directions = points.normalised().centred(filled).normalised();
        let count = (filled.len() / CLUSTER_SIZE).clamp(1, MOST_CLUSTERS);
        Self::new(filled, &clusters(&directions, filled, count), directions)
    }

    fn of_texts(data: &[Datum], filled: &[usize]) -> Self {
        let words = Words::of(data);
        let points = Factors::of(&words.matrix(), WIDEST).rows;
        Self {
            words: Some(words),
            ..Self::of_points(points, filled)
        }
    }

    fn of_vectors(data: &[Datum], filled: &[usize], width: usize) -> Self {
        /// The directions that matter are found from about this many numbers.
        const SAMPLED_NUMBERS: usize = 1_000_000;
        let mut points = Vectors::zeros(data.len(), width);
        for &row in filled {
            if let Datum::Vector(values) = &data[row] {
                points.of_mut(row).copy_from_slice(values);
            }
        }
        points = points.normalised();
        if width > WIDEST {
            let is_used = |&(_, value): &(u32, &f32)| *value != 0.0;
            let numbers: usize = filled
                .iter()
                .map(|&row| (0..).zip(points.of(row)).filter(is_used).count())
                .sum();
            let mut sample = Sparse {
                rows: 0,
                columns: width,
                entries: Vec::new(),
            };
            for &row in filled.iter().step_by(1 + numbers / SAMPLED_NUMBERS) {
                for (column, &value) in (0..).zip(points.of(row)).filter(is_used) {
                    sample.entries.push((sample.rows as u32, column, value));
                }
                sample.rows += 1;
            }
            points = points.through(&Factors::of(&sample, WIDEST).columns);
        }
        Self::of_points(points, filled)
    }

    fn of(column: &Attribute) -> Result<Self> {
        /// A few copies of a single-precision vector.
        const BYTES_PER_DIRECTION: usize = 12;
        let data = &column.data;
        let width = match column.kind {
            AttributeKind::Number | AttributeKind::Category => CATEGORY_WIDTH,
            _ => column.width().unwrap_or(WIDEST),
        };
        crate::memory::make_room(data.len() as f64 * (BYTES_PER_DIRECTION * width) as f64)?;
        let filled: Vec<usize> = (0..data.len())
            .filter(|&row| data[row] != Datum::Empty)
            .collect();
        Ok(match column.kind {
            AttributeKind::Number => Self::of_numbers(data, &filled),
            AttributeKind::Category => Self::of_categories(data, &filled),
            AttributeKind::Text => Self::of_texts(data, &filled),
            AttributeKind::Vector => Self::of_vectors(data, &filled, width),
        })
    }
}

/// The encoded attributes of one graph's nodes.
#[derive(Clone, Default)]
pub(crate) struct Profiles {
    described: Option<Described>,
    pub(super) columns: Rc<Vec<Encoded>>,
}

impl Profiles {
    pub fn of(graph: &Graph) -> Result<Self> {
        let Some(described) = &graph.attributes else {
            return Ok(Self::default());
        };
        let encode = |table: &Attributes| table.columns().iter().map(Encoded::of).collect();
        Ok(Self {
            columns: described.table.encoded(encode)?,
            described: Some(described.clone()),
        })
    }

    pub fn column_count(&self) -> usize {
        self.columns.len()
    }

    pub(super) fn width_of(&self, column: usize) -> usize {
        self.columns[column].directions.width
    }

    /// Of all columns together.
    pub fn width(&self) -> usize {
        (0..self.column_count())
            .map(|column| self.width_of(column))
            .sum()
    }

    /// A node's row, if it has a value in the column.
    #[inline]
    fn row(&self, column: usize, x: Node) -> Option<usize> {
        self.described
            .as_ref()?
            .row(x)
            .filter(|&row| self.columns[column].kinds[row].is_some())
    }

    #[inline]
    pub(super) fn kind(&self, column: usize, x: Node) -> Option<u32> {
        self.columns[column].kinds[self.described.as_ref()?.row(x)?]
    }

    pub(super) fn direction(&self, column: usize, x: Node) -> Option<&[f32]> {
        Some(self.columns[column].directions.of(self.row(column, x)?))
    }

    /// The words that two nodes share in a column, the most telling first.
    pub fn shared_words(&self, column: usize, x: Node, y: Node) -> Vec<&str> {
        let mut shared = Vec::new();
        if let (Some(words), Some(a), Some(b)) = (
            &self.columns[column].words,
            self.row(column, x),
            self.row(column, y),
        ) {
            words.shared(a, b, |word, weight| shared.push((word, weight)));
        }
        shared.arrange_by(|a, b| b.1.total_cmp(&a.1));
        shared.into_iter().map(|entry| entry.0).collect()
    }

    /// From 0 to 1, and 0 if either has no value: the same category, near ranks, or the cosine.
    pub fn likeness_in(&self, column: usize, x: Node, y: Node) -> f64 {
        let (Some(a), Some(b), Some(described)) =
            (self.row(column, x), self.row(column, y), &self.described)
        else {
            return 0.0;
        };
        let encoded = &self.columns[column];
        let mut likeness = 0.0;
        match (&encoded.words, described.table.columns()[column].kind) {
            (Some(words), _) => words.shared(a, b, |_, weight| likeness += weight),
            (_, AttributeKind::Category) => return f64::from(encoded.kinds[a] == encoded.kinds[b]),
            (_, AttributeKind::Number) => return 1.0 - (encoded.ranks[a] - encoded.ranks[b]).abs(),
            _ => {
                if let (Datum::Vector(a), Datum::Vector(b)) =
                    (described.datum(column, x), described.datum(column, y))
                {
                    let lengths = dot(a, a).sqrt() * dot(b, b).sqrt();
                    likeness = if lengths > 0.0 {
                        dot(a, b) / lengths
                    } else {
                        0.0
                    };
                }
            }
        }
        likeness.clamp(0.0, 1.0).into()
    }

    /// The mean over the columns.
    pub fn likeness(&self, x: Node, y: Node) -> f64 {
        let columns = 0..self.column_count();
        columns
            .map(|column| self.likeness_in(column, x, y))
            .sum::<f64>()
            / self.column_count().max(1) as f64
    }
}

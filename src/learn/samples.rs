//! Rows of numbers to learn from.

/// Labelled rows of equal width.
#[derive(Clone, Default)]
pub struct Samples {
    pub width: usize,
    /// Row after row.
    pub values: Vec<f32>,
    pub labels: Vec<bool>,
    /// Empty, or for each row the log odds that its way of being sampled adds. Only the stacked learner uses them.
    pub offsets: Vec<f64>,
}

impl Samples {
    pub fn len(&self) -> usize {
        self.labels.len()
    }

    #[inline]
    pub fn row(&self, row: usize) -> &[f32] {
        &self.values[row * self.width..(row + 1) * self.width]
    }

    pub fn rows(&self) -> std::slice::ChunksExact<'_, f32> {
        self.values.chunks_exact(self.width)
    }

    pub fn positives(&self) -> usize {
        self.labels.iter().filter(|&&label| label).count()
    }

    /// Rows at equal distances, no more than `most`.
    pub fn thinned(&self, most: usize) -> Self {
        let stride = self.len().div_ceil(most);
        self.pick(&(0..self.len()).step_by(stride).collect::<Vec<_>>())
    }

    /// The given rows, which may repeat.
    pub fn pick(&self, rows: &[usize]) -> Self {
        let mut values = Vec::with_capacity(rows.len() * self.width);
        for &row in rows {
            values.extend_from_slice(self.row(row));
        }
        let offsets = rows
            .iter()
            .filter_map(|&row| self.offsets.get(row))
            .copied()
            .collect();
        Self {
            width: self.width,
            values,
            offsets,
            labels: rows.iter().map(|&row| self.labels[row]).collect(),
        }
    }
}

/// The given columns of rows that are `width` wide.
pub fn project(values: &[f32], width: usize, columns: &[usize]) -> Vec<f32> {
    let mut projected = Vec::with_capacity(values.len() / width * columns.len());
    values
        .chunks_exact(width)
        .for_each(|row| projected.extend(columns.iter().map(|&column| row[column])));
    projected
}

/// Rows without labels, stored feature by feature, which is the order in which they are made.
pub struct FeatureBlock {
    pub rows: usize,
    /// Column after column.
    pub values: Vec<f32>,
}

impl FeatureBlock {
    pub fn columns(&self) -> std::slice::ChunksExact<'_, f32> {
        self.values.chunks_exact(self.rows.max(1))
    }

    /// Appends some of the rows to `out`, row after row.
    pub fn append_rows(&self, rows: &[usize], out: &mut Vec<f32>) {
        /// This many rows stay in the fastest cache while each column is written into them.
        const TILE: usize = 64;
        let width = self.columns().len();
        for tile in rows.chunks(TILE) {
            let start = out.len();
            out.resize(start + tile.len() * width, 0.0);
            for (feature, column) in self.columns().enumerate() {
                for (written, &row) in out[start..].chunks_exact_mut(width).zip(tile) {
                    written[feature] = column[row];
                }
            }
        }
    }
}

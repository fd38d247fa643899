//! Many trees as one classifier.

use super::classifier::{Arrays, Classifier, FLOOR, confidence};
use super::flat::{self, FlatTree};
use super::trees::{ABREAST, Tree};

/// A batch of rows with this many values stays in cache while every tree sees it.
const VALUES_PER_BATCH: usize = 4096;

/// Trees whose values are averaged into a probability, or added to a starting margin.
pub struct Ensemble {
    width: usize,
    trees: Vec<Tree>,
    /// The same trees in a faster form, if all are small.
    flat: Option<Vec<FlatTree>>,
    starting_margin: Option<f64>,
}

impl Ensemble {
    pub fn new(width: usize, trees: Vec<Tree>, starting_margin: Option<f64>) -> Self {
        Self {
            width,
            flat: trees.iter().map(FlatTree::new).collect(),
            trees,
            starting_margin,
        }
    }

    pub fn load(arrays: &Arrays, width: usize) -> Option<Self> {
        let features = arrays.doubles("nodeFeatures")?;
        let values = arrays.singles_of("nodeValues", features.len())?;
        let mut saved = features.iter().copied().zip(values).peekable();
        let mut trees = Vec::new();
        while saved.peek().is_some() {
            trees.push(Tree::load(&mut saved, width)?);
        }
        let starting_margin = arrays.doubles("startingMargin")?.first().copied();
        (starting_margin.is_some() || !trees.is_empty())
            .then(|| Self::new(width, trees, starting_margin))
    }

    /// Adds all trees' values for each row to `sums`.
    pub fn add(&self, rows: &[f32], sums: &mut [f64]) {
        if let Some(trees) = &self.flat {
            return flat::add(trees, rows, self.width, sums);
        }
        let batch = (VALUES_PER_BATCH / self.width)
            .next_multiple_of(ABREAST)
            .max(ABREAST);
        for (rows, sums) in rows.chunks(self.width * batch).zip(sums.chunks_mut(batch)) {
            for tree in &self.trees {
                tree.add(rows, self.width, sums);
            }
        }
    }
}

impl Classifier for Ensemble {
    fn save(&self, arrays: &mut Arrays) -> &'static str {
        let mut features = Vec::new();
        let mut values = Vec::new();
        for tree in &self.trees {
            tree.save(&mut features, &mut values);
        }
        arrays.put_whole("nodeFeatures", features);
        arrays.put_singles("nodeValues", &values);
        arrays.put_doubles("startingMargin", self.starting_margin.as_slice());
        "trees"
    }

    fn score(&self, rows: &[f32], scores: &mut Vec<f64>) {
        let mut sums = vec![0.0; rows.len() / self.width];
        self.add(rows, &mut sums);
        scores.extend(sums.into_iter().map(|sum| match self.starting_margin {
            Some(margin) => confidence(margin + sum),
            None => (sum / self.trees.len() as f64).clamp(FLOOR, 1.0),
        }));
    }

    fn work(&self) -> f64 {
        self.trees
            .iter()
            .map(|tree| f64::from(tree.nodes.len().ilog2() + 1))
            .sum()
    }
}

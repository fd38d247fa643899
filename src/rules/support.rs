//! What speaks for each candidate of one query.

use super::paths::MOST_STEPS;
use crate::network::Node;

/// What speaks for one candidate. A noisy-or is given as Σ −ln(1 − confidence), which keeps its order near 1.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct Support {
    /// The highest confidences of the path rules that lead to it.
    pub best_rules: [f32; 3],
    pub rule_count: f32,
    pub rule_noisy_or: f32,
    pub rule_cubes: f32,
    /// Of all patterns that reach it, the mean confidence and the mean of its logarithm, shifted to start at 0.
    pub rule_mean: f32,
    pub rule_log_mean: f32,
    /// By the number of steps: the highest confidence, and the sum of the confidences times the paths' weights.
    pub best_by_steps: [f32; MOST_STEPS],
    pub paths_by_steps: [f32; MOST_STEPS],
    /// Over all paths: the sum of the weights, alone and times the squared confidence.
    pub path_weight: f32,
    pub confident_paths: f32,
    /// Σ −ln(confidence) over the links that it already has with the asker. High where types exclude each other.
    pub against: f32,
    /// The highest confidences of the rules with a constant.
    pub best_constants: [f32; 2],
    pub constant_noisy_or: f32,
    /// The share of the nodes like the asker that have it as an answer: by cosine, and by its fourth power.
    pub votes: f32,
    pub close_votes: f32,
    /// What the asker's ridge regression predicts. It may be negative.
    pub regression: f32,
    /// Its likeness to the asker's present answers: the highest cosine, the mean one, and the sum of its coefficients.
    pub nearest_answer: f32,
    pub mean_answer: f32,
    pub answer_regression: f32,
}

/// Keeps the highest few values, highest first.
#[inline(always)]
pub(super) fn keep_highest<const COUNT: usize>(highest: &mut [f32; COUNT], mut value: f32) {
    if value > highest[COUNT - 1] {
        for kept in highest {
            if value > *kept {
                std::mem::swap(kept, &mut value);
            }
        }
    }
}

impl Support {
    const FIELDS: usize = size_of::<Self>() / size_of::<f32>();

    /// Raises each field to that of `other`.
    #[inline(always)]
    fn raise_to(&mut self, other: &Self) {
        let own: &mut [f32; Self::FIELDS] = bytemuck::cast_mut(self);
        let other: &[f32; Self::FIELDS] = bytemuck::cast_ref(other);
        for (own, &other) in own.iter_mut().zip(other) {
            *own = if other > *own { other } else { *own };
        }
    }

    /// Adds each field of `other`, where that is positive.
    #[inline(always)]
    fn add(&mut self, other: &Self) {
        let own: &mut [f32; Self::FIELDS] = bytemuck::cast_mut(self);
        let other: &[f32; Self::FIELDS] = bytemuck::cast_ref(other);
        for (own, &other) in own.iter_mut().zip(other) {
            *own += if other > 0.0 { other } else { 0.0 };
        }
    }

    /// An untrained guess at its chance, from 0 up, for picking the candidates that are worth a closer look.
    #[inline]
    pub fn promise(&self) -> f32 {
        let rules = self.best_rules[0] + self.best_rules[1] + 2.0 * self.rule_mean;
        let likeness =
            self.close_votes + self.regression.max(0.0) + self.answer_regression.max(0.0);
        (rules + self.best_constants[0] + likeness + self.nearest_answer / 8.0) / 4.0
    }
}

/// The supports of the nodes that have any.
pub(super) struct Supports {
    /// By node: its place in `entries`, counted from 1, or 0.
    places: Vec<u32>,
    pub entries: Vec<(Node, Support)>,
}

impl Supports {
    pub fn new(nodes: usize) -> Self {
        Self {
            places: vec![0; nodes],
            entries: Vec::new(),
        }
    }

    pub fn clear(&mut self) {
        for (y, _) in self.entries.drain(..) {
            self.places[y as usize] = 0;
        }
    }

    #[inline(always)]
    pub fn of(&mut self, y: Node) -> &mut Support {
        let place = &mut self.places[y as usize];
        if *place == 0 {
            self.entries.push((y, Support::default()));
            *place = self.entries.len() as u32;
        }
        &mut self.entries[*place as usize - 1].1
    }

    #[inline]
    pub fn get(&self, y: Node) -> Support {
        match self.places[y as usize] {
            0 => Support::default(),
            place => self.entries[place as usize - 1].1,
        }
    }

    /// The highest value and the sum of each field, among the nodes for which `is_candidate` holds.
    #[inline(always)]
    pub fn highest_and_total(&self, is_candidate: impl Fn(Node) -> bool) -> (Support, Support) {
        let (mut highest, mut total) = (Support::default(), Support::default());
        for (y, support) in &self.entries {
            if is_candidate(*y) {
                highest.raise_to(support);
                total.add(support);
            }
        }
        (highest, total)
    }
}

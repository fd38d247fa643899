//! Adam (Kingma and Ba 2015): gradient descent whose step for each weight is the running mean of its
//! gradient, divided by the root of the running mean of its square.

use crate::vectors::splat;
use wide::f32x4;

/// The share of the gradient's running mean that a step keeps.
const BETA_1: f32 = 0.9;

pub(super) struct Adam {
    /// The same for the running mean of its square.
    beta_2: f32,
    /// Keeps the divisor above 0, and idle means from decaying into subnormal numbers, which are very slow.
    epsilon: f32,
    means: Vec<f32x4>,
    squares: Vec<f32x4>,
    steps: usize,
}

impl Adam {
    /// For `size` vectors of weights.
    pub fn new(size: usize, beta_2: f32, epsilon: f32) -> Self {
        Self {
            beta_2,
            epsilon,
            means: vec![f32x4::ZERO; size],
            squares: vec![f32x4::ZERO; size],
            steps: 0,
        }
    }

    /// Multiplies the weights by `decay`, moves them against the gradients, and clears those.
    #[inline(never)]
    pub fn step(&mut self, weights: &mut [f32x4], gradients: &mut [f32x4], rate: f32, decay: f32) {
        self.steps += 1;
        // The running means start at 0, which biases them low at first.
        let correction = |beta: f32| 1.0 - libm::powf(beta, self.steps as f32);
        let rate = splat(rate * correction(self.beta_2).sqrt() / correction(BETA_1));
        let (beta_2, epsilon) = (self.beta_2, splat(self.epsilon));
        for at in 0..weights.len() {
            let gradient = std::mem::take(&mut gradients[at]);
            let mean = self.means[at] * splat(BETA_1) + gradient * splat(1.0 - BETA_1);
            self.means[at] = (mean + epsilon) - epsilon;
            let square =
                self.squares[at] * splat(beta_2) + gradient * gradient * splat(1.0 - beta_2);
            self.squares[at] = square + epsilon * epsilon;
            weights[at] =
                weights[at] * splat(decay) - self.means[at] * rate / self.squares[at].sqrt();
        }
    }
}

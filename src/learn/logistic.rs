//! The logistic function and its loss in single precision, for fits that need no more.

use crate::vectors::splat;
use std::f32::consts::{LN_2, LOG2_E};
use wide::{CmpGt, f32x4, i32x4};

/// e to some powers of 0 or less, to six digits.
#[inline(always)]
fn exp(powers: f32x4) -> f32x4 {
    /// Below this the result would be subnormal, and slow.
    const LOWEST: f32 = -60.0;
    /// Adding this rounds to a whole number, and leaves that plus 127 in the last bits.
    const ROUNDER: f32 = 12_582_912.0 + 127.0;
    let doublings = powers.fast_max(splat(LOWEST)) * splat(LOG2_E);
    let rounded = doublings + splat(ROUNDER);
    let rest = (doublings - (rounded - splat(ROUNDER))) * splat(LN_2);
    let step = |sum: f32x4, term: f32| sum * rest + splat(term);
    let high = step(step(splat(1.0 / 120.0), 1.0 / 24.0), 1.0 / 6.0);
    let series = step(step(step(high, 0.5), 1.0), 1.0);
    series * bytemuck::cast::<_, f32x4>(bytemuck::cast::<_, i32x4>(rounded) << 23)
}

/// ln(1 + x) for x from 0 to 1, by the series of 2 artanh(x / (2 + x)).
#[inline(always)]
fn ln_1p(values: f32x4) -> f32x4 {
    let ratio = values / (splat(2.0) + values);
    let step = |sum: f32x4, term: f32| sum * ratio * ratio + splat(term);
    let high = step(step(splat(2.0 / 9.0), 2.0 / 7.0), 2.0 / 5.0);
    ratio * step(step(high, 2.0 / 3.0), 2.0)
}

/// The four values from `start` on, with zeros past the end.
#[inline(always)]
fn four(values: &[f32], start: usize) -> f32x4 {
    match values[start..].first_chunk::<4>() {
        Some(&four) => four.into(),
        None => {
            std::array::from_fn::<_, 4, _>(|lane| *values.get(start + lane).unwrap_or(&0.0)).into()
        }
    }
}

/// Replaces each margin by its chance, and returns the weighted sum of the log losses. A label is 0 or 1.
#[inline(never)]
pub(super) fn into_chances(margins: &mut [f32], labels: &[f32], weights: Option<&[f32]>) -> f64 {
    let mut total = 0.0;
    for start in (0..margins.len()).step_by(4) {
        let margin = four(margins, start);
        let odds = exp(-margin.abs());
        let (one, is_likely) = (splat(1.0), margin.cmp_gt(f32x4::ZERO));
        let chances = (is_likely.blend(one, odds) / (one + odds)).to_array();
        let mut losses = (margin & is_likely) - margin * four(labels, start) + ln_1p(odds);
        if let Some(weights) = weights {
            losses *= four(weights, start);
        }
        let losses = losses.to_array();
        if let Some(own) = margins[start..].first_chunk_mut() {
            *own = chances;
            total += f64::from((losses[0] + losses[1]) + (losses[2] + losses[3]));
            continue;
        }
        for (lane, own) in margins[start..].iter_mut().enumerate() {
            *own = chances[lane];
            total += f64::from(losses[lane]);
        }
    }
    total
}

#[test]
fn it_agrees_with_double_precision() {
    use super::classifier::{log_loss, sigmoid};
    let margins: Vec<f32> = (-50..51).map(|step| step as f32 * 0.3).collect();
    let labels: Vec<f32> = (0..101).map(|row| (row % 2) as f32).collect();
    let mut chances = margins.clone();
    let mut loss = into_chances(&mut chances, &labels, Some(&[0.5; 101]));
    for ((&margin, &label), &chance) in margins.iter().zip(&labels).zip(&chances) {
        assert!((f64::from(chance) / sigmoid(margin.into()) - 1.0).abs() < 1e-5);
        loss -= 0.5 * log_loss(margin.into(), label == 1.0);
    }
    assert!(loss.abs() < 1e-4);
}

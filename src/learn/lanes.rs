//! Sixteen numbers that stay in SIMD registers. A build for size unrolls no loop, so these have none.

use crate::vectors::splat;
use wide::{CmpGt, f32x4};

pub const LANES: usize = 16;

#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Lanes([f32x4; 4]);

impl Lanes {
    pub const ZERO: Self = Self([f32x4::ZERO; 4]);

    #[inline(always)]
    fn combined(self, other: &Self, combine: impl Fn(f32x4, f32x4) -> f32x4) -> Self {
        let (a, b) = (self.0, &other.0);
        Self([
            combine(a[0], b[0]),
            combine(a[1], b[1]),
            combine(a[2], b[2]),
            combine(a[3], b[3]),
        ])
    }

    /// `self + factor × other`.
    #[inline(always)]
    pub fn plus(self, other: &Self, factor: f32) -> Self {
        let factor = splat(factor);
        self.combined(other, |own, other| own + other * factor)
    }

    /// With 0 wherever `activation` is not positive.
    #[inline(always)]
    pub fn where_active(self, activation: &Self) -> Self {
        self.combined(activation, |own, activation| {
            own & activation.cmp_gt(f32x4::ZERO)
        })
    }

    #[inline(always)]
    pub fn rectified(self) -> Self {
        self.where_active(&self)
    }

    #[inline(always)]
    pub fn dot(self, other: &Self) -> f32 {
        let [a, b, c, d] = self.combined(other, |own, other| own * other).0;
        // A fixed order of additions gives the same sum on every machine.
        let [a, b, c, d] = ((a + b) + (c + d)).to_array();
        (a + b) + (c + d)
    }
}

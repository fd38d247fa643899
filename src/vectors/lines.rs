//! Values for each node that fill one line of the processor's cache, for walks from several sources at once.

use bytemuck::Pod;
use std::marker::PhantomData;
use std::ops::{AddAssign, Deref, DerefMut};

const LINE_BYTES: usize = 64;

/// Lines of four SIMD vectors `V` of numbers `N`. They are aligned by hand, as blocks that the
/// allocator aligns are seldom used again, and memory would grow with each change of a network.
pub(crate) struct Lines<N, V> {
    numbers: Vec<N>,
    /// Where the first line starts. The rest of one more line lies unused at the end.
    first: usize,
    vectors: PhantomData<V>,
}

impl<N: Pod + Default, V> Lines<N, V> {
    const WIDTH: usize = LINE_BYTES / size_of::<N>();

    pub fn zeros(count: usize) -> Self {
        let numbers = vec![N::default(); (count + 1) * Self::WIDTH];
        let past_start = numbers.as_ptr().addr() % LINE_BYTES;
        Self {
            first: (LINE_BYTES - past_start) / size_of::<N>(),
            numbers,
            vectors: PhantomData,
        }
    }

    #[inline(always)]
    pub fn get(&self, line: u32, lane: usize) -> N {
        self.numbers[self.first + line as usize * Self::WIDTH + lane]
    }

    pub fn set(&mut self, line: u32, lane: usize, value: N) {
        self.numbers[self.first + line as usize * Self::WIDTH + lane] = value;
    }

    pub fn clear(&mut self) {
        bytemuck::fill_zeroes(&mut self.numbers);
    }
}

impl<N: Pod + Default, V: Pod> Deref for Lines<N, V> {
    type Target = [[V; 4]];

    #[inline]
    fn deref(&self) -> &Self::Target {
        bytemuck::cast_slice(&self.numbers[self.first..][..self.numbers.len() - Self::WIDTH])
    }
}

impl<N: Pod + Default, V: Pod> DerefMut for Lines<N, V> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Self::Target {
        let used = self.numbers.len() - Self::WIDTH;
        bytemuck::cast_slice_mut(&mut self.numbers[self.first..][..used])
    }
}

/// Adds up some lines. This is the inner loop of every walk.
#[inline(always)]
pub(crate) fn gather<V: Copy + Default + AddAssign>(lines: &[[V; 4]], wanted: &[u32]) -> [V; 4] {
    let [mut a, mut b, mut c, mut d] = [V::default(); 4];
    for &place in wanted {
        let line = &lines[place as usize];
        a += line[0];
        b += line[1];
        c += line[2];
        d += line[3];
    }
    [a, b, c, d]
}

#[test]
fn each_line_starts_a_line_of_the_cache() {
    let mut lines: Lines<f32, wide::f32x4> = Lines::zeros(3);
    lines.set(2, 5, 1.5);
    assert_eq!((lines.len(), lines.as_ptr().addr() % LINE_BYTES), (3, 0));
    assert_eq!(
        gather(&lines, &[2, 0, 2])[1].to_array(),
        [0.0, 3.0, 0.0, 0.0]
    );
}

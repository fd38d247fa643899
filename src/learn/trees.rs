//! Grown trees, and running rows through them.

/// A row goes to node `left` if its feature is at most `threshold`, else to `left + 1`.
/// A leaf points at itself with an infinite threshold, so walking on from it is harmless.
#[derive(Clone, Copy)]
pub struct TreeNode {
    pub threshold: f32,
    pub feature: u32,
    pub left: u32,
    pub value: f32,
}

impl TreeNode {
    pub fn leaf(own_index: usize) -> Self {
        Self {
            threshold: f32::INFINITY,
            feature: 0,
            left: own_index as u32,
            value: 0.0,
        }
    }
}

pub struct Tree {
    pub nodes: Vec<TreeNode>,
}

/// Rows walk down a tree this many abreast, so that one's wait for memory hides another's.
pub const ABREAST: usize = 8;

/// In the saved form, the feature of a leaf.
const LEAF: i32 = -1;

impl Tree {
    /// Appends the nodes breadth first, so that the children of each split follow in turn: their
    /// features, and their thresholds or, for leaves, values.
    pub fn save(&self, features: &mut Vec<i32>, values: &mut Vec<f32>) {
        let mut queue = std::collections::VecDeque::from([0]);
        while let Some(at) = queue.pop_front() {
            let node = self.nodes[at as usize];
            if node.left == at {
                features.push(LEAF);
                values.push(node.value);
            } else {
                features.push(node.feature as i32);
                values.push(node.threshold);
                queue.extend([node.left, node.left + 1]);
            }
        }
    }

    /// Takes one tree's `(feature, value)` entries, as [`Self::save`] wrote them.
    pub fn load(saved: &mut dyn Iterator<Item = (f64, f32)>, width: usize) -> Option<Self> {
        let mut nodes = Vec::new();
        let mut promised = 1;
        while nodes.len() < promised {
            let (feature, value) = saved.next()?;
            if feature == f64::from(LEAF) {
                nodes.push(TreeNode {
                    value,
                    ..TreeNode::leaf(nodes.len())
                });
            } else if (0.0..width as f64).contains(&feature) {
                nodes.push(TreeNode {
                    threshold: value,
                    feature: feature as u32,
                    left: promised as u32,
                    value: 0.0,
                });
                promised += 2;
            } else {
                return None;
            }
        }
        Some(Self { nodes })
    }

    #[inline(always)]
    fn step(&self, at: u32, row: &[f32]) -> u32 {
        let node = &self.nodes[at as usize];
        node.left + u32::from(row[node.feature as usize] > node.threshold)
    }

    /// Adds the tree's value for each row to `sums`.
    pub fn add(&self, rows: &[f32], width: usize, sums: &mut [f64]) {
        let whole = sums.len() / ABREAST * ABREAST;
        for (rows, sums) in rows
            .chunks_exact(width * ABREAST)
            .zip(sums.chunks_exact_mut(ABREAST))
        {
            let mut at = [0u32; ABREAST];
            loop {
                let mut moved = 0;
                // Unrolled by hand, as a build for size would leave a loop here.
                macro_rules! advance {
                    ($($lane:literal)+) => {$(
                        let next = self.step(at[$lane], &rows[$lane * width..]);
                        moved |= next ^ at[$lane];
                        at[$lane] = next;
                    )+};
                }
                advance!(0 1 2 3 4 5 6 7);
                if moved == 0 {
                    break;
                }
            }
            for (sum, leaf) in sums.iter_mut().zip(at) {
                *sum += f64::from(self.nodes[leaf as usize].value);
            }
        }
        for (row, sum) in rows.chunks_exact(width).zip(sums).skip(whole) {
            let mut at = 0;
            while self.nodes[at as usize].left != at {
                at = self.step(at, row);
            }
            *sum += f64::from(self.nodes[at as usize].value);
        }
    }
}

#[test]
fn a_row_at_the_threshold_goes_left() {
    let leaf = f64::from(LEAF);
    let mut saved = [(0.0, 4.0), (leaf, -1.0), (leaf, 1.0)].into_iter();
    let tree = Tree::load(&mut saved, 1).unwrap();
    // One more than walk abreast.
    let rows = [0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0];
    let mut sums = [0.0; 9];
    tree.add(&rows, 1, &mut sums);
    assert_eq!(sums, [-1.0, -1.0, -1.0, -1.0, -1.0, 1.0, 1.0, 1.0, 1.0]);
}

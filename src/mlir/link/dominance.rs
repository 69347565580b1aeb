//! Dominators of a control-flow graph whose entry is block 0, by the iterative method of Cooper,
//! Harvey and Kennedy.

const UNREACHED: u32 = u32::MAX;

pub struct Dominance {
    /// Each block's interval in a preorder of the dominator tree; empty if it is unreachable.
    intervals: Vec<(u32, u32)>,
}

impl Dominance {
    /// `edges` are sorted by their source.
    pub fn new(blocks: usize, edges: &[(u32, u32)]) -> Self {
        let order = reverse_postorder(blocks, edges);
        let mut rank = vec![UNREACHED; blocks];
        (0..).zip(&order).for_each(|(position, &block)| rank[block as usize] = position);
        // From here on, blocks go by their rank, so a dominator is always the smaller number.
        let ranked = edges.iter().map(|&(from, to)| (rank[to as usize], rank[from as usize]));
        let mut incoming: Vec<_> =
            ranked.filter(|&(to, from)| from != UNREACHED && to != 0).collect();
        incoming.sort_unstable_by_key(|&(to, from)| (to, std::cmp::Reverse(from)));
        let mut parent = vec![UNREACHED; order.len()];
        parent[0] = 0;
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for group in incoming.chunk_by(|a, b| a.0 == b.0) {
                let seen = group
                    .iter()
                    .map(|&(_, from)| from)
                    .filter(|&from| parent[from as usize] != UNREACHED);
                let common = seen.reduce(|mut a, mut b| {
                    while a != b {
                        if a > b { a = parent[a as usize] } else { b = parent[b as usize] }
                    }
                    a
                });
                let (known, common) =
                    (&mut parent[group[0].0 as usize], common.unwrap_or(UNREACHED));
                changed |= std::mem::replace(known, common) != common;
            }
        }
        let mut size = vec![1; order.len()];
        (1..order.len()).rev().for_each(|block| size[parent[block] as usize] += size[block]);
        let (mut next_free, mut intervals) = (vec![1; order.len()], vec![(0, 0); blocks]);
        intervals[0] = (0, size[0]);
        for block in 1..order.len() {
            let start = next_free[parent[block] as usize];
            next_free[parent[block] as usize] += size[block];
            next_free[block] = start + 1;
            intervals[order[block] as usize] = (start, start + size[block]);
        }
        Self { intervals }
    }

    pub fn is_reachable(&self, block: u32) -> bool {
        self.intervals[block as usize].1 > 0
    }

    pub fn strictly_dominates(&self, dominator: u32, block: u32) -> bool {
        let ((start, end), (position, _)) =
            (self.intervals[dominator as usize], self.intervals[block as usize]);
        start < position && position < end
    }
}

fn reverse_postorder(blocks: usize, edges: &[(u32, u32)]) -> Vec<u32> {
    let first_edge = |block| edges.partition_point(|&(from, _)| from < block);
    let (mut order, mut seen, mut stack) = (Vec::new(), vec![false; blocks], vec![(0, 0)]);
    seen[0] = true;
    while let Some((block, edge)) = stack.pop() {
        let Some(&(_, to)) = edges.get(edge).filter(|&&(from, _)| from == block) else {
            order.push(block);
            continue;
        };
        stack.push((block, edge + 1));
        if !std::mem::replace(&mut seen[to as usize], true) {
            stack.push((to, first_edge(to)));
        }
    }
    order.reverse();
    order
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn a_dominator_is_a_block_whose_removal_cuts_off_another(mut edges in prop::collection::vec((0..8u32, 0..8u32), 0..16)) {
            edges.sort_unstable();
            let dominance = Dominance::new(8, &edges);
            for block in reverse_postorder(8, &edges) {
                for removed in 0..8 {
                    let rest: Vec<_> = edges.iter().copied().filter(|&(from, _)| from != removed).collect();
                    let is_cut_off = block != removed && !reverse_postorder(8, &rest).contains(&block);
                    prop_assert_eq!(dominance.strictly_dominates(removed, block), is_cut_off);
                }
            }
        }
    }
}

//! The labels that wait to be expanded, in the exact order of their estimated totals.
//!
//! A* takes totals that only rise, and puts back ones that are little greater. So they are filed
//! unsorted in a ring of narrow buckets, and a bucket is sorted when its turn comes.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

const BUCKETS_TO_A_STEP: f64 = 64.0;
const BUCKETS: usize = 4096;
const WORD: usize = u64::BITS as usize;
const NONE: u32 = u32::MAX;

/// The total, then the label. Ties go to the newest, which is nearest the goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Key(u128);

impl Key {
    /// The bits of numbers that are not negative sort as the numbers do.
    fn new(total: f64, label: u32) -> Self {
        Self(u128::from(total.to_bits()) << 64 | u128::from(!label))
    }

    fn total(self) -> f64 {
        f64::from_bits((self.0 >> 64) as u64)
    }

    fn label(self) -> u32 {
        !(self.0 as u32)
    }
}

/// A bucket queue of labels, which are numbered from 0 as they are pushed.
#[derive(Clone, Debug)]
pub(super) struct Queue {
    buckets_per_cost: f64,
    /// The bucket whose turn it is, counted from a total of 0.
    present: i64,
    /// What is in that bucket or before it, with the least last.
    front: Vec<Key>,
    /// The newest label in each bucket of the ring, and a bit for each that has one.
    newest: Box<[u32; BUCKETS]>,
    filled: [u64; BUCKETS / WORD],
    /// Each label's total, and the label before it in its bucket.
    filed: Vec<(f64, u32)>,
    /// What was too far ahead for the ring.
    beyond: BinaryHeap<Reverse<Key>>,
}

impl Queue {
    /// An empty queue. The cost of an ordinary step decides how fast it is, but never the order.
    pub fn new(step_cost: f64) -> Self {
        Self {
            buckets_per_cost: BUCKETS_TO_A_STEP / step_cost,
            present: 0,
            front: Vec::new(),
            newest: Box::new([NONE; BUCKETS]),
            filled: [0; _],
            filed: Vec::new(),
            beyond: BinaryHeap::new(),
        }
    }

    /// Fits the buckets to another graph. The queue must be cleared before it is used again.
    pub fn set_step_cost(&mut self, step_cost: f64) {
        self.buckets_per_cost = BUCKETS_TO_A_STEP / step_cost;
    }

    pub fn clear(&mut self) {
        let words = self.newest.chunks_mut(WORD).zip(self.filled);
        words.filter(|it| it.1 != 0).for_each(|it| it.0.fill(NONE));
        (self.present, self.filled) = (0, [0; _]);
        self.front.clear();
        self.filed.clear();
        self.beyond.clear();
    }

    fn bucket_of(&self, total: f64) -> i64 {
        (total * self.buckets_per_cost) as i64
    }

    #[inline(always)]
    pub fn push(&mut self, total: f64) {
        let (label, bucket) = (self.filed.len() as u32, self.bucket_of(total));
        let mut before = NONE;
        if bucket <= self.present {
            self.front.push(Key::new(total, label));
            sink_the_last(&mut self.front);
        } else if bucket - self.present < BUCKETS as i64 {
            let slot = bucket as usize % BUCKETS;
            before = std::mem::replace(&mut self.newest[slot], label);
            self.filled[slot / WORD] |= 1 << (slot % WORD);
        } else {
            self.beyond.push(Reverse(Key::new(total, label)));
        }
        self.filed.push((total, before));
    }

    /// The least label that is still wanted. One that is unwanted must stay so.
    #[inline]
    pub fn pop(&mut self, is_wanted: impl Fn(u32) -> bool) -> Option<u32> {
        loop {
            match self.front.pop() {
                Some(key) if is_wanted(key.label()) => return Some(key.label()),
                Some(_) => {}
                None => self.turn(&is_wanted)?,
            }
        }
    }

    /// Brings the next bucket to the front, if there is one.
    fn turn(&mut self, is_wanted: impl Fn(u32) -> bool) -> Option<()> {
        let far = self.beyond.peek().map(|it| self.bucket_of(it.0.total()));
        self.present = match (self.next_in_the_ring(), far) {
            (Some(near), Some(far)) => near.min(far),
            (near, far) => near.or(far)?,
        };
        let slot = self.present as usize % BUCKETS;
        self.filled[slot / WORD] &= !(1 << (slot % WORD));
        let mut label = std::mem::replace(&mut self.newest[slot], NONE);
        while let Some(&(total, before)) = self.filed.get(label as usize) {
            // Whether it is wanted is too hard to predict for a branch.
            let kept = self.front.len() + usize::from(is_wanted(label));
            self.front.push(Key::new(total, label));
            self.front.truncate(kept);
            label = before;
        }
        // Labels that tie are then in order already.
        self.front.reverse();
        while let Some(&Reverse(key)) = self.beyond.peek()
            && self.bucket_of(key.total()) == self.present
        {
            self.beyond.pop();
            self.front.push(key);
        }
        self.front.sort_unstable_by_key(|it| Reverse(*it));
        Some(())
    }

    fn next_in_the_ring(&self) -> Option<i64> {
        let mut ahead = 0;
        while ahead < BUCKETS {
            let slot = (self.present as usize + ahead) % BUCKETS;
            let bits = self.filled[slot / WORD] >> (slot % WORD);
            if bits != 0 {
                return Some(self.present + ahead as i64 + i64::from(bits.trailing_zeros()));
            }
            ahead += WORD - slot % WORD;
        }
        None
    }
}

/// Moves the last key back past those that are less.
#[inline]
fn sink_the_last(keys: &mut [Key]) {
    let mut place = keys.len() - 1;
    let key = keys[place];
    while place > 0 && keys[place - 1] < key {
        keys[place] = keys[place - 1];
        place -= 1;
    }
    keys[place] = key;
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_pcg::Pcg32;

    use super::*;

    #[test]
    fn labels_come_out_as_from_a_heap_whether_they_tie_fall_back_or_lie_far_ahead() {
        let mut queue = Queue::new(1.0);
        for seed in 0..20 {
            let rng = &mut Pcg32::seed_from_u64(seed);
            let (mut heap, mut now) = (BinaryHeap::new(), 1.0_f64);
            let is_wanted = |label: u32| label % 7 != 3;
            queue.clear();
            for label in 0..3_000 {
                let rise = [0.0, -0.01, 0.01, 1.0, 70.0, 1e6][rng.random_range(0..6)];
                let total = now + rise * rng.random_range(0..=8) as f64 / 8.0;
                queue.push(total);
                heap.extend(is_wanted(label).then_some((Reverse(total.to_bits()), label)));
                // Odd seeds leave labels behind for `clear`.
                for _ in 0..rng.random_range(0..=2 - seed % 2) {
                    let least = heap.pop();
                    assert_eq!(queue.pop(is_wanted), least.map(|it| it.1), "seed {seed}");
                    now = least.map_or(now, |it| f64::from_bits(it.0.0));
                }
            }
        }
    }
}

//! Each answer is compared with a guess from what the same agent was last told by the same function, and most are guessed right.

use crate::AgentId;

/// How many agents have guesses of their own, and how many each has. Further agents share them.
const MOST_AGENTS: usize = 512;
const SLOTS: usize = 64;

/// A byte below 32. One from 128 on stands for so many right guesses, less 127.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Op {
    #[default]
    Null,
    False,
    True,
    Int,
    Float,
    Vector,
    Agent,
    Choice,
    Handle,
    Text,
    List,
    Error,
    Tick,
    Set,
    Place,
    Line,
    Segment,
    Effect,
    LeftOut,
}

pub(super) const OPS: [Op; 19] = {
    use Op::*;
    [
        Null, False, True, Int, Float, Vector, Agent, Choice, Handle, Text, List, Error, Tick, Set,
        Place, Line, Segment, Effect, LeftOut,
    ]
};

/// A value of a fixed size.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Plain(pub Op, pub [u64; 3]);

/// Agents lie side by side in each slot, so that a tick reads its guesses in order.
#[derive(Clone, Debug)]
pub(super) struct Guesses {
    /// How many agents there is room for.
    width: usize,
    kinds: Vec<Op>,
    /// For each word of a value, the guesses and the last answers.
    words: [Vec<[u64; 2]>; 3],
    /// Whose turn it is, and how far each low part of a key has been moved on by its uses in this turn.
    agent: AgentId,
    shifts: [u8; SLOTS],
}

impl Guesses {
    pub fn new() -> Self {
        Self {
            width: 0,
            kinds: Vec::new(),
            words: Default::default(),
            agent: AgentId(0),
            shifts: [0; SLOTS],
        }
    }

    pub fn forget(&mut self) {
        self.kinds.fill(Op::Null);
        self.words.iter_mut().for_each(|words| words.fill([0; 2]));
        self.end_turn();
    }

    pub fn end_turn(&mut self) {
        self.agent = AgentId(0);
    }

    /// Where the guess is for an agent's next use of a function. A second use in one turn has a guess of its own.
    #[inline(always)]
    pub fn slot_of(&mut self, agent: AgentId, key: usize) -> usize {
        let column = agent.0 as usize % MOST_AGENTS;
        if agent != self.agent {
            (self.agent, self.shifts) = (agent, [0; SLOTS]);
        }
        if column >= self.width {
            self.make_room_for(column);
        }
        let shift = &mut self.shifts[key % SLOTS];
        let row = key.wrapping_add(usize::from(*shift)) % SLOTS;
        *shift = shift.wrapping_add(37);
        row * self.width + column
    }

    #[cold]
    fn make_room_for(&mut self, column: usize) {
        fn widened<T: Copy + Default>(rows: &[T], old: usize, new: usize) -> Vec<T> {
            let mut wide = vec![T::default(); SLOTS * new];
            for row in 0..SLOTS {
                wide[row * new..][..old].copy_from_slice(&rows[row * old..][..old]);
            }
            wide
        }
        // No power of two, or the rows would compete for the same lines of the cache.
        let width = column.next_power_of_two() + 5;
        self.kinds = widened(&self.kinds, self.width, width);
        self.words = self.words.each_ref().map(|words| widened(words, self.width, width));
        self.width = width;
    }

    #[inline(always)]
    pub fn kind(&self, slot: usize) -> Op {
        self.kinds[slot]
    }

    #[inline(always)]
    pub fn word(&self, slot: usize, nth: usize) -> u64 {
        self.words[nth][slot][0]
    }

    pub fn get(&self, slot: usize) -> Plain {
        Plain(self.kinds[slot], [0, 1, 2].map(|nth| self.word(slot, nth)))
    }

    /// A float or a vector is guessed to go on as it has just changed, as a position or a clock does. Anything else is guessed to stay.
    ///
    /// The answer's words from the `N`th on are 0.
    #[inline(always)]
    pub fn learn<const N: usize>(&mut self, slot: usize, Plain(op, words): Plain) {
        if op != self.kinds[slot] {
            return self.replace(slot, op, words[0], words[1], words[2]);
        }
        #[expect(clippy::needless_range_loop, reason = "a game's build may not inline an iterator")]
        for nth in 0..N {
            let (word, known) = (words[nth], &mut self.words[nth][slot]);
            let (now, before) = (f64::from_bits(word), f64::from_bits(known[1]));
            let next = now + (now - before);
            // The bits of a NaN that was worked out differ between processors.
            let is_moving =
                matches!(op, Op::Float | Op::Vector) && !next.is_nan() && word != known[1];
            *known = [if is_moving { next.to_bits() } else { word }, word];
        }
    }

    #[inline(never)]
    fn replace(&mut self, slot: usize, op: Op, x: u64, y: u64, z: u64) {
        self.kinds[slot] = op;
        self.words.iter_mut().zip([x, y, z]).for_each(|(words, word)| words[slot] = [word; 2]);
    }
}

//! How much room an agent's stack is likely to need.
//!
//! A stack that gets it at once lies next to those of the agents before and after, which the processor
//! then fetches ahead. One that grows call by call ends up anywhere.

use crate::code::{Code, Step, Variant};

/// Deeper calls are too rare to keep room for in every agent.
const MOST_FRAMES: usize = 6;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct StackCapacity {
    pub frames: usize,
    pub numbers: usize,
}

impl StackCapacity {
    /// The capacity that a stack needs with each variant at its base.
    pub fn by_variant(code: &Code) -> Vec<Self> {
        let deeper = |shallower: Vec<Self>, _| {
            let room = |variant: &Variant| {
                let steps = variant.nodes.clone().flat_map(|it| &code.node(it).steps);
                let calls = steps
                    .filter_map(|it| if let Step::Call(call) = it { Some(call) } else { None });
                let callees = calls.flat_map(|it| &code.behaviors[it.behavior as usize].variants);
                let above =
                    callees.map(|it| shallower[*it as usize]).fold(Self::default(), Self::most);
                Self {
                    frames: 1 + above.frames,
                    numbers: variant.variables.numbers.len() + above.numbers,
                }
            };
            code.variants.iter().map(room).collect()
        };
        (0..MOST_FRAMES).fold(vec![Self::default(); code.variants.len()], deeper)
    }

    fn most(self, other: Self) -> Self {
        Self { frames: self.frames.max(other.frames), numbers: self.numbers.max(other.numbers) }
    }
}

//! Random numbers as a pure function of what they are for, so that there is no generator to save.

/// Keeps the streams of one agent apart.
#[derive(Clone, Copy)]
pub(crate) enum Purpose {
    Draw = 1,
    Chance = 2,
    Rate = 3,
    Attribute = 4,
    Choice = 5,
    Part = 6,
}

/// A number from 0 up to but not including 1. `docs/expressions.md` specifies this for ports.
pub(crate) fn unit(seed: u64, agent: u32, purpose: Purpose, keys: &[u64]) -> f64 {
    let words = [agent.into(), purpose as u64].into_iter().chain(keys.iter().copied());
    let bits = words.fold(split_mix(seed), |state, word| split_mix(state ^ word));
    (bits >> 11) as f64 / (1_u64 << 53) as f64
}

/// The 32-bit FNV-1a hash of a name.
pub fn key_of(name: &str) -> u32 {
    name.bytes().fold(0x811c_9dc5, |fnv, byte| (fnv ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

/// The first output of SplitMix64 from this state.
fn split_mix(state: u64) -> u64 {
    let z = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ (z >> 31)
}

//! The planner's search on plain grids, and its tactical plans in a town.

mod grids;
mod large_maps;
mod naive;
mod towns;

/// The eight ways out of a cell, as columns and rows. The odd ones are diagonal.
const WAYS: [[i32; 2]; 8] = [[1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1], [0, -1], [1, -1]];

pub fn measure() {
    grids::measure();
    towns::measure();
    large_maps::measure();
}

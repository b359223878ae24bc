//! A nav point, which is an exact place at which routes turn: a doorway, stairs, a climb, a corner or a narrow lane.

use std::sync::OnceLock;

use super::Region;
use crate::{Action, Position};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct NavId {
    pub(super) source: u32,
    pub(super) nth: u32,
}

#[derive(Debug)]
pub(crate) struct NavPoint {
    pub position: Position,
    pub role: Role,
    /// The region that it is in. A doorway lies between two, and has none.
    pub region: Option<Region>,
    /// The points of the same source to which a door, stairs, a climb or a lane lead from here.
    pub(super) passages: Vec<(u32, Action)>,
    pub(super) straight_ways: OnceLock<Vec<NavId>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Role {
    /// A point beside a corner, for which cells can stand in.
    Corner,
    /// A point beside a corner that is near something else.
    Gap,
    /// A point before a door, or at an end of stairs.
    Entrance,
    Doorway,
    /// The middle of a narrow lane or strip outside.
    Lane,
    /// Where a climb begins. Nothing but the climb leads on from it.
    TakeOff,
    /// Where a climb ends. Nothing else leads to it.
    Landing,
}

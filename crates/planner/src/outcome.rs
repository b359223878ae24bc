//! What comes of planning.

use std::fmt;

use crate::{Feature, Point, Position, Posture};

/// How a search ended. There will be no fourth way; new reasons go into [`NoRoute`].
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub enum Outcome {
    /// The search found a route.
    Route(Route),
    /// There is no route, for this reason.
    NoRoute(NoRoute),
    /// The search took [`Settings::budget`](crate::Settings::budget) steps. There may yet be a route.
    OutOfBudget,
}

/// A way from a start to a goal.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Route {
    /// The legs, each of which begins where the last ended. There are none if the start is the goal.
    pub legs: Vec<Leg>,
    /// Where it ends.
    pub goal: Position,
    /// How to hold oneself there.
    pub posture_at_goal: Posture,
    /// The cost of the path that the search found, before it was straightened.
    pub cost: Cost,
    /// Whether a coarser plan over the whole map led the way. Such a route may not be the cheapest.
    pub is_guided: bool,
}

/// A straight stretch to a waypoint.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Leg {
    /// Where it begins.
    pub from: Position,
    /// The waypoint at which the leg ends.
    pub to: Position,
    /// What getting there involves.
    pub action: Action,
    /// The posture on this leg, which is standing or prone.
    pub posture: Posture,
    /// How fast the leg is taken.
    pub pace: Pace,
    /// Whether it is in a threat's sight, or within a cell of that.
    pub is_exposed: bool,
    /// Whether a unit has no room here for its formation, or would be seen in it.
    #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "std::ops::Not::not"))]
    pub is_single_file: bool,
    /// The leg's length along the ground.
    pub length_m: f64,
    /// The time that the leg takes at its pace, with ground, slope and its action allowed for.
    pub seconds: f64,
}

/// What to do on a leg.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Action {
    /// The leg needs nothing but moving.
    Move,
    /// The leg ends in this door of the layout, which must first be opened if shut.
    GoThroughDoor(usize),
    /// The leg is this flight of the layout, up or down.
    TakeStairs(usize),
    /// The leg crosses a wall or an obstacle that is up to 0.5 m high.
    StepOver,
    /// The leg crosses a wall or a thin obstacle that is up to 1.3 m high.
    Vault,
    /// The leg goes through this window of the layout.
    ClimbThroughWindow(usize),
}

impl Action {
    /// Whether it takes a body over or through something solid.
    pub fn is_a_climb(self) -> bool {
        matches!(self, Self::StepOver | Self::Vault | Self::ClimbThroughWindow(_))
    }

    /// Whether it is done upright, and in one go.
    pub(crate) fn is_done_upright(self) -> bool {
        self.is_a_climb() || matches!(self, Self::TakeStairs(_))
    }
}

/// How fast a leg is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Pace {
    /// The pace where no threat sees.
    Walk,
    /// The pace in a threat's sight.
    Rush,
    /// The pace behind something low.
    Crawl,
}

/// What the search minimised, in seconds.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Cost {
    /// The time to walk it, with slow ground, stairs and doors. Single file and ground off the road are weighted.
    pub distance: f64,
    /// The time lost uphill, weighted.
    pub slope: f64,
    /// The price of being seen, and the time lost by crawling so as not to be.
    pub exposure: f64,
    /// The time spent stepping over, vaulting and climbing, weighted.
    pub climbing: f64,
}

/// What a place offers against all of the threats.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cover {
    /// No threat sees someone who stands there.
    Concealed,
    /// No threat sees someone who lies there.
    Prone,
    /// A threat sees even someone who lies there.
    Exposed,
}

/// Where a search looked.
#[doc(hidden)]
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Survey {
    /// The corners of each grid of 1 m cells, but for those that proved too small. A guided route
    /// has several.
    pub windows: Vec<[Point; 4]>,
    /// The cells, doorways and corners whose cover was worked out.
    pub visited: Vec<(Position, Cover)>,
}

/// Why there is no route.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum NoRoute {
    /// A coordinate is NaN or infinite.
    NotANumber(Subject),
    /// The point is beyond the layout's extent.
    OffTheMap(Subject),
    /// The point is on an upper floor, where no room is.
    InTheAir(Subject),
    /// The point is in something solid, or less than a body's radius from it.
    Inside(Subject, Feature),
    /// No door or gap leads from this end to the other.
    SealedOff(Subject),
    /// There would be a route but for this door, which is locked or is not to be opened.
    BarredByDoor(usize),
    /// There would be a route but for ground that is too steep.
    TooSteep,
    /// No place within reach is hidden from every threat.
    NoCover,
    /// The rule that one of the settings breaks.
    BadSetting(&'static str),
}

/// Which of the given points something is wrong with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Subject {
    /// Where the route would begin.
    Start,
    /// Where it would end.
    Goal,
    /// A threat, by its position in the list.
    Threat(usize),
}

impl Route {
    /// The route's length along the ground.
    pub fn length_m(&self) -> f64 {
        self.legs.iter().fold(0.0, |sum, leg| sum + leg.length_m)
    }

    /// How long it takes at the pace of each leg.
    pub fn seconds(&self) -> f64 {
        self.legs.iter().fold(0.0, |sum, leg| sum + leg.seconds)
    }
}

impl Cost {
    /// The sum of its parts.
    pub fn total(self) -> f64 {
        self.distance + self.slope + self.exposure + self.climbing
    }

    pub(crate) fn plus(self, other: Self) -> Self {
        Self {
            distance: self.distance + other.distance,
            slope: self.slope + other.slope,
            exposure: self.exposure + other.exposure,
            climbing: self.climbing + other.climbing,
        }
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Start => f.write_str("the start"),
            Self::Goal => f.write_str("the goal"),
            Self::Threat(index) => write!(f, "threat {}", index + 1),
        }
    }
}

impl fmt::Display for NoRoute {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::NotANumber(it) => write!(f, "{it} has a coordinate that is not a number"),
            Self::OffTheMap(it) => write!(f, "{it} is off the map"),
            Self::InTheAir(it) => write!(f, "{it} is in the air, as its floor has no room there"),
            Self::Inside(it, feature) => {
                write!(f, "{it} is in {feature}, or too close to it for a body")
            }
            Self::SealedOff(it) => {
                write!(f, "{it} is sealed off, with no way wide enough for a body")
            }
            Self::BarredByDoor(door) => {
                write!(f, "the goal is sealed off by {}", Feature::Door(*door))
            }
            Self::TooSteep => f.write_str("every way to the goal is over ground that is too steep"),
            Self::NoCover => f.write_str("no place within reach is hidden from every threat"),
            Self::BadSetting(rule) => f.write_str(rule),
        }
    }
}

impl std::error::Error for NoRoute {}

impl fmt::Display for Pace {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Self::Walk => "walk",
            Self::Rush => "rush",
            Self::Crawl => "crawl",
        })
    }
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Self::Move => "move",
            Self::GoThroughDoor(_) => "go through door",
            Self::TakeStairs(_) => "take stairs",
            Self::StepOver => "step over",
            Self::Vault => "vault",
            Self::ClimbThroughWindow(_) => "climb through window",
        })
    }
}

//! Every number of the sandbox's rules. They are a game's, and model no real weapon or wound.

use std::f64::consts::{FRAC_PI_2, TAU};

pub const BODY_RADIUS_M: f64 = 0.25;
pub const FULL_HEALTH: f64 = 100.0;

pub const WALK_M_PER_S: f64 = 1.4;
pub const RUN_M_PER_S: f64 = 3.5;
pub const TURN_RADIANS_PER_S: f64 = TAU;

pub const HALF_VIEW_RADIANS: f64 = FRAC_PI_2;
pub const SIGHT_RANGE_M: f64 = 100.0;
pub const VOICE_RANGE_M: f64 = 12.0;
pub const DOOR_NOISE_RANGE_M: f64 = 12.0;
pub const SHOT_NOISE_RANGE_M: f64 = 100.0;
pub const NOISE_MEMORY_S: f64 = 1.0;

pub const DOOR_REACH_M: f64 = 1.5;
pub const DOOR_OPENING_S: f64 = 0.5;

pub const MAGAZINE_ROUNDS: u16 = 30;
pub const AIM_S: f64 = 0.5;
pub const SINGLE_SHOT_S: f64 = 0.4;
pub const SPRAY_ROUNDS_PER_S: f64 = 10.0;
pub const RELOAD_S: f64 = 2.5;
/// How far to either side of the barrel a round may stray.
pub const SCATTER_DEGREES: f64 = 1.5;
pub const HIT_DAMAGE: f64 = 20.0;
/// How long a shot stays in the list that the view draws.
pub const SHOT_SHOWN_S: f64 = 0.2;

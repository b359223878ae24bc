//! An agent's presence in the world.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use glam::DVec2;
use rand::RngExt;
use rand_pcg::Pcg32;
use sandtable_model::scenario::{self, Grenade, Orders, Participant};
use sandtable_planner::{Position, Posture, Viewpoint};
use sandtable_runtime::AgentId;
use serde::Serialize;

use crate::{Arms, Memory};
use sandtable_planner::geometry::angle_of;
use sandtable_planner::{Leg, Pace};
use sandtable_rehearsal::Condition;
use sandtable_site::{Numbers, Planar, turn_between};
use serde::Deserialize;

#[derive(Clone, Debug, Serialize)]
pub struct Body {
    pub agent: AgentId,
    pub name: String,
    /// The scenario's entry that it came from, with its side and team.
    #[serde(skip)]
    pub role: Arc<Participant>,
    #[serde(skip)]
    pub(crate) allegiance: Allegiance,
    pub orders: Orders,
    #[serde(skip_serializing_if = "TaskProgress::is_at_the_start")]
    pub progress: TaskProgress,
    pub position: Position,
    /// The way that it faces, in radians anticlockwise from east.
    pub facing: f64,
    pub posture: Posture,
    pub health: f64,
    pub is_wounded: bool,
    pub has_given_up: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub custody: Option<Custody>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) climb: Option<Climb>,
    pub arms: Arms,
    pub grenades: BTreeMap<Grenade, u16>,
    pub charges: u16,
    pub memory: Memory,
    /// The first tick on which it is itself again.
    pub(crate) stunned_until: u64,
    pub(crate) deaf_until: u64,
    /// The tick by which the effect of near misses has worn off.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) suppressed_until: Option<u64>,
    pub(crate) motion: Motion,
    #[serde(skip)]
    pub(crate) dead_end: Option<Box<DeadEnd>>,
    /// The body's own random numbers, so that what one agent does never changes another's.
    luck: Pcg32,
}

/// How far a body has come with the tasks in its orders.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct TaskProgress {
    /// The position of its present task among them.
    pub index: usize,
    pub state: TaskState,
    /// How many tasks it has had before this one, under any orders.
    pub(crate) changes: u32,
    /// Where the director has sent it, in place of a marker.
    pub place: Option<Position>,
    /// Whether its behavior has taken the task up, and so owes a report.
    pub(crate) is_taken_up: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub enum TaskState {
    #[default]
    Begun,
    /// Its trigger `when` has yet to hold.
    Waiting,
    /// Its trigger `until` has held, and the report is still to come.
    CalledOff,
    AllReported,
}

impl TaskProgress {
    fn is_at_the_start(&self) -> bool {
        *self == Self::default()
    }

    /// The progress on turning to one of some orders' tasks. Past their end, the last one stays in mind.
    pub(crate) fn at(self, index: usize, orders: &Orders) -> Self {
        let next = Self { changes: self.changes.saturating_add(1), ..Self::default() };
        match orders.tasks().nth(index) {
            Some(Orders { when: Some(_), .. }) => Self { index, state: TaskState::Waiting, ..next },
            Some(_) => Self { index, ..next },
            None => {
                Self { index: self.index, state: TaskState::AllReported, place: self.place, ..next }
            }
        }
    }
}

/// Who holds a body that has been caught.
#[derive(Clone, Debug, Serialize)]
pub struct Custody {
    pub captor: usize,
    /// The captor's steps that it has yet to take, so that it is led round corners and not through them.
    pub(crate) trail: VecDeque<Position>,
}

/// A step over something, a vault or a climb through a window. Once begun it is finished, whatever the agent decides.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Climb {
    pub to: Position,
    pub ticks_left: u64,
}

/// What every look and sound asks of a role, without its texts.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Allegiance {
    /// The index of the scenario's first entry on the side.
    pub side: usize,
    pub is_civilian: bool,
}

impl Allegiance {
    /// The allegiance of one of a scenario's entries.
    pub fn among(entries: &[Participant], role: &Participant) -> Self {
        let side = entries.iter().take_while(|entry| entry.side != role.side).count();
        Self { side, is_civilian: role.civilian }
    }
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub(crate) struct Motion {
    /// When it last tried to move. The rest holds only just after that.
    pub tick: Option<u64>,
    pub velocity: DVec2,
    /// The way that it wanted to go.
    pub heading: DVec2,
    /// When it last got anywhere, and at what velocity.
    pub last_step: Option<(u64, DVec2)>,
    pub next_footstep: u64,
}

fn posture_of(posture: scenario::Posture) -> Posture {
    match posture {
        scenario::Posture::Standing => Posture::Standing,
        scenario::Posture::Crouching => Posture::Crouching,
        scenario::Posture::Prone => Posture::Prone,
    }
}

impl Body {
    /// The task that it is at or is waiting to begin, or else its last.
    pub fn task(&self) -> &Orders {
        self.orders.tasks().nth(self.progress.index).unwrap_or(&self.orders)
    }

    pub fn has_a_task(&self) -> bool {
        matches!(self.progress.state, TaskState::Begun | TaskState::CalledOff)
    }

    pub fn is_teammate_of(&self, other: &Self) -> bool {
        let (ours, theirs) = (&self.role, &other.role);
        !ours.team.is_empty() && (&ours.side, &ours.team) == (&theirs.side, &theirs.team)
    }

    pub(crate) fn shares_task_with(&self, other: &Self) -> bool {
        self.is_teammate_of(other)
            && other.progress.index == self.progress.index
            && other.orders == self.orders
    }

    pub(crate) fn is_out(&self) -> bool {
        self.condition().is_out()
    }

    pub(crate) fn new(
        agent: AgentId,
        name: String,
        role: Arc<Participant>,
        allegiance: Allegiance,
        position: Position,
        numbers: &Numbers,
        seed: u64,
    ) -> Self {
        Self {
            agent,
            name,
            allegiance,
            orders: role.orders.clone(),
            progress: TaskProgress { changes: 0, ..TaskProgress::default().at(0, &role.orders) },
            suppressed_until: None,
            position,
            facing: turn_between(0.0, role.facing.to_radians()),
            posture: posture_of(role.posture),
            health: numbers.full_health,
            is_wounded: false,
            has_given_up: false,
            custody: None,
            climb: None,
            arms: Arms::new(&role, numbers),
            grenades: role.grenades.clone(),
            charges: role.charges,
            memory: Memory::default(),
            stunned_until: 0,
            deaf_until: 0,
            motion: Motion::default(),
            dead_end: None,
            luck: Pcg32::new(seed, agent.0.into()),
            role,
        }
    }

    pub fn is_alive(&self) -> bool {
        self.health > 0.0
    }

    pub fn condition(&self) -> Condition {
        match () {
            () if !self.is_alive() => Condition::Down,
            () if self.custody.is_some() => Condition::Caught,
            () if self.has_given_up => Condition::Surrendered,
            () if self.is_wounded => Condition::Wounded,
            () => Condition::Unhurt,
        }
    }

    pub fn eyes(&self) -> Viewpoint {
        self.position.eyes(self.posture)
    }

    pub fn is_opposed_to(&self, other: &Self) -> bool {
        let (ours, theirs) = (self.allegiance, other.allegiance);
        ours.side != theirs.side && !ours.is_civilian && !theirs.is_civilian
    }

    /// Whether another is an enemy who still fights.
    pub(crate) fn is_threatened_by(&self, other: &Self) -> bool {
        self.is_opposed_to(other) && !other.condition().is_out()
    }

    pub(crate) fn answers_to(&self, who: &str) -> bool {
        self.name == who || self.role.answers_to(who)
    }

    pub(crate) fn bearing_to(&self, place: DVec2) -> f64 {
        if place == self.position.at() { self.facing } else { angle_of(place - self.position.at()) }
    }

    /// Turns toward an angle by at most some radians, and says whether it got there.
    pub(crate) fn turn_toward(&mut self, angle: f64, most: f64) -> bool {
        let needed = turn_between(self.facing, angle);
        self.facing = turn_between(0.0, self.facing + needed.clamp(-most, most));
        needed.abs() <= most
    }

    pub(crate) fn motion_at(&self, tick: u64) -> Motion {
        let is_current = self.motion.tick.is_some_and(|moved| moved + 1 >= tick);
        if is_current { self.motion } else { Motion::default() }
    }

    /// A random number from -1 to 1.
    pub(crate) fn roll(&mut self) -> f64 {
        self.luck.random_range(-1.0..=1.0)
    }

    /// A random angle in radians, of up to this many degrees to either side.
    pub(crate) fn stray(&mut self, degrees: f64) -> f64 {
        (degrees * self.roll()).to_radians()
    }
}

/// The last question to which there was no route. Asking it again needs no search.
#[derive(Clone, Debug)]
pub(crate) struct DeadEnd {
    /// The start, the goal, and whether doors may be opened.
    pub question: (Position, Position, bool),
    pub tick: u64,
    pub reason: String,
}

/// How a body goes where it is not exposed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Gait {
    #[default]
    Walk,
    Run,
    Creep,
}

impl Gait {
    /// The gait on one leg of a route. One who walks rushes where it is exposed.
    pub fn on(self, leg: &Leg) -> Self {
        if leg.pace == Pace::Rush && self == Self::Walk { Self::Run } else { self }
    }
}

//! All that can be seen of the sandbox, as a recording stores it: what has changed in each tick.
//!
//! These types are part of the recording's format. A new field needs a default.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use glam::DVec2;
use sandtable_model::scenario::Grenade;
use sandtable_planner::{DoorState, Position, Posture};
use sandtable_rehearsal::{ScenarioWorld, ViewEncoder, World};
use sandtable_runtime::AgentId;
use sandtable_site::{Planar, Site};
use serde::{Deserialize, Serialize};

use crate::arms::Carried;
use crate::body::Custody;
use crate::{Blast, Body, Cloud, Item, Noise, Player, Sandbox, Shot, Thrown};

/// Centimetres east and north, the floor, and the facing in degrees.
type Pose = (i32, i32, u8, i16);

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Changes {
    /// The agent of each new body, and its place in the cast.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    arrivals: Vec<(AgentId, usize)>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    poses: Vec<(usize, Pose)>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    bodies: Vec<(usize, BodyState)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    surroundings: Option<Surroundings>,
    #[serde(skip_serializing_if = "Option::is_none")]
    objects: Option<(Vec<Item>, Vec<Thrown>)>,
    /// Those of this tick and of the one before, to which the agents' turns in this one are dated.
    #[serde(skip_serializing_if = "Option::is_none")]
    effects: Option<Effects>,
}

type Effects = (Vec<Shot>, Vec<Blast>, Vec<Cloud>, Vec<Noise>);

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct BodyState {
    posture: Posture,
    health: f64,
    is_wounded: bool,
    has_given_up: bool,
    captor: Option<usize>,
    stunned_until: u64,
    deaf_until: u64,
    in_hand: Option<Carried>,
    grenades: BTreeMap<Grenade, u16>,
    charges: u16,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Surroundings {
    breaches: Vec<(usize, [f64; 2], f64)>,
    doors: Vec<DoorState>,
    doorless: BTreeSet<usize>,
    devices: Vec<bool>,
    is_night: bool,
    /// The body that the author is playing.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    played: Option<usize>,
}

/// What was last written.
#[derive(Default)]
pub(super) struct Encoder {
    bodies: Vec<(Option<Pose>, Option<BodyState>)>,
    surroundings: Option<Surroundings>,
    objects: (Vec<Item>, Vec<Thrown>),
}

fn pose_of(body: &Body) -> Pose {
    let Position { x, y, floor, .. } = body.position;
    let [east, north] = [x, y].map(|metres| (metres * 100.0).round() as i32);
    (east, north, floor, body.facing.to_degrees().round() as i16)
}

impl BodyState {
    fn of(body: &Body) -> Self {
        Self {
            posture: body.posture,
            health: body.health,
            is_wounded: body.is_wounded,
            has_given_up: body.has_given_up,
            captor: body.custody.as_ref().map(|custody| custody.captor),
            stunned_until: body.stunned_until,
            deaf_until: body.deaf_until,
            in_hand: body.arms.in_hand().cloned(),
            grenades: body.grenades.clone(),
            charges: body.charges,
        }
    }

    fn apply(self, body: &mut Body) {
        (body.posture, body.health) = (self.posture, self.health);
        (body.is_wounded, body.has_given_up) = (self.is_wounded, self.has_given_up);
        body.custody = self.captor.map(|captor| Custody { captor, trail: VecDeque::new() });
        (body.stunned_until, body.deaf_until) = (self.stunned_until, self.deaf_until);
        (body.grenades, body.charges) = (self.grenades, self.charges);
        let carried = &mut body.arms.carried;
        body.arms.held = self.in_hand.map(|in_hand| {
            carried.retain(|other| other.weapon != in_hand.weapon);
            carried.insert(0, in_hand);
            0
        });
    }
}

impl Surroundings {
    fn of(Sandbox { site, devices, is_night, player, .. }: &Sandbox) -> Self {
        Self {
            breaches: site.breaches.clone(),
            doors: site.terrain.door_states().to_vec(),
            doorless: site.doorless.clone(),
            devices: devices.clone(),
            is_night: *is_night,
            played: player.as_ref().map(|player| player.body),
        }
    }

    fn is_that_of(&self, Sandbox { site, devices, is_night, player, .. }: &Sandbox) -> bool {
        (&*self.doors, &self.doorless, &self.devices, self.is_night)
            == (site.terrain.door_states(), &site.doorless, devices, *is_night)
            && self.played == player.as_ref().map(|player| player.body)
    }

    fn apply(self, site: &mut Site) -> Option<()> {
        for (wall, near, width_m) in self.breaches.into_iter().skip(site.breaches.len()) {
            site.breach(wall, near, width_m)?;
        }
        (self.doors.len() == site.terrain.door_states().len()).then_some(())?;
        self.doors.iter().enumerate().for_each(|(door, state)| site.terrain.set_door(door, *state));
        site.doorless = self.doorless;
        Some(())
    }
}

/// Gives a value if it is not the last one, which it then becomes.
fn if_new<T: Clone + PartialEq>(last: &mut Option<T>, now: T) -> Option<T> {
    (last.as_ref() != Some(&now)).then(|| last.insert(now).clone())
}

/// The end of a list that is in order of time.
fn since<T: Clone>(list: &[T], tick: u64, tick_of: fn(&T) -> u64) -> Vec<T> {
    list[list.partition_point(|effect| tick_of(effect) < tick)..].to_vec()
}

fn replace_since<T>(list: &mut Vec<T>, new: Vec<T>, tick: u64, tick_of: fn(&T) -> u64) {
    list.retain(|effect| tick_of(effect) < tick);
    list.extend(new);
}

impl ViewEncoder for Encoder {
    fn write_changes(&mut self, world: &dyn World, out: &mut Vec<u8>) {
        let mut changes = Changes::default();
        if let Some(sandbox) = world.downcast::<Sandbox>() {
            self.compare(sandbox, &mut changes);
        }
        serde_json::to_writer(out, &changes).expect("a view is plain data");
    }
}

impl Encoder {
    fn compare(&mut self, sandbox: &Sandbox, changes: &mut Changes) {
        let newcomers = sandbox.bodies[self.bodies.len()..].iter().map(|body| body.agent);
        changes.arrivals = newcomers.map(|it| (it, sandbox.scenario.members[&it])).collect();
        self.bodies.resize(sandbox.bodies.len(), (None, None));
        for (index, (body, (pose, state))) in
            sandbox.bodies.iter().zip(&mut self.bodies).enumerate()
        {
            changes.poses.extend(if_new(pose, pose_of(body)).map(|new| (index, new)));
            changes.bodies.extend(if_new(state, BodyState::of(body)).map(|new| (index, new)));
        }
        if !self.surroundings.as_ref().is_some_and(|last| last.is_that_of(sandbox)) {
            changes.surroundings = if_new(&mut self.surroundings, Surroundings::of(sandbox));
        }
        if (&self.objects.0, &self.objects.1) != (&sandbox.items, &sandbox.grenades) {
            self.objects = (sandbox.items.clone(), sandbox.grenades.clone());
            changes.objects = Some(self.objects.clone());
        }
        let tick = sandbox.tick.saturating_sub(1);
        let effects = (
            since(&sandbox.shots, tick, |it| it.tick),
            since(&sandbox.blasts, tick, |it| it.tick),
            since(&sandbox.clouds, tick, |it| it.tick),
            since(&sandbox.noises, tick, |it| it.tick),
        );
        let count = effects.0.len() + effects.1.len() + effects.2.len() + effects.3.len();
        changes.effects = (count > 0).then_some(effects);
    }
}

impl Sandbox {
    /// Gives nothing if the changes do not fit this world, which is then not to be shown.
    pub(super) fn move_on_as_recorded(&mut self, changes: &str) -> Option<()> {
        let changes: Changes = serde_json::from_str(changes).ok()?;
        self.tick += 1;
        self.forget_the_past();
        // Those who were there from the start have their bodies.
        for (agent, index) in changes.arrivals {
            if self.index_of(agent).is_none() {
                self.starts.get(index)?;
                self.scenario.members.insert(agent, index);
                self.place(agent, index);
            }
        }
        for (index, (east, north, floor, facing)) in changes.poses {
            let (body, at) =
                (self.bodies.get_mut(index)?, DVec2::new(east.into(), north.into()) / 100.0);
            body.motion.tick = Some(self.tick);
            body.motion.velocity = (at - body.position.at()) / self.tick_seconds;
            body.position = body.position.moved_to(at).on_floor(floor);
            body.facing = f64::from(facing).to_radians();
        }
        let count = self.bodies.len();
        let is_known = |body: Option<usize>| body.is_none_or(|body| body < count);
        for (index, state) in changes.bodies {
            is_known(state.captor).then_some(state)?.apply(self.bodies.get_mut(index)?);
        }
        if let Some(new) = changes.surroundings {
            (new.devices.len() == self.devices.len() && is_known(new.played)).then_some(())?;
            (self.devices, self.is_night) = (new.devices.clone(), new.is_night);
            self.player = new.played.map(|body| Player::new(body, Grenade::Smoke));
            new.apply(&mut self.site)?;
        }
        if let Some(objects) = changes.objects {
            let fits = objects.0.len() == self.items.len()
                && objects.0.iter().all(|it| is_known(it.carrier));
            (self.items, self.grenades) = fits.then_some(objects)?;
        }
        if let Some((shots, blasts, clouds, noises)) = changes.effects {
            let mut makers =
                shots.iter().map(|it| Some(it.shooter)).chain(noises.iter().map(|it| it.maker));
            let tick = makers.all(is_known).then_some(self.tick - 1)?;
            replace_since(&mut self.shots, shots, tick, |it| it.tick);
            replace_since(&mut self.blasts, blasts, tick, |it| it.tick);
            replace_since(&mut self.clouds, clouds, tick, |it| it.tick);
            replace_since(&mut self.noises, noises, tick, |it| it.tick);
        }
        self.refile();
        Some(())
    }
}

//! The author's hand in a run: playing one agent, or directing.

use glam::DVec2;
use sandtable_model::Choices;
use sandtable_model::map::DoorState;
use sandtable_model::scenario::{Grenade, Orders, Sound};
use sandtable_planner::{Action, Position, Posture};
use sandtable_runtime::{AgentId, Progress, Runtime};
use serde::{Deserialize, Serialize};

use super::activity::{Activity, Handling, Running};
use crate::{Gait, Item, Sandbox};
use sandtable_planner::geometry::{direction_of, share_along};
use sandtable_site::Planar;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Input {
    /// Its behaviors wait where they are until it is handed back.
    TakeOver(AgentId),
    HandBack,
    Hold(Controls),
    Do(PlayerAction),
    Move(AgentId, Position),
    Noise(Sound, Position),
    /// Opens it if it is closed, even if it is locked, and else shuts it.
    Door(usize),
    /// Gives an agent and its team one task at a place, instead of their orders.
    Order(AgentId, String, Position),
}

impl From<Input> for sandtable_rehearsal::Input {
    fn from(input: Input) -> Self {
        Self::new(&input)
    }
}

/// What the player's hands are holding down.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Controls {
    pub heading: DVec2,
    pub gait: Gait,
    pub aim: Option<DVec2>,
    pub is_firing: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum PlayerAction {
    /// One round. A click may be over before the next tick.
    Fire,
    UseDoor,
    Say(String),
    Throw {
        is_soft: bool,
    },
    NextGrenade,
    Breach,
    Reload,
    NextWeapon,
    /// Takes a posture, or if it has it already, stands up.
    Posture(Posture),
    /// Picks up the nearest item or uses the nearest device.
    Handle,
    /// These three are of the last item that it carries.
    DropItem,
    ThrowItem,
    HandOver,
    /// Catches whoever is nearest, or lets a captive go.
    Catch,
}

#[derive(Clone, Debug, Serialize)]
pub struct Player {
    pub body: usize,
    /// The kind that it would throw.
    pub grenade: Grenade,
    pub controls: Controls,
    task: Option<Running>,
}

impl Player {
    pub(super) fn new(body: usize, grenade: Grenade) -> Self {
        Self { body, grenade, controls: Controls::default(), task: None }
    }
}

impl Sandbox {
    pub(crate) fn is_played(&self, body: usize) -> bool {
        self.player.as_ref().is_some_and(|player| player.body == body)
    }

    pub(crate) fn obey(&mut self, input: &Input) {
        match input {
            Input::TakeOver(agent) => {
                self.obey(&Input::HandBack);
                if let Some(body) = self.index_of(*agent) {
                    let grenade = self.next_grenade(body, Grenade::Smoke);
                    self.player = Some(Player::new(body, grenade));
                    self.tell(body, "is taken over".into());
                }
            }
            Input::HandBack => {
                if let Some(player) = self.player.take() {
                    self.tell(player.body, "is handed back to its behavior".into());
                }
            }
            Input::Hold(controls)
                if controls.heading.is_finite() && controls.aim.is_none_or(DVec2::is_finite) =>
            {
                self.player.iter_mut().for_each(|player| player.controls = *controls);
            }
            Input::Hold(_) => {}
            Input::Do(deed) => {
                if let Some(mut player) = self.player.take() {
                    self.begin(&mut player, deed);
                    self.player = Some(player);
                }
            }
            Input::Move(agent, place) => {
                if let (Some(body), Some(place)) =
                    (self.index_of(*agent), self.site.terrain.nearest_footing(*place, 1.0))
                {
                    (self.bodies[body].position, self.bodies[body].climb) = (place, None);
                    self.refile();
                    self.tell(body, format!("is put at ({:.1}, {:.1})", place.x, place.y));
                }
            }
            Input::Noise(sound, place) if place.at().is_finite() => {
                self.make_noise(*sound, self.site.clamped(*place), None);
                self.announce(format!("the director makes a noise: {}", sound.name()));
            }
            Input::Door(door)
                if *door < self.site.terrain.door_states().len()
                    && !self.site.doorless.contains(door) =>
            {
                let (state, verb) = if self.site.is_open(*door) {
                    (DoorState::Shut, "shut")
                } else {
                    (DoorState::Open, "open")
                };
                self.change_door(*door, state, None);
                self.announce(format!("the director {verb}s a door"));
            }
            Input::Order(agent, task, place) if place.at().is_finite() => {
                let Some(own) = self.index_of(*agent) else { return };
                let is_of_the_team =
                    |it: &usize| *it == own || self.bodies[own].is_teammate_of(&self.bodies[*it]);
                let team: Vec<usize> = (0..self.bodies.len()).filter(is_of_the_team).collect();
                let orders = Orders {
                    task: task.clone(),
                    fire: self.bodies[own].task().fire,
                    ..Orders::default()
                };
                self.give_orders(&team, &orders, Some(self.site.clamped(*place)));
            }
            Input::Noise(..) | Input::Door(_) | Input::Order(..) => {}
        }
    }

    /// The next kind of which a body has any.
    fn next_grenade(&self, body: usize, after: Grenade) -> Grenade {
        let mut kinds =
            Grenade::ALL.iter().cycle().skip(after.index() + 1).take(Grenade::ALL.len());
        *kinds
            .find(|kind| self.bodies[body].grenades.get(kind).is_some_and(|it| *it > 0))
            .unwrap_or(&after)
    }

    fn begin(&mut self, player: &mut Player, deed: &PlayerAction) {
        let (body, me) = (player.body, &self.bodies[player.body]);
        let ahead = |distance_m: f64| {
            me.position.moved_to(me.position.at() + direction_of(me.facing) * distance_m)
        };
        let toward =
            player.controls.aim.map_or_else(|| ahead(5.0), |aim| me.position.moved_to(aim));
        let activity = match deed {
            _ if !me.is_alive() => return,
            PlayerAction::Say(words) => return self.say(body, words),
            PlayerAction::NextGrenade => {
                return player.grenade = self.next_grenade(body, player.grenade);
            }
            PlayerAction::Posture(posture) => {
                return self.bodies[body].posture =
                    if me.posture == *posture { Posture::Standing } else { *posture };
            }
            PlayerAction::UseDoor => match self.doors_around(me).min_by(|a, b| a.1.total_cmp(&b.1))
            {
                Some((door, _)) if self.is_within_reach(body, door) => {
                    Activity::Door { door, opens: !self.site.is_open(door) }
                }
                _ => return self.tell(body, "finds no door within reach".into()),
            },
            PlayerAction::Throw { is_soft } => {
                match self.grenades.iter().find(|it| self.can_pick_up(body, it.id)) {
                    Some(grenade) => Activity::ThrowBack { id: grenade.id, toward },
                    None if me.grenades.get(&player.grenade).is_none_or(|it| *it == 0) => {
                        return self.tell(body, "has no such grenade".into());
                    }
                    None => Activity::Throw { kind: player.grenade, toward, is_soft: *is_soft },
                }
            }
            _ if me.custody.is_some() => return self.tell(body, "is being held".into()),
            PlayerAction::Handle => match self.nearest_to_handle(body) {
                Some(activity) => activity,
                None => return self.tell(body, "finds nothing to take or use within reach".into()),
            },
            PlayerAction::DropItem | PlayerAction::ThrowItem | PlayerAction::HandOver => {
                let Some(item) = self.carried_by(body).last() else {
                    return self.tell(body, "carries nothing".into());
                };
                match (deed, self.nearest_other(body)) {
                    (PlayerAction::DropItem, _) => return self.drop_item(body, item),
                    (PlayerAction::ThrowItem, _) => Activity::Handle(item, Handling::Throw(toward)),
                    (_, Some(other)) => Activity::Handle(item, Handling::HandOver(other)),
                    (_, None) => return self.tell(body, "finds nobody within reach".into()),
                }
            }
            PlayerAction::Catch => {
                if let Some(captive) =
                    (0..self.bodies.len()).find(|other| self.captor_of(*other) == Some(body))
                {
                    self.release(body, captive);
                } else if !self.nearest_other(body).is_some_and(|other| self.catch(body, other)) {
                    self.tell(body, "finds nobody near enough to catch".into());
                }
                return;
            }
            PlayerAction::Breach => Activity::Breach(ahead(self.numbers.reach_m / 2.0)),
            PlayerAction::Fire if player.task.is_some() => return,
            PlayerAction::Fire => {
                Activity::Fire { rounds: 1, seconds: 0.0, arc_degrees: None, fired: 0 }
            }
            PlayerAction::Reload => Activity::Reload { fumbles: false },
            PlayerAction::NextWeapon => {
                let next = me.arms.held.map_or(0, |held| held + 1);
                let Some(next) = me.arms.carried.get(next).or(me.arms.carried.first()) else {
                    return;
                };
                Activity::Choose(next.weapon)
            }
        };
        player.task = Some(Running::new(Some(body), activity));
    }

    fn nearest_other(&self, body: usize) -> Option<usize> {
        let others =
            self.bodies.iter().enumerate().filter(|(other, it)| *other != body && it.is_alive());
        self.nearest_within_reach(body, others.map(|(other, it)| (it.position, other)))
    }

    fn nearest_to_handle(&self, body: usize) -> Option<Activity> {
        let is_free = |(item, it): &(usize, &Item)| {
            it.carrier != Some(body) && self.obstacle_to_taking(body, *item).is_none()
        };
        let items = self
            .items
            .iter()
            .enumerate()
            .filter(is_free)
            .map(|(item, it)| (it.position, Activity::Handle(item, Handling::PickUp)));
        let devices = (0..self.devices.len())
            .map(|device| (self.device_position(device), Activity::Use(device)));
        self.nearest_within_reach(body, items.chain(devices))
    }

    fn nearest_within_reach<T>(
        &self,
        body: usize,
        things: impl Iterator<Item = (Position, T)>,
    ) -> Option<T> {
        let distance_m = |(place, _): &(Position, T)| place.distance_to(self.bodies[body].position);
        let near = things.filter(|(place, _)| self.can_touch(body, *place));
        near.min_by(|a, b| distance_m(a).total_cmp(&distance_m(b))).map(|(_, thing)| thing)
    }

    pub(crate) fn move_the_player(&mut self, runtime: &Runtime) {
        let Some(mut player) = self.player.take() else { return };
        let (body, Controls { heading, gait, aim, is_firing }) = (player.body, player.controls);
        if self.bodies[body].is_alive() && self.captor_of(body).is_none() {
            if let Some(heading) = heading.try_normalize() {
                self.walk_by_hand(runtime, body, heading, gait);
            }
            let is_busy = player.task.as_ref().is_some_and(|it| {
                !matches!(it.activity, Activity::Fire { .. } | Activity::Reload { .. })
            });
            if let Some(aim) = aim.filter(|_| !is_busy) {
                self.aim_by_hand(body, aim);
            }
            if is_firing {
                self.begin(&mut player, &PlayerAction::Fire);
            }
        }
        player.task.iter_mut().for_each(|task| task.advance_by(1, self, runtime));
        player.task.take_if(|task| task.progress != Progress::Running);
        self.played.insert(player.body);
        self.player = Some(player);
    }

    /// The pointer has no height, so it takes that of whoever is seen under it.
    fn aim_by_hand(&mut self, body: usize, aim: DVec2) {
        let me = &self.bodies[body];
        let under_it = me
            .memory
            .in_sight()
            .find(|(_, it)| it.position.at().distance(aim) < 1.0)
            .and_then(|it| self.aim_point(body, *it.0));
        let mut point = under_it.unwrap_or_else(|| me.position.eyes(me.posture));
        point.position = point.position.moved_to(aim);
        self.bodies[body].arms.error = 0.0;
        self.track(body, point, 2.0);
    }

    fn walk_by_hand(&mut self, runtime: &Runtime, body: usize, heading: DVec2, gait: Gait) {
        let on_the_level = self.speed_of(runtime, body, gait);
        let (terrain, from) = (&self.site.terrain, self.bodies[body].position);
        let (toward, flight) = (from.at() + heading, self.site.flight_under(from));
        let m_per_s = on_the_level
            * terrain.headway(from, toward.into(), flight.map_or(Action::Move, Action::TakeStairs));
        let mut to =
            terrain.slide(from, (from.at() + heading * m_per_s * self.tick_seconds).into());
        if let Some(stairs) = flight.map(|it| &terrain.layout().stairs[it]) {
            let other_half =
                to.on_floor(stairs.floor + u8::from(share_along(stairs.ends, to.at()) > 0.5));
            to = terrain.nearest_footing(other_half, 0.3).unwrap_or(from);
        }
        if !self.is_bumping(body, to) && self.bodies[body].climb.is_none() {
            self.bodies[body].position = to;
        }
        self.note_motion(body, from, heading, gait);
        self.face_the_way(body, heading);
    }
}

//! Opening, closing and breaching, and what each agent believes of the doors.

use sandtable_model::map::{self, Material};
use sandtable_model::scenario::Sound;
use sandtable_planner::{Door, DoorState, Feature, Position, Posture, Terrain};

use crate::{Body, Sandbox};
use sandtable_planner::geometry::nearest_on;
use sandtable_site::Planar;
use sandtable_site::numbers::BlastNumbers;

/// How far from a wall or door the place that names it for breaching may be.
pub(crate) const BREACH_AIM_M: f64 = 1.0;

impl Sandbox {
    pub fn believed_state(&self, body: &Body, door: usize) -> DoorState {
        body.memory
            .doors
            .get(&door)
            .map_or_else(|| self.site.first_state(door), |(state, _)| *state)
    }

    pub(crate) fn believed_terrain(&self, body: &Body) -> Terrain {
        let mut terrain = self.site.terrain.clone();
        for door in &self.site.changed_doors {
            terrain.set_door(*door, self.believed_state(body, *door));
        }
        terrain
    }

    /// Tells whether a door is open, or has been unlocked. That it is locked is learnt only by trying it.
    pub(crate) fn learn_of_door(&mut self, body: usize, door: usize) {
        let is_open = self.site.is_open(door);
        let believed = self.believed_state(&self.bodies[body], door);
        let is_unlocked =
            believed == DoorState::Locked && self.site.terrain.door_states()[door] != believed;
        if is_unlocked || is_open != (believed == DoorState::Open) {
            let state = if is_open { DoorState::Open } else { DoorState::Shut };
            self.bodies[body].memory.doors.insert(door, (state, self.tick));
        }
    }

    /// The map's doors, and the breaches that a body has learnt of.
    pub(crate) fn known_doors(&self, body: &Body) -> impl Iterator<Item = (usize, &Door)> {
        let doors = self.site.terrain.layout().doors.iter().enumerate();
        doors.filter(|(door, _)| {
            *door < self.site.map.doors.len() || body.memory.doors.contains_key(door)
        })
    }

    /// The doors that a body knows on its floor, with their distances.
    pub(crate) fn doors_around(&self, body: &Body) -> impl Iterator<Item = (usize, f64)> {
        let known = self.known_doors(body).filter(|(_, it)| it.floor == body.position.floor);
        known.map(|(door, it)| (door, it.middle().distance_to(body.position)))
    }

    pub(crate) fn is_within_reach(&self, body: usize, door: usize) -> bool {
        let (position, door) =
            (self.bodies[body].position, &self.site.terrain.layout().doors[door]);
        let nearest = door.middle().moved_to(nearest_on(door.ends, position.at()));
        nearest.distance_to(position) <= self.numbers.reach_m
    }

    /// Opens or closes a door by hand, or says why that cannot be done.
    pub(crate) fn work_door(
        &mut self,
        body: usize,
        door: usize,
        opens: bool,
    ) -> Result<(), &'static str> {
        let state = self.site.terrain.door_states()[door];
        let outcome = match (state, opens) {
            (DoorState::Locked, true) => Err("finds the door locked"),
            (DoorState::Open, false) if self.site.doorless.contains(&door) => {
                Err("finds no door to close")
            }
            (DoorState::Open, false) if self.is_anyone_in(door) => {
                Err("cannot close the door on someone")
            }
            (DoorState::Open, false) | (DoorState::Shut, true) => {
                let state = if opens { map::DoorState::Open } else { map::DoorState::Shut };
                self.change_door(door, state, Some(body));
                self.tell(body, format!("{} the door", if opens { "opens" } else { "closes" }));
                Ok(())
            }
            _ => Ok(()),
        };
        let state = self.site.terrain.door_states()[door];
        self.bodies[body].memory.doors.insert(door, (state, self.tick));
        outcome
    }

    fn is_anyone_in(&self, door: usize) -> bool {
        let door = &self.site.terrain.layout().doors[door];
        self.bodies.iter().any(|Body { position, .. }| {
            position.floor == door.floor
                && nearest_on(door.ends, position.at()).distance(position.at())
                    < self.numbers.body_radius_m
        })
    }

    /// Sets a door's state for the scenario or the director. Whoever is in its way is pushed aside.
    pub(crate) fn change_door(&mut self, door: usize, state: map::DoorState, by: Option<usize>) {
        let before = self.site.terrain.door_states()[door];
        self.site.set_door(door, state);
        let middle = self.site.terrain.layout().doors[door].middle();
        if before != self.site.terrain.door_states()[door] {
            self.make_noise(Sound::DoorNoise, middle, by).door = Some(door);
        }
        if !self.site.is_open(door) && self.is_anyone_in(door) {
            for body in &mut self.bodies {
                body.position =
                    self.site.terrain.nearest_footing(body.position, 2.0).unwrap_or(body.position);
            }
        }
    }

    /// The closed door or the wall that is nearest to a place, and its nearest point, if a body can breach it.
    pub(crate) fn breachable(
        &self,
        body: usize,
        place: Position,
    ) -> Result<(Feature, Position), &'static str> {
        let (me, layout) = (&self.bodies[body], self.site.terrain.layout());
        let doors = layout.doors.iter().enumerate().filter(|(door, _)| !self.site.is_open(*door));
        let walls = self.site.terrain.wall_pieces();
        let lines = (doors.map(|(door, it)| (Feature::Door(door), it.ends, it.floor)))
            .chain(walls.map(|(wall, ends)| (Feature::Wall(wall), ends, layout.walls[wall].floor)));
        let points =
            lines.filter(|(.., floor)| *floor == me.position.floor).map(|(feature, ends, _)| {
                (feature, me.position.moved_to(nearest_on(ends, place.at())))
            });
        let miss_m = |(_, point): &(Feature, Position)| point.at().distance(place.at());
        let nearest = points
            .min_by(|a, b| miss_m(a).total_cmp(&miss_m(b)))
            .filter(|it| miss_m(it) <= BREACH_AIM_M);
        match nearest {
            _ if me.charges == 0 => Err("has no charge to breach with"),
            Some((_, point)) if point.distance_to(me.position) > self.numbers.reach_m => {
                Err("is too far from the wall to breach it")
            }
            Some((feature, _)) if self.site.material_of(feature) == Material::Concrete => {
                Err("cannot breach concrete")
            }
            _ => nearest.ok_or("finds nothing there to breach"),
        }
    }

    pub(crate) fn breach(&mut self, body: usize, place: Position) -> Result<(), &'static str> {
        let (feature, point) = self.breachable(body, place)?;
        let door = match feature {
            Feature::Wall(wall) => {
                self.site.breach(wall, point.point(), self.numbers.breach_width_m)
            }
            Feature::Door(door) => Some(door),
            _ => None,
        };
        let door = door.ok_or("finds nothing there to breach")?;
        self.site.set_door(door, map::DoorState::Doorless);
        self.bodies[body].charges -= 1;
        self.learn_of_door(body, door);
        self.tell(body, format!("breaches {}", self.site.name_of(feature)));

        let hole = &self.site.terrain.layout().doors[door];
        let (middle, along) =
            (hole.middle(), glam::DVec2::from(hole.ends[1]) - glam::DVec2::from(hole.ends[0]));
        let side_of = move |position: Position| along.perp_dot(position.at() - middle.at()) > 0.0;
        let own_side = side_of(self.bodies[body].position);
        let numbers = BlastNumbers {
            damage: 0.0,
            stun_s: self.numbers.breach_stun_s,
            reach_m: self.numbers.breach_reach_m,
        };
        self.shake(middle.eyes(Posture::Crouching), numbers, |it| side_of(it.position) != own_side);
        self.make_noise(Sound::Breaching, middle, Some(body)).door = Some(door);
        Ok(())
    }
}

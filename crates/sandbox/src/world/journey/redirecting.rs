//! A journey that is given again keeps its route for as long as that serves.

use sandtable_planner::{Action, DoorState, Leg, Position, Posture, Way};

use super::{GOAL_LEEWAY_M, Goal, Journey};
use crate::{Body, Sandbox};
use sandtable_site::Planar;

/// A goal may stray this far from where it was planned for, or this share of the way that is left.
const DRIFT_M: f64 = 1.0;
const DRIFT_SHARE: f64 = 0.2;

impl Journey {
    /// Takes on what another, which has not begun, is asked to do.
    pub fn redirect(&mut self, wanted: &Self, world: &Sandbox, doer: usize) {
        let me = &world.bodies[doer];
        let minds_the_same = self.opens_doors == wanted.opens_doors
            && self.basis.as_ref().is_some_and(|basis| basis.suspected == me.memory.suspected)
            && (self.stealth == wanted.stealth || world.threats_to(me).is_empty());
        let serves = minds_the_same
            && match (self.goal, self.refuge, wanted.goal) {
                (Goal::Place(before, _), None, Goal::Place(place, _)) => {
                    place == before
                        || (!self.is_outdated && self.bend_to(place, world, me).is_some())
                }
                (Goal::Place(spot, Some(posture)), Some(before), Goal::Cover(danger, lowest)) => {
                    let is_seen = || {
                        world
                            .believed_terrain(me)
                            .can_see(danger.eyes(Posture::Standing), spot.eyes(posture))
                    };
                    lowest == before.1 && (danger == before.0 || !is_seen())
                }
                _ => false,
            };
        if !serves || wanted.refuge.is_none() {
            self.goal = wanted.goal;
        }
        self.is_outdated |= !serves;
        (self.gait, self.stealth) = (wanted.gait, wanted.stealth);
        (self.opens_doors, self.refuge) = (wanted.opens_doors, wanted.refuge);
    }

    /// Moves the end of the route to a place near its goal, if no wall is in the way of that.
    fn bend_to(&mut self, place: Position, world: &Sandbox, me: &Body) -> Option<()> {
        let (planned_for, last) = (self.basis.as_ref()?.goal, *self.legs.back()?);
        let before_m = self.left_m(me.position);
        if place.floor != planned_for.floor
            || place.distance_to(planned_for) > DRIFT_M.max(DRIFT_SHARE * before_m)
        {
            return None;
        }
        let mut terrain = world.terrain_for_routes(me);
        let goal = terrain.nearest_footing(place, GOAL_LEEWAY_M)?;
        // The last leg may begin in a doorway, which will be open by then.
        if let Some(Action::GoThroughDoor(door)) =
            self.legs.iter().nth_back(1).map(|leg| leg.action)
        {
            terrain.set_door(door, DoorState::Open);
        }
        let is_clear = |from: Position| !matches!(terrain.way(from, goal.point()), Way::Blocked(_));
        let mut leg: Leg = last;
        (leg.to, leg.action) = (goal, Action::Move);
        if last.action == Action::Move
            && is_clear(if self.legs.len() == 1 { me.position } else { last.from })
        {
            self.legs.pop_back();
        } else {
            leg.from = Some(last.to).filter(|from| is_clear(*from))?;
        }
        self.legs.push_back(leg);
        let added_m = self.left_m(me.position) - before_m;
        self.stall.allow_for(added_m);
        if self.legs.len() == 1 {
            self.stint.stall.allow_for(added_m);
        }
        Some(())
    }
}

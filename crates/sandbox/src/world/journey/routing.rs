//! Asking the planner for a journey's route.

use sandtable_planner::{Action, DoorState, Leg, Position, Route, Terrain, Way};

use super::{Basis, Goal, Journey, LegProgress, MOST_JAMS, NEAR_M};
use crate::body::DeadEnd;
use crate::{Body, Sandbox};
use sandtable_planner::geometry::share_along;
use sandtable_site::{Planar, on_floor};

impl Journey {
    pub(super) fn plan(&mut self, world: &mut Sandbox, doer: usize) -> Result<(), String> {
        if self.jams > MOST_JAMS {
            return Err("the way stays blocked".into());
        }
        world.notice_doors(doer);
        let terrain = world.terrain_for_routes(&world.bodies[doer]);
        let route = self.route_unless_known_to_fail(world, doer, &terrain)?;
        if let Goal::Cover(..) = self.goal {
            self.goal = Goal::Place(route.goal, Some(route.posture_at_goal));
        }
        let me = &world.bodies[doer];
        self.basis = Some(Basis::now(world, doer, route.goal));
        (self.legs, self.stint, self.is_outdated) =
            (route.legs.into(), LegProgress::default(), false);
        self.skip_a_passed_doorstep(me.position, &terrain);
        // The planner leaves small obstacles to us, and may put a waypoint in one.
        for leg in self.legs.iter_mut().filter(|leg| leg.action == Action::Move) {
            leg.to = terrain.nearest_footing(leg.to, 1.5).unwrap_or(leg.to);
        }
        Ok(())
    }

    /// Drops a first leg that leads back to a doorstep, from which alone the planner enters a doorway.
    fn skip_a_passed_doorstep(&mut self, here: Position, terrain: &Terrain) {
        let Some(&Leg { from, to, action: Action::GoThroughDoor(door), .. }) = self.legs.get(1)
        else {
            return;
        };
        let mut opened = terrain.clone();
        opened.set_door(door, DoorState::Open);
        if self.legs[0].action == Action::Move
            && here.distance_to(to) < from.distance_to(to).min(NEAR_M)
            && opened.way(here, to.point()) == Way::Clear
        {
            self.legs.pop_front();
        }
    }

    fn route_unless_known_to_fail(
        &self,
        world: &mut Sandbox,
        doer: usize,
        terrain: &Terrain,
    ) -> Result<Route, String> {
        let me = &world.bodies[doer];
        let Goal::Place(place, _) = self.goal else { return self.route(world, me, terrain) };
        let question = (me.position, place, self.opens_doors);
        if let Some(known) = me.dead_end.as_ref().filter(|known| known.question == question)
            && me.memory.doors.values().all(|(_, learnt)| *learnt < known.tick)
        {
            return Err(known.reason.clone());
        }
        let (route, tick) = (self.route(world, me, terrain), world.tick);
        let reason = route.as_ref().err().cloned();
        world.bodies[doer].dead_end =
            reason.map(|reason| Box::new(DeadEnd { question, tick, reason }));
        route
    }

    fn route(&self, world: &Sandbox, me: &Body, terrain: &Terrain) -> Result<Route, String> {
        let up_or_down = self.route_along_the_stairs(world, me, terrain);
        up_or_down.map_or_else(|| self.route_from(me.position, world, me, terrain), Ok)
    }

    /// The route for someone partway along a flight, which the planner enters only at an end, if
    /// the route from that end would pass them.
    fn route_along_the_stairs(
        &self,
        world: &Sandbox,
        me: &Body,
        terrain: &Terrain,
    ) -> Option<Route> {
        let (flight, here) = (world.site.flight_under(me.position)?, me.position);
        let stairs = &terrain.layout().stairs[flight];
        let near_end =
            on_floor(here.floor, stairs.ends[usize::from(here.floor - stairs.floor)].into());
        let route = self.route_from(near_end, world, me, terrain).ok()?;
        let leg = route.legs.first().filter(|leg| leg.action == Action::TakeStairs(flight))?;
        let share = share_along([leg.from.point(), leg.to.point()], here.at());
        let halfway = here.at().lerp(leg.to.at(), (0.5 - share) / (1.0 - share));
        let is_clear =
            |from: Position| !matches!(terrain.way(from, halfway.into()), Way::Blocked(_));
        (is_clear(here) && is_clear(leg.to)).then_some(route)
    }

    fn route_from(
        &self,
        start: Position,
        world: &Sandbox,
        me: &Body,
        terrain: &Terrain,
    ) -> Result<Route, String> {
        match self.goal {
            Goal::Cover(danger, lowest) => world.cover_from(start, me, danger, lowest),
            Goal::Place(place, _) => {
                let mut settings = world.settings_for(me, self.stealth);
                settings.door_opening_s = settings.door_opening_s.filter(|_| self.opens_doors);
                settings.window_climbing_s =
                    settings.window_climbing_s.filter(|_| self.opens_doors);
                let [start, goal] = [start, place].map(|end| world.footing_near(me, terrain, end));
                world.route_of(me, terrain.plan(start, goal, &settings))
            }
        }
    }
}

//! The catalog's actions and predicates, as the runtime calls them.

use glam::DVec2;
use sandtable_runtime::{ActionId, AgentId, Fault, Handle, Host, HostCall, Progress, Value};

use crate::Sandbox;
use crate::activity::Activity;
use crate::numbers::{NOISE_MEMORY_S, RUN_M_PER_S, VOICE_RANGE_M, WALK_M_PER_S};
use crate::world::Running;

/// A call's arguments. A project may declare a name again with other parameters, so none is taken on trust.
struct Arguments<'a>(&'a [Value]);

impl Arguments<'_> {
    fn get(&self, index: usize) -> &Value {
        self.0.get(index).unwrap_or(&Value::Null)
    }

    fn number(&self, index: usize) -> Result<f64, Fault> {
        let number = self.get(index).as_float().filter(|number| number.is_finite());
        number
            .ok_or_else(|| Fault::new(format!("argument {} must be an ordinary number", index + 1)))
    }

    fn place(&self, index: usize) -> Result<DVec2, Fault> {
        match *self.get(index) {
            Value::Vector([x, y, _]) if x.is_finite() && y.is_finite() => Ok(DVec2::new(x, y)),
            _ => Err(Fault::new(format!("argument {} must be a place", index + 1))),
        }
    }

    /// Whether an enum argument has the second of its two values.
    fn is_second_choice(&self, index: usize) -> bool {
        matches!(self.get(index), Value::Choice(choice) if choice.index() == 1)
    }
}

fn vector(place: DVec2) -> Value {
    Value::Vector([place.x, place.y, 0.0])
}

fn not_here(name: &str) -> Fault {
    Fault::new(format!("the sandbox cannot carry out `{name}`; use what its catalog offers"))
}

impl Sandbox {
    fn own_body(&self, agent: AgentId) -> Result<usize, Fault> {
        self.index_of(agent)
            .ok_or_else(|| Fault::new("this agent has no body: only a scenario's agents have one"))
    }

    fn body_argument(&self, arguments: &Arguments) -> Option<usize> {
        self.index_of(arguments.get(0).as_agent()?)
    }

    fn door_argument(&self, arguments: &Arguments) -> Option<usize> {
        let Value::Handle(handle) = arguments.get(0) else { return None };
        usize::try_from(handle.id()).ok().filter(|door| *door < self.ground.doors.len())
    }

    /// Gives none if the name is not a predicate's.
    fn sense(&self, name: &str, own: usize, arguments: &Arguments) -> Option<Result<Value, Fault>> {
        let me = &self.bodies[own];
        let other = self.body_argument(arguments).map(|index| &self.bodies[index]);
        let door = self.door_argument(arguments).map(|index| &self.ground.doors[index]);
        let nobody = || Fault::new(format!("`{name}` was given null; test for that first"));
        let cover = || self.ground.cover_from(other?.position, me.position);
        let distance = |place: DVec2| place.distance(me.position);
        Some(Ok(match name {
            "Health" => me.health.into(),
            "PositionOf" => {
                return Some(other.map(|other| vector(other.position)).ok_or_else(nobody));
            }
            "NearestDoor" => {
                let doorways = (0..)
                    .zip(&self.ground.doors)
                    .map(|(id, door)| (id, distance(door.span.middle())));
                doorways
                    .min_by(|a, b| a.1.total_cmp(&b.1))
                    .map(|(id, _)| Value::Handle(Handle::new(id)))
                    .into()
            }
            "DoorPosition" => {
                return Some(door.map(|door| vector(door.span.middle())).ok_or_else(nobody));
            }
            "IsOpen" => door.is_some_and(|door| door.is_open).into(),
            "CanSee" => other.is_some_and(|other| me.can_see(other, &self.ground)).into(),
            "VisibleEnemy" => {
                let seen = self
                    .bodies
                    .iter()
                    .filter(|other| other.is_enemy_of(me) && me.can_see(other, &self.ground));
                seen.min_by(|a, b| distance(a.position).total_cmp(&distance(b.position)))
                    .map(|it| it.agent)
                    .into()
            }
            "IsAlive" => other.is_some_and(|other| other.is_alive()).into(),
            "HasGivenUp" => other.is_some_and(|other| other.has_given_up).into(),
            "HeardEnemy" => me
                .last_noise
                .is_some_and(|(tick, _)| self.seconds_since(tick) <= NOISE_MEMORY_S)
                .into(),
            "NoisePosition" => vector(me.last_noise.map_or(me.position, |(_, place)| place)),
            "HasCoverFrom" => cover().is_some().into(),
            "CoverFrom" => vector(cover().unwrap_or(me.position)),
            "RemainingAmmoInClip" => i32::from(me.rounds).into(),
            "SpareMagazines" => i32::from(me.spare_magazines).into(),
            _ => return None,
        }))
    }

    fn act(&mut self, name: &str, own: usize, arguments: &Arguments) -> Result<(), Fault> {
        let me = &mut self.bodies[own];
        match name {
            "Say" => {
                let place = me.position;
                self.make_noise(own, place, VOICE_RANGE_M);
                self.tell(own, format!("says \"{}\"", self.program.print(arguments.get(0))));
            }
            "SetPosture" => me.is_crouching = arguments.is_second_choice(0),
            "RaiseHands" => {
                me.has_given_up = true;
                self.tell(own, "surrenders".into());
            }
            "DropWeapon" => {
                (me.rounds, me.spare_magazines) = (0, 0);
                self.tell(own, "drops the weapon".into());
            }
            _ => return Err(not_here(name)),
        }
        Ok(())
    }

    fn activity(
        &mut self,
        name: &str,
        agent: AgentId,
        arguments: &Arguments,
    ) -> Result<Activity, Fault> {
        if name == "Wait" {
            return Ok(Activity::Wait { seconds: arguments.number(0)? });
        }
        let own = self.own_body(agent)?;
        let target = self.body_argument(arguments);
        Ok(match name {
            "MoveTo" => {
                let speed = if arguments.is_second_choice(1) { RUN_M_PER_S } else { WALK_M_PER_S };
                Activity::Move { goal: arguments.place(0)?, speed, route: Vec::new() }
            }
            "TurnTo" => Activity::TurnTo(arguments.place(0)?),
            "OpenDoor" => {
                self.door_argument(arguments).map_or(Activity::Impossible, Activity::OpenDoor)
            }
            "TurnToTarget" => {
                self.bodies[own].aim_error = self.bodies[own].stray(arguments.number(1)?);
                target.map_or(Activity::Impossible, Activity::TurnToTarget)
            }
            "Aim" => target.map_or(Activity::Impossible, Activity::Aim),
            "FireShot" => Activity::FireShot,
            "SprayFire" => Activity::Spray {
                seconds: arguments.number(0)?,
                arc_degrees: arguments.number(1)?,
                fired: 0,
            },
            "Reload" => Activity::Reload,
            _ => return Err(not_here(name)),
        })
    }
}

impl Host for Sandbox {
    fn call(&mut self, call: HostCall) -> Result<Value, Fault> {
        let names = self.function_names.clone();
        let (name, arguments) = (names[call.function].as_str(), Arguments(call.arguments));
        let own = self.own_body(call.agent)?;
        self.sense(name, own, &arguments)
            .unwrap_or_else(|| self.act(name, own, &arguments).map(|()| Value::Null))
    }

    fn start(&mut self, action: ActionId, call: HostCall) -> Result<(), Fault> {
        let names = self.function_names.clone();
        let activity =
            self.activity(&names[call.function], call.agent, &Arguments(call.arguments))?;
        let doer = self.index_of(call.agent);
        self.running.insert(
            action,
            Running { doer, activity, ticks: 0, is_suspended: false, progress: Progress::Running },
        );
        Ok(())
    }

    fn poll(&mut self, _: AgentId, action: ActionId) -> Progress {
        let progress =
            self.running.get(&action).map_or(Progress::Failed, |running| running.progress);
        if progress != Progress::Running {
            self.running.remove(&action);
        }
        progress
    }

    fn cancel(&mut self, _: AgentId, action: ActionId) {
        self.running.remove(&action);
    }

    fn suspend(&mut self, _: AgentId, action: ActionId) {
        self.running.entry(action).and_modify(|running| running.is_suspended = true);
    }

    fn resume(&mut self, _: AgentId, action: ActionId) {
        self.running.entry(action).and_modify(|running| running.is_suspended = false);
    }
}

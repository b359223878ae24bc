//! A scenario says who is there, on which map, and what befalls them. It is named by its file's stem.

use std::collections::BTreeMap;

use serde::ser::SerializeStruct;
use serde::{Deserialize, Serialize, Serializer};

use crate::is_default;
use crate::map::{DoorState, Location};
use crate::test::{Maps, Test, TimedInput, visit_addressees_in};
use crate::training::Scoring;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scenario {
    #[serde(default, skip_serializing_if = "is_default")]
    pub help: String,
    /// A project that uses its own catalog alone can do without one.
    #[serde(default, skip_serializing_if = "is_default")]
    pub map: String,
    /// The longest that it runs.
    pub seconds: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub night: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub agents: Vec<Participant>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub events: Vec<Event>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub scoring: Scoring,
    #[serde(default, skip_serializing_if = "is_default")]
    pub tests: Vec<Test>,
    /// The inputs of the test that it runs as.
    #[serde(skip)]
    pub inputs: Vec<TimedInput>,
    /// The maps of the test that it runs as.
    #[serde(skip)]
    pub maps: Maps,
}

/// An agent, or a group of like ones, as a scenario starts it.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Participant {
    pub name: String,
    /// Makes it a group, whose members are numbered and stand round its place.
    #[serde(default)]
    pub count: Option<usize>,
    /// What it is drawn from, if anything.
    #[serde(default)]
    pub population: String,
    /// Where its attributes are written down. They count over what is drawn.
    #[serde(default)]
    pub roster: String,
    /// Agents of different sides are enemies, unless one is a civilian.
    #[serde(default)]
    pub side: String,
    #[serde(default)]
    pub team: String,
    #[serde(default)]
    pub civilian: bool,
    /// Whether it drives, and is heard and hit as a vehicle.
    #[serde(default)]
    pub vehicle: bool,
    #[serde(default)]
    pub at: Location,
    /// The way that it faces, in degrees anticlockwise from east.
    #[serde(default)]
    pub facing: f64,
    #[serde(default)]
    pub posture: Posture,
    /// How many degrees it sees to either side, in place of the sandbox's number.
    #[serde(default)]
    pub view: Option<f64>,
    /// How many metres it sees by day, in place of the sandbox's number.
    #[serde(default)]
    pub sight: Option<f64>,
    /// The first is in its hands. Without a list it has a rifle, or if it is a civilian, nothing.
    #[serde(default)]
    pub weapons: Option<Vec<Weapon>>,
    /// Full magazines for each weapon, besides the one in it.
    #[serde(default)]
    pub spare_magazines: u16,
    #[serde(default)]
    pub grenades: BTreeMap<Grenade, u16>,
    /// How many charges it has for breaching.
    #[serde(default)]
    pub charges: u16,
    /// The share of each hit's damage that it is spared, from 0 to 1.
    #[serde(default)]
    pub armor: f64,
    /// A behavior's name, with arguments in brackets if it takes any.
    pub behavior: String,
    #[serde(default)]
    pub orders: Orders,
    /// The first value of attributes, globals and descriptors, each as an expression.
    #[serde(default)]
    pub set: BTreeMap<String, String>,
}

/// Defaults are left out, but one that has a side is on a map, and so has a place even at the origin.
impl Serialize for Participant {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut record = serializer.serialize_struct("Participant", 20)?;
        macro_rules! unless_default {
            ($($field:ident),*) => {$(
                if !is_default(&self.$field) {
                    record.serialize_field(stringify!($field), &self.$field)?;
                }
            )*};
        }
        record.serialize_field("name", &self.name)?;
        unless_default!(count, population, roster, side, team, civilian, vehicle);
        if !self.side.is_empty() || !is_default(&self.at) {
            record.serialize_field("at", &self.at)?;
        }
        unless_default!(facing, posture, view, sight);
        unless_default!(weapons, spare_magazines, grenades, charges, armor);
        record.serialize_field("behavior", &self.behavior)?;
        unless_default!(orders, set);
        record.end()
    }
}

/// What an agent has been told: a task, and any that follow it. It is for its behavior to act on them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Orders {
    #[serde(skip_serializing_if = "is_default")]
    pub task: String,
    #[serde(skip_serializing_if = "is_default")]
    pub marker: String,
    #[serde(skip_serializing_if = "is_default")]
    pub patrol: String,
    /// The marker where the enemy is expected.
    #[serde(skip_serializing_if = "is_default")]
    pub toward: String,
    #[serde(skip_serializing_if = "is_default")]
    pub fire: Engagement,
    /// What the task waits for before it begins.
    #[serde(skip_serializing_if = "is_default")]
    pub when: Option<Trigger>,
    /// What calls it off.
    #[serde(skip_serializing_if = "is_default")]
    pub until: Option<Trigger>,
    /// The later tasks, in order. Each begins after the report on the one before.
    #[serde(skip_serializing_if = "is_default")]
    pub then: Vec<Orders>,
}

impl Orders {
    /// The tasks that the sample's units know.
    pub const USUAL_TASKS: [&str; 6] = ["move", "hold", "watch", "clear", "support", "withdraw"];

    /// The first task, and then the later ones.
    pub fn tasks(&self) -> impl Iterator<Item = &Self> {
        std::iter::once(self).chain(&self.then)
    }

    pub fn task_mut(&mut self, index: usize) -> Option<&mut Self> {
        match index {
            0 => Some(self),
            later => self.then.get_mut(later - 1),
        }
    }

    /// Lets `change` add, remove and move tasks, in a list that has the first one too.
    pub fn rearrange(&mut self, change: impl FnOnce(&mut Vec<Self>)) {
        let later = std::mem::take(&mut self.then);
        let mut all: Vec<Self> = std::iter::once(std::mem::take(self)).chain(later).collect();
        all.retain(|task| !is_default(task));
        change(&mut all);
        let mut all = all.into_iter();
        *self = all.next().unwrap_or_default();
        self.then.extend(all);
    }

    /// Its triggers and those of the later tasks.
    pub fn triggers_mut(&mut self) -> Vec<&mut Trigger> {
        let later = self.then.iter_mut().flat_map(Self::triggers_mut);
        self.when.iter_mut().chain(&mut self.until).chain(later).collect()
    }

    /// Whether it has only what format 1 has.
    pub(crate) fn is_of_format_1(&self) -> bool {
        let Self { task, marker, patrol, .. } = self.clone();
        *self == Self { task, marker, patrol, ..Self::default() }
    }
}

/// Happens once, `delay` seconds after its trigger first holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Event {
    pub when: Trigger,
    #[serde(default, skip_serializing_if = "is_default")]
    pub delay: f64,
    #[serde(rename = "do")]
    pub effect: Effect,
}

/// `who` names an agent, a group, a team or a side.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Trigger {
    Time {
        seconds: f64,
    },
    Reaches {
        who: String,
        marker: String,
        within: f64,
    },
    Sees {
        who: String,
        whom: String,
    },
    Fires {
        who: String,
    },
    Hurt {
        who: String,
    },
    /// All of `who` are down or have given up.
    Defeated {
        who: String,
    },
    Opens {
        door: String,
    },
    /// A condition over the world values of the stand-ins.
    Holds {
        that: String,
    },
    /// One of `who` has reported on a task: on any, or on one at this marker.
    Reports {
        who: String,
        #[serde(default, skip_serializing_if = "is_default")]
        marker: String,
        #[serde(default, skip_serializing_if = "is_default")]
        result: TaskResult,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Effect {
    End {
        outcome: String,
    },
    /// Brings agents onto the map, where they are not until then.
    Arrive {
        who: String,
    },
    Order {
        who: String,
        orders: Box<Orders>,
    },
    /// Sets a value. One of the stand-ins' world values is nobody's, so `who` is then left out.
    Set {
        #[serde(default, skip_serializing_if = "is_default")]
        who: String,
        name: String,
        value: String,
    },
    Door {
        door: String,
        state: DoorState,
    },
    Noise {
        sound: Sound,
        marker: String,
    },
    Blast {
        grenade: Grenade,
        marker: String,
    },
    /// Places a bomb, which lies there for all to see until it goes off.
    Bomb {
        marker: String,
        seconds: f64,
    },
    AirStrike {
        marker: String,
    },
    Light {
        night: bool,
    },
}

/// The sandbox's numbers that a project has changed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Numbers {
    #[serde(skip_serializing_if = "is_default")]
    pub set: BTreeMap<String, f64>,
}

choices! {
    Engagement: Free, Return, Hold;
    TaskResult: Either, Done, Failed;
    Posture: Standing, Crouching, Prone;
    Weapon: Rifle, Pistol, MachineGun, SniperRifle;
    Grenade: Stun, Compression, Fragmentation, Smoke, Bomb;
    Sound: Gunfire, Voice, Blast, Breaching, DoorNoise, Footsteps, Engine, Aircraft, Clatter, Siren;
}

impl Scenario {
    /// Events and tests that name it, or one of its members, follow.
    pub fn rename_agent(&mut self, index: usize, to: &str) {
        let names = |agent: &Participant| [agent.names(), vec![agent.name.clone()]].concat();
        let Some(agent) = self.agents.get_mut(index) else { return };
        let old = names(agent);
        to.clone_into(&mut agent.name);
        let new = names(agent);
        let still_used: Vec<String> = self.addressees().into_iter().map(str::to_owned).collect();
        let rename = |who: &mut String| {
            if let Some(nth) =
                old.iter().position(|it| it == who).filter(|_| !still_used.contains(who))
            {
                who.clone_from(&new[nth]);
            }
        };
        self.events.iter_mut().flat_map(Event::addressees_mut).for_each(rename);
        let triggers = self.agents.iter_mut().flat_map(|agent| agent.orders.triggers_mut());
        triggers.flat_map(Trigger::addressees_mut).for_each(rename);
        self.tests.iter_mut().for_each(|it| it.visit_addressees(rename));
        rename(&mut self.scoring.who);
        self.scoring.rules.iter_mut().for_each(|rule| visit_addressees_in(&mut rule.that, rename));
    }

    /// The names of its sides, teams, groups and agents, each once.
    pub fn addressees(&self) -> Vec<&str> {
        let mut names = Vec::new();
        let fields: [fn(&Participant) -> &String; 3] =
            [|it| &it.side, |it| &it.team, |it| &it.name];
        for name in fields.into_iter().flat_map(|field| self.agents.iter().map(field)) {
            if !name.is_empty() && !names.contains(&name.as_str()) {
                names.push(name.as_str());
            }
        }
        names
    }
}

impl Trigger {
    fn addressees_mut(&mut self) -> Vec<&mut String> {
        match self {
            Self::Sees { who, whom } => vec![who, whom],
            Self::Reaches { who, .. }
            | Self::Reports { who, .. }
            | Self::Fires { who }
            | Self::Hurt { who }
            | Self::Defeated { who } => vec![who],
            Self::Time { .. } | Self::Opens { .. } | Self::Holds { .. } => Vec::new(),
        }
    }
}

impl Event {
    fn addressees_mut(&mut self) -> Vec<&mut String> {
        let mut names = self.when.addressees_mut();
        match &mut self.effect {
            Effect::Arrive { who } | Effect::Set { who, .. } => names.push(who),
            Effect::Order { who, orders } => {
                names.push(who);
                names.extend(orders.triggers_mut().into_iter().flat_map(Trigger::addressees_mut));
            }
            _ => {}
        }
        names
    }
}

impl Participant {
    /// Whether a trigger's or an effect's `who` takes in all of this agent or group.
    pub fn answers_to(&self, who: &str) -> bool {
        !who.is_empty() && [&self.name, &self.team, &self.side].iter().any(|it| *it == who)
    }

    /// The agent's name, or those of the group's members. A group that is past the limit has none.
    pub fn names(&self) -> Vec<String> {
        match self.count {
            None => vec![self.name.clone()],
            Some(count) if count > crate::limits::MOST_AGENTS => Vec::new(),
            Some(count) => (1..=count).map(|nth| format!("{}-{nth}", self.name)).collect(),
        }
    }

    pub fn carried_weapons(&self) -> &[Weapon] {
        self.weapons.as_deref().unwrap_or(if self.civilian { &[] } else { &[Weapon::Rifle] })
    }
}

impl Scenario {
    /// The scenario as one of its tests runs it.
    pub fn under(&self, test: &Test) -> Self {
        let mut scenario = Self {
            seconds: test.seconds.unwrap_or(self.seconds),
            inputs: test.inputs.clone(),
            maps: test.maps,
            ..self.clone()
        };
        for change in &test.changes {
            for agent in scenario.agents.iter_mut().filter(|it| it.answers_to(&change.who)) {
                if !change.population.is_empty() {
                    (agent.population, agent.roster) = (change.population.clone(), String::new());
                }
                if !change.behavior.is_empty() {
                    agent.behavior.clone_from(&change.behavior);
                }
                agent.set.extend(change.set.clone());
            }
        }
        scenario
    }
}

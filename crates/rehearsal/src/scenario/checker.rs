//! Gives a scenario's names and expressions their meaning, and notes what has none.

use std::collections::BTreeSet;

use sandtable_compiler::{Mistake, Scope, Symbols, Type};
use sandtable_model::map::{Map, NamedPart};
use sandtable_model::scenario::{Effect, Event, Orders, Participant, Scenario, Trigger};
use sandtable_model::{Place, Problem, Remedy, did_you_mean, trimmed};
use sandtable_runtime::code::Population;
use sandtable_runtime::{Spawn, Value};

/// The error for a value that lies outside its attribute's range, if it is an attribute's and does.
pub fn attribute_out_of_range(
    symbols: &Symbols,
    name: &str,
    value: &Value,
    place: &Place,
) -> Option<Problem> {
    let (number, [least, most]) = (value.as_float()?, symbols.bounds_of(name)?);
    (!(least..=most).contains(&number)).then(|| {
        let cause =
            format!("the attribute `{name}` must be from {least} to {most}, and this is {number}");
        let remedy =
            "Write 70% as 0.7. An attribute of your own can have another range in the catalog.";
        let remedy = match Remedy::from(remedy) {
            _ if !symbols.is_from_0_to_1(name) => {
                "Give a number within that, or change its range in the catalog.".into()
            }
            remedy if (1.0..=100.0).contains(&number) => {
                remedy.with_rewrite(number, trimmed(number / 100.0, 8))
            }
            remedy => remedy,
        };
        Problem::error("range", place.clone(), cause, remedy)
    })
}

pub struct Checker<'a> {
    pub symbols: &'a Symbols,
    map: Option<&'a Map>,
    pub scenario: &'a Scenario,
    /// The names of the agents so far.
    pub names: BTreeSet<String>,
    pub problems: Vec<Problem>,
}

impl<'a> Checker<'a> {
    pub fn new(
        symbols: &'a Symbols,
        map: Option<&'a Map>,
        scenario: &'a Scenario,
        file: &Place,
    ) -> Self {
        let (cause, remedy) =
            ("this scenario ends before it begins", "Give it more than 0 seconds.");
        let problem = (scenario.seconds <= 0.0)
            .then(|| Problem::warning("scenario", file.field("seconds"), cause, remedy));
        Self {
            symbols,
            map,
            scenario,
            names: BTreeSet::new(),
            problems: problem.into_iter().collect(),
        }
    }

    pub fn participant(&mut self, participant: &Participant, place: &Place) -> Spawn {
        let (name, names) = (&participant.name, participant.names());
        if participant.side.is_empty() && !self.symbols.stand_ins().uses_only_own_catalog {
            let (cause, remedy) = (format!("{name} has no side"), "Give it one, such as `blue`.");
            self.problems.push(Problem::warning("scenario", place.field("side"), cause, remedy));
        }
        if let Some(name) = names.iter().filter(|it| !self.names.insert((*it).clone())).last() {
            let cause = format!("two agents are called {name}");
            self.problems.push(Problem::warning(
                "duplicate-name",
                place.field("name"),
                cause,
                "Rename one of the two.",
            ));
        }
        if !(0.0..=1.0).contains(&participant.armor) {
            let (cause, remedy) = ("armor is a share of the damage", "Give a number from 0 to 1.");
            self.problems.push(Problem::error("range", place.field("armor"), cause, remedy));
        }
        for (field, value, most, unit) in [
            ("view", participant.view, 180.0, "degrees"),
            ("sight", participant.sight, 1_000.0, "metres"),
        ] {
            if value.is_some_and(|value| !(0.0..=most).contains(&value)) {
                let cause = format!("`{field}` must be from 0 to {most} {unit}");
                self.problems.push(Problem::error(
                    "range",
                    place.field(field),
                    cause,
                    "Correct it, or leave it out.",
                ));
            }
        }
        self.start(&participant.behavior, &place.field("behavior"))
    }

    /// Reads a behavior's name, with its arguments if it has any.
    pub fn start(&mut self, text: &str, place: &Place) -> Spawn {
        let mut scope = Scope::global(self.symbols);
        let call = scope.fixed_call(text);
        self.problems.extend(scope.warnings(place));
        let (behavior, arguments) = call.map_err(|it| self.report(it, place)).unwrap_or_default();
        Spawn::new(&behavior).arguments(arguments)
    }

    pub fn population(&mut self, name: &str, place: Place) -> Option<&'a Population> {
        self.by_stem(self.symbols.populations(), |it| &it.name, ("population", "ron"), name, place)
    }

    /// What a file under `populations/` holds. An empty name asks for none.
    pub(super) fn by_stem<T>(
        &mut self,
        all: &'a [T],
        name_of: fn(&T) -> &str,
        (noun, extension): (&str, &str),
        name: &str,
        place: Place,
    ) -> Option<&'a T> {
        // No name means none, also where a file has no name.
        let found = all.iter().find(|it| !name.is_empty() && name_of(it) == name);
        if found.is_none() && !name.is_empty() {
            let otherwise = format!("Name a file under populations/, without its `.{extension}`.");
            let remedy = did_you_mean(name, all.iter().map(name_of), &otherwise);
            let cause = format!("there is no {noun} `{name}`");
            self.problems.push(Problem::error("unknown-name", place, cause, remedy));
        }
        found
    }

    /// Gives the value that it sets, if it sets one.
    pub fn event(&mut self, event: &Event, place: &Place) -> Value {
        let when = place.field("when");
        self.amount(event.delay, place, "delay");
        if let Effect::Bomb { seconds, .. } = event.effect {
            self.amount(seconds, &place.field("do"), "seconds");
        }
        self.trigger(&event.when, &when);
        if matches!(event.when, Trigger::Time { seconds } if seconds + event.delay > self.scenario.seconds)
        {
            let (cause, remedy) = (
                "this event comes after the scenario has ended",
                "Make it earlier, or the scenario longer.",
            );
            self.problems.push(Problem::warning("scenario", when, cause, remedy));
        }
        let then = place.field("do");
        match &event.effect {
            Effect::End { .. } | Effect::Light { .. } => {}
            Effect::Arrive { who } => self.who(who, then.field("who")),
            Effect::Order { who, orders } => {
                self.who(who, then.field("who"));
                self.orders(orders, &then.field("orders"));
            }
            Effect::Set { who, name, value }
                if let Some(kept) = self.symbols.stand_ins().value(name) =>
            {
                if !kept.is_shared {
                    self.who(who, then.field("who"));
                }
                self.over_stand_ins(value, kept.slot.ty, !kept.is_shared, &then.field("value"));
            }
            Effect::Set { who, name, value } => {
                self.who(who, then.field("who"));
                return self.value(name, value, [&then.field("name"), &then.field("value")]);
            }
            Effect::Door { door, .. } => self.on_the_map(NamedPart::Door, door, then.field("door")),
            Effect::Noise { marker, .. }
            | Effect::Blast { marker, .. }
            | Effect::Bomb { marker, .. }
            | Effect::AirStrike { marker } => {
                self.on_the_map(NamedPart::Marker, marker, then.field("marker"))
            }
        }
        Value::Null
    }

    fn trigger(&mut self, trigger: &Trigger, when: &Place) {
        match trigger {
            Trigger::Time { seconds } => self.amount(*seconds, when, "seconds"),
            Trigger::Reaches { within, .. } => self.amount(*within, when, "within"),
            _ => {}
        }
        match trigger {
            Trigger::Time { .. } => {}
            Trigger::Holds { that } => {
                self.over_stand_ins(that, Type::Bool, false, &when.field("that"))
            }
            Trigger::Reaches { who, marker, .. } => {
                self.who(who, when.field("who"));
                self.on_the_map(NamedPart::Marker, marker, when.field("marker"));
            }
            Trigger::Sees { who, whom } => {
                self.who(who, when.field("who"));
                self.who(whom, when.field("whom"));
            }
            Trigger::Fires { who } | Trigger::Hurt { who } | Trigger::Defeated { who } => {
                self.who(who, when.field("who"))
            }
            Trigger::Reports { who, marker, .. } => {
                self.who(who, when.field("who"));
                if !marker.is_empty() {
                    self.on_the_map(NamedPart::Marker, marker, when.field("marker"));
                }
            }
            Trigger::Opens { door } => self.on_the_map(NamedPart::Door, door, when.field("door")),
        }
    }

    /// A time or a distance, which cannot be negative.
    pub(super) fn amount(&mut self, amount: f64, owner: &Place, field: &'static str) {
        if amount < 0.0 {
            let cause = format!("`{field}` cannot be negative");
            self.problems.push(Problem::error(
                "range",
                owner.field(field),
                cause,
                "Give 0 or more.",
            ));
        }
    }

    pub fn report(&mut self, mistakes: Vec<Mistake>, place: &Place) {
        self.problems.extend(mistakes.into_iter().map(|mistake| mistake.at(place)));
    }

    /// Checks an event's expression that has the stand-ins' names.
    fn over_stand_ins(&mut self, text: &str, ty: Type, has_agent: bool, place: &Place) {
        let stand_ins = self.symbols.stand_ins();
        self.report(stand_ins.outside_a_call(text, ty, has_agent).err().unwrap_or_default(), place);
        self.problems.extend(stand_ins.scope(None).warnings_of(text, ty, place));
    }

    pub fn value(&mut self, name: &str, text: &str, [of_name, of_text]: [&Place; 2]) -> Value {
        let mut scope = Scope::global(self.symbols);
        let value = self.symbols.settable_type(name).map(|ty| scope.constant(text, ty));
        self.problems.extend(scope.warnings(of_text));
        match value {
            Ok(Ok(value)) => {
                self.problems.extend(attribute_out_of_range(self.symbols, name, &value, of_text));
                return value;
            }
            Ok(Err(mistakes)) => self.report(mistakes, of_text),
            Err(remedy) => {
                let cause = format!("there is no attribute, global or category `{name}`");
                self.problems.push(Problem::error("unknown-name", of_name.clone(), cause, remedy));
            }
        }
        Value::Null
    }

    /// It needs the names of all the agents.
    pub(super) fn orders(&mut self, orders: &Orders, place: &Place) {
        self.task(orders, place);
        for (place, task) in place.items("then", &orders.then) {
            self.task(task, &place);
            if !task.then.is_empty() {
                let (cause, remedy) =
                    ("only the first task has a list `then`", "Move these tasks into that list.");
                self.problems.push(Problem::error("scenario", place.field("then"), cause, remedy));
            }
        }
    }

    fn task(
        &mut self,
        Orders { task, marker, patrol, toward, when, until, .. }: &Orders,
        place: &Place,
    ) {
        self.spelling_of_task(task, place);
        let names = [
            (NamedPart::Marker, "marker", marker),
            (NamedPart::Marker, "toward", toward),
            (NamedPart::Patrol, "patrol", patrol),
        ];
        for (kind, field, name) in names.into_iter().filter(|(.., name)| !name.is_empty()) {
            self.on_the_map(kind, name, place.field(field));
        }
        for (field, trigger) in [("when", when), ("until", until)] {
            match trigger {
                Some(Trigger::Holds { .. }) => {
                    let (cause, remedy) = (
                        "a task cannot wait for a condition",
                        "Give the orders in an event, which can.",
                    );
                    self.problems.push(Problem::error(
                        "scenario",
                        place.field(field),
                        cause,
                        remedy,
                    ));
                }
                Some(trigger) => self.trigger(trigger, &place.field(field)),
                None => {}
            }
        }
    }

    pub fn who(&mut self, who: &str, place: Place) {
        if !self.names.contains(who) && !self.scenario.agents.iter().any(|it| it.answers_to(who)) {
            let remedy =
                did_you_mean(who, self.scenario.addressees(), "Name one of this scenario's.");
            let cause = format!("there is no agent, group, team or side `{who}`");
            self.problems.push(Problem::error("unknown-name", place, cause, remedy));
        }
    }

    fn on_the_map(&mut self, part: NamedPart, name: &str, place: Place) {
        let Some(map) = self.map else { return };
        let (names, kind) = (map.names(part), part.noun());
        if name.is_empty() {
            let remedy =
                format!("Choose one. The map's {kind}s get their names in the map editor.");
            self.problems.push(Problem::error(
                "scenario",
                place,
                format!("no {kind} is chosen"),
                remedy,
            ));
        } else if !names.contains(&name) {
            let remedy = did_you_mean(name, names, &format!("Give a {kind} of the map that name."));
            let cause = format!("the map has no {kind} `{name}`");
            self.problems.push(Problem::error("unknown-name", place, cause, remedy));
        }
    }
}

//! A scenario's events: when each happens, and what.

use std::mem::discriminant;

use egui::Ui;
use sandtable_compiler::stand_ins::StandIns;
use sandtable_model::expression::Role;
use sandtable_model::map::DoorState;
use sandtable_model::scenario::{Effect, Event, Grenade, Orders, Sound, Trigger};
use sandtable_model::{Map, Scenario};

use super::form::{Form, into};
use super::lists::row_menu;
use super::{Set, agent, problems_where};
use crate::ui::shared::context::Cx;
use crate::ui::shared::field::Field;
use crate::ui::widgets;

/// What an event can name.
struct Names<'a> {
    map: Option<&'a Map>,
    people: Vec<&'a str>,
    markers: Vec<&'a str>,
    doors: Vec<&'a str>,
    globals: Vec<&'a str>,
    /// What a new event of that kind sets, and to what.
    first_set: (String, String),
    has_map: bool,
    stand_ins: &'a StandIns,
}

fn first(names: &[&str]) -> String {
    names.first().copied().unwrap_or_default().to_owned()
}

pub(super) fn show(cx: &mut Cx, ui: &mut Ui, path: &str, scenario: &Scenario, set: Set<Scenario>) {
    let map = cx.session.project().named::<Map>(&scenario.map).map(|it| it.1);
    let (settables, stand_ins) = (super::settables(cx), cx.symbols().stand_ins());
    let likeliest = stand_ins.values.first().map_or("calmness", |it| &it.name);
    let first_set = settables.iter().find(|it| it.0 == likeliest).or(settables.first());
    let names = Names {
        map,
        people: scenario.addressees(),
        markers: map.iter().flat_map(|it| &it.markers).map(|it| it.name.as_str()).collect(),
        doors: map.into_iter().flat_map(Map::door_names).collect(),
        globals: settables.iter().map(|it| it.0).collect(),
        first_set: first_set.map(|it| (it.0.to_owned(), it.1.clone())).unwrap_or_default(),
        has_map: agent::has_map(cx, scenario),
        stand_ins,
    };
    let texts = ["Events", "Add an event", "Things that happen during the run."];
    if widgets::heading_with_add(ui, texts, scenario.events.is_empty()).clicked() {
        let event = Event {
            when: Trigger::Time { seconds: 5.0 },
            delay: 0.0,
            effect: Effect::End { outcome: String::new() },
        };
        cx.edit(set(&|it| it.events.push(event.clone())));
    }
    for (index, event) in scenario.events.iter().enumerate() {
        let (of, set_event): (_, Set<Event>) =
            (format!("event {}", index + 1), &|change| set(&|it| change(&mut it.events[index])));
        ui.push_id(("event", index), |ui| {
            ui.separator();
            let mut form = Form { cx, of: &of, set: set_event };
            form.line(ui, "When", "What sets the event off. It happens only once.", |form, ui| {
                kind(form, ui, "Trigger", &event.when, triggers(&names), |it, when| it.when = when);
                if let Some(change) =
                    row_menu(form.cx, ui, &of, (index, scenario.events.len()), None)
                {
                    form.cx.edit(set(&|it| change.apply(&mut it.events, index)));
                }
            });
            trigger(&mut form, ui, &event.when, &names);
            form.line(ui, "Then", "What happens, and how many seconds later", |form, ui| {
                kind(form, ui, "Effect", &event.effect, effects(&names), |it, effect| {
                    it.effect = effect
                });
                widgets::aside(ui, "after");
                form.number(ui, "Delay", event.delay, |it, delay| it.delay = delay);
                widgets::aside(ui, "s");
            });
            effect(&mut form, ui, &event.effect, &names);
            problems_where(cx, ui, |problem| {
                problem.place.file == path && problem.place.index_in("events") == Some(index)
            });
        });
    }
}

/// Chooses among the variants of a trigger or an effect, each given with its first values.
fn kind<T: Clone>(
    form: &mut Form<Event>,
    ui: &mut Ui,
    what: &str,
    present: &T,
    kinds: Vec<(&str, T)>,
    write: fn(&mut Event, T),
) {
    let current = kinds.iter().position(|(_, it)| discriminant(it) == discriminant(present));
    let labels: Vec<&str> = kinds.iter().map(|it| it.0).collect();
    let chosen = widgets::choose(
        ui,
        &format!("{what} of {}", form.of),
        156.0,
        current.map_or("(needs a map)", |it| labels[it]),
        &labels,
    );
    if let Some(index) = chosen.filter(|it| Some(*it) != current) {
        form.cx.edit((form.set)(&|it| write(it, kinds[index].1.clone())));
    }
}

fn triggers(names: &Names) -> Vec<(&'static str, Trigger)> {
    let who = || first(&names.people);
    let mut all = vec![
        ("The time has come", Trigger::Time { seconds: 5.0 }),
        (
            "Someone gets to a place",
            Trigger::Reaches { who: who(), marker: first(&names.markers), within: 2.0 },
        ),
        (
            "Someone sees another",
            Trigger::Sees { who: who(), whom: first(names.people.get(1..).unwrap_or_default()) },
        ),
        ("Someone fires", Trigger::Fires { who: who() }),
        ("Someone is hurt", Trigger::Hurt { who: who() }),
        ("All are defeated", Trigger::Defeated { who: who() }),
        ("A door is open", Trigger::Opens { door: first(&names.doors) }),
        ("A condition holds", Trigger::Holds { that: "Time() > 5".to_owned() }),
    ];
    all.retain(|it| names.has_map || matches!(it.1, Trigger::Time { .. } | Trigger::Holds { .. }));
    all
}

fn effects(names: &Names) -> Vec<(&'static str, Effect)> {
    let (who, marker) = (|| first(&names.people), || first(&names.markers));
    let (name, value) = names.first_set.clone();
    let mut all = vec![
        ("The run ends", Effect::End { outcome: String::new() }),
        (
            "Agents arrive",
            Effect::Arrive { who: names.people.last().copied().unwrap_or_default().to_owned() },
        ),
        ("Orders change", Effect::Order { who: who(), orders: Orders::default() }),
        ("A value is set", Effect::Set { who: who(), name, value }),
        ("A door changes", Effect::Door { door: first(&names.doors), state: DoorState::Open }),
        ("A noise is made", Effect::Noise { sound: Sound::Gunfire, marker: marker() }),
        ("A grenade goes off", Effect::Blast { grenade: Grenade::Stun, marker: marker() }),
        ("A bomb is planted", Effect::Bomb { marker: marker(), seconds: 20.0 }),
        ("An air strike comes", Effect::AirStrike { marker: marker() }),
        ("The light changes", Effect::Light { night: true }),
    ];
    all.retain(|it| {
        names.has_map
            || matches!(it.1, Effect::End { .. } | Effect::Arrive { .. } | Effect::Set { .. })
    });
    all
}

/// The field of an expression that has the stand-ins' names.
fn over_values(
    form: &mut Form<Event>,
    ui: &mut Ui,
    what: &str,
    text: &str,
    write: fn(&mut Event, String),
) {
    let (label, set) = (format!("{what} of {}", form.of), form.set);
    let mut scope = form.cx.symbols().stand_ins().scope(None);
    Field::new(ui, &label, text)
        .expression(&mut scope, Role::Argument)
        .show(form.cx, ui, |text| set(&|it| write(it, text.to_owned())));
}

fn trigger_help(when: &Trigger) -> &'static str {
    match when {
        Trigger::Time { .. } => "How long after the start it is set off",
        Trigger::Reaches { .. } => "Who must get to which marker",
        Trigger::Sees { .. } => "Who must see whom",
        Trigger::Fires { .. } | Trigger::Hurt { .. } | Trigger::Defeated { .. } => {
            "The agent, group, team or side to watch"
        }
        Trigger::Holds { .. } => "A condition on the time, or on the stand-ins' world values",
        Trigger::Opens { .. } => "The door to watch. Give it a name on the map to have it listed.",
    }
}

fn effect_help(effect: &Effect) -> &'static str {
    match effect {
        Effect::End { .. } => "What the sandbox says when the run ends",
        Effect::Arrive { .. } => "Who is kept out of the run until then",
        Effect::Order { .. } => "Who gets the new orders",
        Effect::Set { .. } => "Whose value changes, and which",
        Effect::Door { .. } => "Which door changes, and to what",
        Effect::Noise { .. } => "What is heard, and at which marker",
        Effect::Blast { .. } => "What kind goes off, and at which marker",
        Effect::Bomb { .. } => "The marker at which it lies, and the seconds until it goes off",
        Effect::AirStrike { .. } => "The marker round which the bombs fall",
        Effect::Light { .. } => "Agents see less far at night",
    }
}

fn trigger(
    form: &mut Form<Event>,
    ui: &mut Ui,
    when: &Trigger,
    Names { people, markers, doors, .. }: &Names,
) {
    form.line(ui, "", trigger_help(when), |form, ui| match when {
        Trigger::Time { seconds } => {
            form.number(ui, "Time", *seconds, into!(when: Trigger::Time, seconds));
            widgets::aside(ui, "seconds from the start");
        }
        Trigger::Reaches { who, marker, .. } => {
            form.name(ui, "Who", who, people, into!(when: Trigger::Reaches, who));
            widgets::aside(ui, "to");
            form.name(ui, "Marker", marker, markers, into!(when: Trigger::Reaches, marker));
        }
        Trigger::Sees { who, whom } => {
            form.name(ui, "Who", who, people, into!(when: Trigger::Sees, who));
            widgets::aside(ui, "sees");
            form.name(ui, "Whom", whom, people, into!(when: Trigger::Sees, whom));
        }
        Trigger::Fires { who } => {
            form.name(ui, "Who", who, people, into!(when: Trigger::Fires, who))
        }
        Trigger::Hurt { who } => form.name(ui, "Who", who, people, into!(when: Trigger::Hurt, who)),
        Trigger::Defeated { who } => {
            form.name(ui, "Who", who, people, into!(when: Trigger::Defeated, who));
            widgets::aside(ui, "down or surrendered");
        }
        Trigger::Holds { that } => {
            over_values(form, ui, "Condition", that, into!(when: Trigger::Holds, that))
        }
        Trigger::Opens { door } => {
            form.name(ui, "Door", door, doors, into!(when: Trigger::Opens, door))
        }
    });
    if let Trigger::Reaches { within, .. } = when {
        form.line(ui, "", "How near to the marker counts as there", |form, ui| {
            widgets::aside(ui, "within");
            form.number(ui, "Distance", *within, into!(when: Trigger::Reaches, within));
            widgets::aside(ui, "m");
        });
    }
}

fn effect(
    form: &mut Form<Event>,
    ui: &mut Ui,
    effect: &Effect,
    Names { map, people, markers, doors, globals, stand_ins, .. }: &Names,
) {
    form.line(ui, "", effect_help(effect), |form, ui| match effect {
        Effect::End { outcome } => {
            form.text(ui, "Outcome", outcome, f32::INFINITY, into!(effect: Effect::End, outcome))
        }
        Effect::Arrive { who } => {
            form.name(ui, "Subject", who, people, into!(effect: Effect::Arrive, who));
            widgets::aside(ui, "absent until then");
        }
        Effect::Order { who, .. } => {
            form.name(ui, "Subject", who, people, into!(effect: Effect::Order, who))
        }
        Effect::Set { who, name, .. } => {
            if stand_ins.value(name).is_none_or(|it| !it.is_shared) {
                form.name(ui, "Subject", who, people, into!(effect: Effect::Set, who));
            }
            form.name(ui, "Variable", name, globals, into!(effect: Effect::Set, name));
        }
        Effect::Door { door, state } => {
            form.name(ui, "Door to change", door, doors, into!(effect: Effect::Door, door));
            form.choice(ui, "State", *state, into!(effect: Effect::Door, state));
        }
        Effect::Noise { sound, marker } => {
            form.choice(ui, "Sound", *sound, into!(effect: Effect::Noise, sound));
            widgets::aside(ui, "at");
            form.name(ui, "Place", marker, markers, into!(effect: Effect::Noise, marker));
        }
        Effect::Blast { grenade, marker } => {
            form.choice(ui, "Grenade", *grenade, into!(effect: Effect::Blast, grenade));
            widgets::aside(ui, "at");
            form.name(ui, "Place", marker, markers, into!(effect: Effect::Blast, marker));
        }
        Effect::Bomb { marker, seconds } => {
            form.name(ui, "Place", marker, markers, into!(effect: Effect::Bomb, marker));
            widgets::aside(ui, "with a fuse of");
            form.number(ui, "Fuse", *seconds, into!(effect: Effect::Bomb, seconds));
            widgets::aside(ui, "s");
        }
        Effect::AirStrike { marker } => {
            form.name(ui, "Place", marker, markers, into!(effect: Effect::AirStrike, marker))
        }
        Effect::Light { night } => form.flag(
            ui,
            ["To night", "Night falls if this is ticked, and ends if it is not"],
            *night,
            into!(effect: Effect::Light, night),
        ),
    });
    match effect {
        Effect::Set { name, value, .. } if stand_ins.value(name).is_some() => {
            form.line(ui, "To", "The new value", |form, ui| {
                over_values(form, ui, "Value", value, into!(effect: Effect::Set, value))
            })
        }
        Effect::Set { value, .. } => form.line(ui, "", "The new value", |form, ui| {
            form.text(ui, "Value", value, f32::INFINITY, into!(effect: Effect::Set, value))
        }),
        Effect::Order { orders, .. } => {
            agent::orders(form, ui, orders, *map, |it| match &mut it.effect {
                Effect::Order { orders, .. } => Some(orders),
                _ => None,
            })
        }
        _ => {}
    }
}

//! A scenario's events: what sets each off, and what then happens.

use egui::Ui;
use sandtable_model::Scenario;
use sandtable_model::map::DoorState;
use sandtable_model::scenario::{Effect, Event, Grenade, Orders, Sound, Trigger};

use super::form::{Form, into};
use super::lists::row_menu;
use super::triggers::{Names, first, kind, over_values, trigger, triggers};
use super::{Set, problems_where};
use crate::ui::shared::context::Cx;
use crate::ui::widgets;

pub(super) fn show(cx: &mut Cx, ui: &mut Ui, path: &str, scenario: &Scenario, set: Set<Scenario>) {
    let names = Names::new(cx, scenario);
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
            let set_trigger: Set<Trigger> = &|change| set_event(&|it| change(&mut it.when));
            trigger(&mut Form { cx: form.cx, of: &of, set: set_trigger }, ui, &event.when, &names);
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

fn effects(names: &Names) -> Vec<(&'static str, Effect)> {
    let (who, marker) = (|| first(&names.people), || first(&names.markers));
    let (name, value) = names.first_set.clone();
    let mut all = vec![
        ("The run ends", Effect::End { outcome: String::new() }),
        (
            "Agents arrive",
            Effect::Arrive { who: names.people.last().copied().unwrap_or_default().to_owned() },
        ),
        ("Orders change", Effect::Order { who: who(), orders: Box::default() }),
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

fn effect(
    form: &mut Form<Event>,
    ui: &mut Ui,
    effect: &Effect,
    names @ Names { people, markers, doors, globals, stand_ins, .. }: &Names,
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
            let set_event = form.set;
            let set: Set<Orders> = &|change| {
                set_event(&|it| {
                    if let Effect::Order { orders, .. } = &mut it.effect {
                        change(orders)
                    }
                })
            };
            super::orders::show(form.cx, ui, form.of, orders, names, set)
        }
        _ => {}
    }
}

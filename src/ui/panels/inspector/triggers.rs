//! The lines of a trigger, which sets off an event or begins or ends a task.

use std::mem::discriminant;

use egui::Ui;
use sandtable_compiler::stand_ins::StandIns;
use sandtable_model::expression::Role;
use sandtable_model::scenario::{TaskResult, Trigger};
use sandtable_model::{Map, Scenario};
use sandtable_rehearsal::scenario::is_mapless;

use super::form::{Form, into};
use crate::ui::shared::context::Cx;
use crate::ui::shared::field::Field;
use crate::ui::widgets;

/// What a scenario's triggers, effects and orders can name.
pub(super) struct Names<'a> {
    pub map: Option<&'a Map>,
    pub people: Vec<&'a str>,
    pub markers: Vec<&'a str>,
    pub doors: Vec<&'a str>,
    pub globals: Vec<&'a str>,
    /// What a new event of that kind sets, and to what.
    pub first_set: (String, String),
    pub has_map: bool,
    pub stand_ins: &'a StandIns,
}

pub(super) fn first(names: &[&str]) -> String {
    names.first().copied().unwrap_or_default().to_owned()
}

impl<'a> Names<'a> {
    pub fn new(cx: &Cx<'a>, scenario: &'a Scenario) -> Self {
        let map = cx.session.project().named::<Map>(&scenario.map).map(|it| it.1);
        let (settables, stand_ins) = (super::settables(cx), cx.symbols().stand_ins());
        let likeliest = stand_ins.values.first().map_or("calmness", |it| &it.name);
        let first_set = settables.iter().find(|it| it.0 == likeliest).or(settables.first());
        Self {
            map,
            people: scenario.addressees(),
            markers: map.iter().flat_map(|it| &it.markers).map(|it| it.name.as_str()).collect(),
            doors: map.into_iter().flat_map(Map::door_names).collect(),
            globals: settables.iter().map(|it| it.0).collect(),
            first_set: first_set.map(|it| (it.0.to_owned(), it.1.clone())).unwrap_or_default(),
            has_map: !is_mapless(cx.symbols(), scenario),
            stand_ins,
        }
    }
}

/// Chooses among the variants of a trigger or an effect, each given with its first values.
pub(super) fn kind<O, T: Clone>(
    form: &mut Form<O>,
    ui: &mut Ui,
    what: &str,
    present: &T,
    kinds: Vec<(&str, T)>,
    write: fn(&mut O, T),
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

pub(super) fn triggers(names: &Names) -> Vec<(&'static str, Trigger)> {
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
        (
            "Someone reports",
            Trigger::Reports { who: who(), marker: String::new(), result: TaskResult::Either },
        ),
        ("A condition holds", Trigger::Holds { that: "Time() > 5".to_owned() }),
    ];
    all.retain(|it| names.has_map || matches!(it.1, Trigger::Time { .. } | Trigger::Holds { .. }));
    all
}

/// The field of an expression that has the stand-ins' names.
pub(super) fn over_values<O>(
    form: &mut Form<O>,
    ui: &mut Ui,
    what: &str,
    text: &str,
    write: fn(&mut O, String),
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
        Trigger::Reports { .. } => "Who must report on a task, and with what result",
        Trigger::Holds { .. } => "A condition on the time, or on the stand-ins' world values",
        Trigger::Opens { .. } => "The door to watch. Give it a name on the map to have it listed.",
    }
}

pub(super) fn trigger(
    form: &mut Form<Trigger>,
    ui: &mut Ui,
    when: &Trigger,
    Names { people, markers, doors, .. }: &Names,
) {
    form.line(ui, "", trigger_help(when), |form, ui| match when {
        Trigger::Time { seconds } => {
            form.number(ui, "Time", *seconds, into!(Trigger::Time, seconds));
            widgets::aside(ui, "seconds from the start");
        }
        Trigger::Reaches { who, marker, .. } => {
            form.name(ui, "Who", who, people, into!(Trigger::Reaches, who));
            widgets::aside(ui, "to");
            form.name(ui, "Marker", marker, markers, into!(Trigger::Reaches, marker));
        }
        Trigger::Sees { who, whom } => {
            form.name(ui, "Who", who, people, into!(Trigger::Sees, who));
            widgets::aside(ui, "sees");
            form.name(ui, "Whom", whom, people, into!(Trigger::Sees, whom));
        }
        Trigger::Fires { who } => form.name(ui, "Who", who, people, into!(Trigger::Fires, who)),
        Trigger::Hurt { who } => form.name(ui, "Who", who, people, into!(Trigger::Hurt, who)),
        Trigger::Defeated { who } => {
            form.name(ui, "Who", who, people, into!(Trigger::Defeated, who));
            widgets::aside(ui, "down or surrendered");
        }
        Trigger::Holds { that } => {
            over_values(form, ui, "Condition", that, into!(Trigger::Holds, that))
        }
        Trigger::Reports { who, result, .. } => {
            form.name(ui, "Who", who, people, into!(Trigger::Reports, who));
            widgets::aside(ui, "result");
            form.choice(ui, "Result", *result, into!(Trigger::Reports, result));
        }
        Trigger::Opens { door } => form.name(ui, "Door", door, doors, into!(Trigger::Opens, door)),
    });
    if let Trigger::Reports { marker, .. } = when {
        form.line(ui, "", "The marker of the task. With none, any task counts.", |form, ui| {
            widgets::aside(ui, "of the task at");
            form.name(
                ui,
                "Marker",
                marker,
                &[&[""], &markers[..]].concat(),
                into!(Trigger::Reports, marker),
            );
        });
    }
    if let Trigger::Reaches { within, .. } = when {
        form.line(ui, "", "How near to the marker counts as there", |form, ui| {
            widgets::aside(ui, "within");
            form.number(ui, "Distance", *within, into!(Trigger::Reaches, within));
            widgets::aside(ui, "m");
        });
    }
}

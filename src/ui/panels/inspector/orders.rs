//! An agent's orders: its tasks, each with its place, its rules of engagement and its triggers.

use egui::Ui;
use sandtable_model::scenario::{Orders, Trigger};

use super::Set;
use super::form::Form;
use super::lists::row_menu;
use super::triggers::{Names, trigger, triggers};
use crate::ui::shared::context::Cx;
use crate::ui::widgets;

/// `of` says whose they are.
pub(super) fn show(
    cx: &mut Cx,
    ui: &mut Ui,
    of: &str,
    orders: &Orders,
    names: &Names,
    set_all: Set<Orders>,
) {
    let (markers, count) = ([&[""], &names.markers[..]].concat(), orders.tasks().count());
    let patrols: Vec<&str> = std::iter::once("")
        .chain(names.map.iter().flat_map(|it| &it.patrols).map(|it| it.name.as_str()))
        .collect();
    for (index, task) in orders.tasks().enumerate() {
        let of = &if index == 0 { of.to_owned() } else { format!("task {} of {of}", index + 1) };
        let set: Set<Orders> =
            &|change| set_all(&|it| it.task_mut(index).into_iter().for_each(change));
        let form = &mut Form { cx, of, set };
        ui.push_id(("task", index), |ui| {
            let help = "Its task and its marker. It is for its behavior to act on them.";
            form.line(ui, if index == 0 { "Orders" } else { "Then" }, help, |form, ui| {
                form.known_text(
                    ui,
                    "Task",
                    &task.task,
                    Orders::USUAL_TASKS.into_iter(),
                    |it, task| it.task = task,
                );
                form.name(ui, "Ordered marker", &task.marker, &markers, |it, marker| {
                    it.marker = marker
                });
                if let Some(change) = (count > 1)
                    .then(|| {
                        row_menu(form.cx, ui, &format!("the task of {of}"), (index, count), None)
                    })
                    .flatten()
                {
                    form.cx.edit(set_all(&|it| {
                        it.rearrange(|tasks| {
                            if index < tasks.len() {
                                change.apply(tasks, index)
                            }
                        })
                    }));
                }
            });
            if patrols.len() > 1 || !task.patrol.is_empty() {
                form.line(ui, "Patrol", "The patrol route that it is given", |form, ui| {
                    form.name(ui, "Ordered patrol", &task.patrol, &patrols, |it, patrol| {
                        it.patrol = patrol
                    })
                });
            }
            if !task.task.is_empty() {
                widgets::fold(
                    ui,
                    ["Conditions", &summary(task), &format!("Conditions of {of}")],
                    |ui| conditions(form, ui, task, &markers, names),
                );
            }
        });
    }
    if !orders.task.is_empty() {
        widgets::labelled(ui, "", "", |ui| {
            let button = widgets::button(
                ui,
                "Next task",
                "Adds a task, which begins after the report on the last one",
            );
            widgets::name(&button, &format!("Add a task for {of}"));
            if button.clicked() {
                let last = orders.tasks().last().unwrap_or(orders);
                let next = Orders {
                    task: "hold".to_owned(),
                    marker: last.marker.clone(),
                    fire: last.fire,
                    ..Orders::default()
                };
                cx.edit(set_all(&|it| it.then.push(next.clone())));
            }
        });
    }
}

fn summary(task: &Orders) -> String {
    let fire = ["fire at will", "return fire only", "hold fire"][task.fire as usize];
    let toward = (!task.toward.is_empty()).then(|| format!("toward {}", task.toward));
    let times = [(&task.when, "waits"), (&task.until, "is called off")]
        .map(|(trigger, word)| trigger.as_ref().map(|_| word.to_owned()));
    toward
        .into_iter()
        .chain([fire.to_owned()])
        .chain(times.into_iter().flatten())
        .collect::<Vec<_>>()
        .join(", ")
}

fn conditions(
    form: &mut Form<Orders>,
    ui: &mut Ui,
    task: &Orders,
    markers: &[&str],
    names: &Names,
) {
    form.line(ui, "Toward", "The marker where the enemy is expected", |form, ui| {
        form.name(ui, "Enemy's marker", &task.toward, markers, |it, marker| it.toward = marker)
    });
    form.line(
        ui,
        "Fire",
        "Its rules of engagement: it is free to fire, may only return fire, or must hold its fire",
        |form, ui| form.choice(ui, "Rules of engagement", task.fire, |it, fire| it.fire = fire),
    );
    type Field = fn(&mut Orders) -> &mut Option<Trigger>;
    let rows: [(&str, &str, &str, &Option<Trigger>, Field); 2] = [
        ("Begins", "At once", "What the task waits for", &task.when, |it| &mut it.when),
        ("Until", "It is done", "What calls the task off", &task.until, |it| &mut it.until),
    ];
    for (label, without, help, present, field) in rows {
        let mut kinds = triggers(names);
        kinds.retain(|(_, kind)| !matches!(kind, Trigger::Holds { .. }));
        let is_present = |kind: &Trigger| {
            present.as_ref().map(std::mem::discriminant) == Some(std::mem::discriminant(kind))
        };
        let now = kinds.iter().find(|(_, kind)| is_present(kind)).map_or(without, |(name, _)| name);
        let options: Vec<&str> =
            std::iter::once(without).chain(kinds.iter().map(|(name, _)| *name)).collect();
        form.line(ui, label, help, |form, ui| {
            form.name(ui, label, now, &options, |it, name| {
                if name != now {
                    *field(it) =
                        kinds.iter().find(|kind| kind.0 == name).map(|(_, kind)| kind.clone());
                }
            })
        });
        if let Some(present) = present {
            let (of, set_task) = (&format!("“{label}” of {}", form.of), form.set);
            let set: Set<Trigger> = &|change| set_task(&|it| field(it).iter_mut().for_each(change));
            ui.push_id(label, |ui| trigger(&mut Form { cx: form.cx, of, set }, ui, present, names));
        }
    }
}

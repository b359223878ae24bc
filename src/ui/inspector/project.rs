//! What belongs to the project as a whole: its settings, its globals and its constants.

use egui::Ui;
use sandtable_compiler::Scope;
use sandtable_model::expression::Role;
use sandtable_model::{Globals, MANIFEST_PATH, Manifest, Settings, WorldKind};
use sandtable_project::{Edit, Symbol};

use super::lists::Variables;
use super::{changed, help_field, problems_where, title};
use crate::ui::context::Cx;
use crate::ui::widgets::{self, Field};

pub(super) fn settings(cx: &mut Cx, ui: &mut Ui) -> Option<()> {
    let manifest = cx.session.project().manifest()?;
    let set = |change: &dyn Fn(&mut Manifest)| Edit::SetManifest(changed(manifest, change));
    title(cx, ui, "Project", None);
    widgets::labelled(ui, "Name", |ui| {
        Field::new(ui, "Name of the project", &manifest.name)
            .show(cx, ui, |name| set(&|it| it.name = name.into()))
    });
    help_field(cx, ui, &manifest.help, |help| set(&|it| it.help.clone_from(&help)));
    let mut uses_sandbox = manifest.world.is_some();
    if ui.checkbox(&mut uses_sandbox, "Behaviors can use the sandbox's catalog").changed() {
        cx.edit(set(&|it| it.world = uses_sandbox.then_some(WorldKind::Sandbox)));
    }
    let scenarios = cx.session.project().by_stem::<sandtable_model::Scenario>().map(|it| it.0);
    let scenarios: Vec<&str> = std::iter::once("").chain(scenarios).collect();
    super::form::Form { cx, of: "the project", set: &set }.line(ui, "Opens with", |form, ui| {
        form.name(ui, "First scenario", &manifest.first_scenario, &scenarios, |it, name| {
            it.first_scenario = name
        })
    });
    let rules = &cx.session.compiled().program.code().rules;
    let mut backtracks = rules.backtracking;
    if ui
        .checkbox(&mut backtracks, "At a dead end among conditions, try the next connector")
        .changed()
    {
        cx.edit(set(&|it| it.settings.backtracking = (!backtracks).then_some(false)));
    }

    widgets::heading(ui, "Limits");
    type Write = fn(&mut Settings, Option<u32>);
    fn small(number: Option<u32>) -> Option<u16> {
        number.map(|number| number.try_into().unwrap_or(u16::MAX))
    }
    let limits: [(&str, u32, Write); 5] = [
        ("Ticks a second", rules.ticks_per_second.into(), |it, number| {
            it.ticks_per_second = small(number)
        }),
        ("Passes in a tick", rules.passes_per_tick, |it, number| it.passes_per_tick = number),
        ("Behaviors on a stack", rules.stack_depth.into(), |it, number| {
            it.stack_depth = small(number)
        }),
        ("Messages in a queue", rules.queue_length, |it, number| it.queue_length = number),
        (
            "Most ticks between an agent's turns",
            rules.longest_update_period.into(),
            |it, number| it.longest_update_period = small(number),
        ),
    ];
    for (label, value, write) in limits {
        ui.horizontal(|ui| {
            // Nothing at all brings back its default.
            Field::new(ui, label, &value.to_string()).width(84.0).show(cx, ui, |text| {
                match text.parse().ok() {
                    None if !text.is_empty() => super::not_a_count(),
                    number => set(&|it| write(&mut it.settings, number)),
                }
            });
            ui.weak(label);
        });
    }
    problems_where(cx, ui, |problem| problem.place.file == MANIFEST_PATH);
    Some(())
}

pub(super) fn globals(cx: &mut Cx, ui: &mut Ui, path: &str) -> Option<()> {
    let globals = cx.session.project().get::<Globals>(path).cloned().unwrap_or_default();
    let set = |globals| Edit::SetGlobals { path: path.to_owned(), globals };
    let mut scope = Scope::global(cx.symbols());
    title(cx, ui, "Globals and constants", None);
    widgets::hint(ui, "Every behavior can use these. Each agent has its own copy of the globals.");
    let (role, symbol) = (Role::FirstValue, &Symbol::Global);
    let make = |variables| set(Globals { variables, ..globals.clone() });
    Variables { noun: "global", items: &globals.variables, role, symbol, make: &make }
        .show(cx, ui, &mut scope);
    let make = |constants| set(Globals { constants, ..globals.clone() });
    Variables { noun: "constant", items: &globals.constants, role, symbol, make: &make }
        .show(cx, ui, &mut scope);
    problems_where(cx, ui, |problem| problem.place.file == path);
    Some(())
}

//! What belongs to the project as a whole: its settings, its globals and its constants.

use std::ops::RangeInclusive;

use egui::Ui;
use sandtable_compiler::Scope;
use sandtable_model::expression::Role;
use sandtable_model::{Globals, MANIFEST_PATH, Manifest, Settings, WorldKind};
use sandtable_project::{Edit, Symbol};

use super::form::Form;
use super::lists::Variables;
use super::{changed, help_field, problems_where, title};
use crate::ui::shared::context::Cx;
use crate::ui::shared::field::Field;
use crate::ui::widgets::{self, number};

pub(super) fn settings(cx: &mut Cx, ui: &mut Ui) -> Option<()> {
    let manifest = cx.session.project().manifest()?;
    let set = |change: &dyn Fn(&mut Manifest)| Edit::SetManifest(changed(manifest, change));
    title(cx, ui, "Project", None);
    widgets::labelled(ui, "Name", "The project's name, as the window shows it", |ui| {
        Field::new(ui, "Name of the project", &manifest.name)
            .show(cx, ui, |name| set(&|it| it.name = name.into()))
    });
    help_field(cx, ui, &manifest.help, |help| set(&|it| it.help.clone_from(&help)));

    let scenarios = cx.session.project().by_stem::<sandtable_model::Scenario>().map(|it| it.0);
    let scenarios: Vec<&str> = std::iter::once("").chain(scenarios).collect();
    let mut form = Form { cx, of: "the project", set: &set };
    form.line(ui, "Opens with", "The scenario that is ready when the project opens", |form, ui| {
        form.name(ui, "First scenario", &manifest.first_scenario, &scenarios, |it, name| {
            it.first_scenario = name
        })
    });
    widgets::heading(ui, "Rules");
    let texts = [
        "Behaviors can use the sandbox's catalog",
        "Turn it off to use only the actions and predicates of your own game",
    ];
    form.flag(ui, texts, manifest.world.is_some(), |it, is_on| {
        it.world = is_on.then_some(WorldKind::Sandbox)
    });
    let rules = &form.cx.session.compiled().program.code().rules;
    let texts = [
        "At a dead end among conditions, try the next connector",
        "Otherwise the search for a way out of the node ends there",
    ];
    form.flag(ui, texts, rules.backtracking, |it, is_on| {
        *it = it.upgraded();
        it.settings.backtracking = (!is_on).then_some(false)
    });
    let texts = [
        "An agent that has been removed counts as finished",
        "Otherwise IsFinished never holds for it, as in SimBionic",
    ];
    form.flag(ui, texts, rules.removed_agents_finish, |it, is_on| {
        *it = it.upgraded();
        it.settings.removed_agents_finish = (!is_on).then_some(false)
    });

    widgets::heading(ui, "Limits");
    let given = &manifest.settings;
    type Write = fn(&mut Settings, Option<u32>);
    fn small(number: Option<u32>) -> Option<u16> {
        number.and_then(|number| number.try_into().ok())
    }
    let limits: [(&str, &str, u32, RangeInclusive<u32>, Write); 5] = [
        (
            "Ticks a second",
            "How often agents decide",
            given.ticks_per_second.unwrap_or(rules.ticks_per_second).into(),
            1..=Settings::MOST_TICKS_PER_SECOND,
            |it, number| it.ticks_per_second = small(number),
        ),
        (
            "Passes in a tick",
            "An agent that loops more often in one tick is stopped",
            given.passes_per_tick.unwrap_or(rules.passes_per_tick),
            1..=Settings::MOST_PASSES_PER_TICK,
            |it, number| it.passes_per_tick = number,
        ),
        (
            "Behaviors on a stack",
            "How deep calls may go",
            given.stack_depth.unwrap_or(rules.stack_depth).into(),
            1..=Settings::MOST_STACK_DEPTH,
            |it, number| it.stack_depth = small(number),
        ),
        (
            "Messages in a queue",
            "An agent with more unread messages is stopped",
            given.queue_length.unwrap_or(rules.queue_length),
            1..=Settings::MOST_QUEUE_LENGTH,
            |it, number| it.queue_length = number,
        ),
        (
            "Most ticks between an agent's turns",
            "At 0, every agent runs on every tick",
            rules.longest_update_period.into(),
            0..=u16::MAX.into(),
            |it, number| it.longest_update_period = small(number),
        ),
    ];
    for (label, help, value, range, write) in limits {
        widgets::line(ui, &format!("{help}. Empty it for the usual number."), |ui| {
            Field::new(ui, label, &value.to_string()).width(84.0).show_checked(cx, ui, |text| {
                let typed = number::optional(text, |text| number::whole(text, &range))?;
                Ok(set(&|it| write(&mut it.settings, typed)))
            });
            widgets::aside(ui, label);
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
    let about = "Values that an agent keeps for a whole run.";
    Variables { noun: "global", about, items: &globals.variables, role, symbol, make: &make }
        .show(cx, ui, &mut scope);
    let make = |constants| set(Globals { constants, ..globals.clone() });
    let about = "Names for values that never change.";
    Variables { noun: "constant", about, items: &globals.constants, role, symbol, make: &make }
        .show(cx, ui, &mut scope);
    problems_where(cx, ui, |problem| problem.place.file == path);
    Some(())
}

//! The open behavior and its open variant.

use egui::Ui;
use sandtable_model::expression::Role;
use sandtable_model::{Descriptors, Mode, colour};
use sandtable_project::{ChartEdit, Edit, Symbol};

use super::lists::Variables;
use super::{RENAMES, help_field, name_field, parameters, phrase_field, problems_where, title};
use crate::ui::shared::context::{Cx, OpenChart};
use crate::ui::shared::dialogs::descriptor_choices;
use crate::ui::shared::field::Field;
use crate::ui::widgets::{self, Help};

const MODES: [(Mode, &str); 3] = [
    (Mode::MultiTick, "Multi-tick: one action a tick"),
    (Mode::UntilBlocked, "Until blocked: on until it must wait"),
    (Mode::OneTick, "One tick: to its end at once"),
];

pub(super) fn show(cx: &mut Cx, ui: &mut Ui, chart: &OpenChart) {
    let behavior = chart.behavior;
    let (name, symbol) = (|| behavior.name.clone(), Symbol::Callable(behavior.name.clone()));
    title(cx, ui, "Behavior", Some(symbol.clone()));
    widgets::labelled(ui, "Name", RENAMES, |ui| {
        name_field(
            cx,
            Field::new(ui, "Name of the behavior", &behavior.name),
            ui,
            f32::INFINITY,
            symbol,
        )
    });
    help_field(cx, ui, &behavior.help, |help| Edit::SetHelp { behavior: name(), help });
    phrase_field(cx, ui, "Phrase", &behavior.phrase, |phrase| Edit::SetPhrase {
        behavior: name(),
        phrase,
    });
    widgets::labelled(ui, "Colour", "The colour of the stripe on its calls", |ui| {
        let names: Vec<&str> =
            ["usual"].into_iter().chain(colour::NAMED.map(|(name, _)| name)).collect();
        let current = if behavior.colour.is_empty() { names[0] } else { &behavior.colour };
        if let Some(index) = widgets::choose(ui, "Colour", 100.0, current, &names) {
            let colour = if index == 0 { "" } else { names[index] }.to_owned();
            cx.edit(Edit::SetColour { behavior: name(), colour });
        }
    });
    widgets::labelled(ui, "Mode", "How far it gets through its chart in one tick", |ui| {
        let chosen = widgets::choose(
            ui,
            "Mode",
            ui.available_width(),
            MODES[behavior.mode as usize].1,
            &MODES.map(|(_, text)| text),
        );
        chosen
            .into_iter()
            .for_each(|index| cx.edit(Edit::SetMode { behavior: name(), mode: MODES[index].0 }));
    });
    widgets::labelled(ui, "", "", |ui| {
        let mut interruptible = !behavior.non_interruptible;
        if ui
            .checkbox(&mut interruptible, "Interruptible")
            .help("Whether its callers' connectors are tested while it runs")
            .changed()
        {
            cx.edit(Edit::SetInterruptible { behavior: name(), interruptible });
        }
    });
    parameters::show(cx, ui, &behavior.name, &behavior.parameters);

    let (symbol, make) = (
        |name| Symbol::Local { of: chart.at.clone(), name },
        |locals| chart.edit(ChartEdit::SetLocals(locals)),
    );
    let locals = Variables {
        noun: "local",
        about: "Values that it keeps while it runs.",
        items: &chart.variant.locals,
        role: Role::Constant,
        symbol: &symbol,
        make: &make,
    };
    locals.show(cx, ui, &mut cx.scope(chart));
    if cx.session.project().all::<Descriptors>().any(|(_, it)| !it.categories.is_empty()) {
        widgets::heading(ui, "This variant is for");
    }
    if let Some(when) = descriptor_choices(cx, ui, &chart.variant.when) {
        cx.edit_chart(&chart.at, ChartEdit::SetDescriptors(when));
    }
    super::following::show(cx, ui, chart);
    problems_where(cx, ui, |problem| {
        let is_in_sight =
            problem.place.index_in("variants").is_none_or(|variant| variant == chart.at.variant);
        problem.place.file == chart.path && is_in_sight && chart.part_with(problem).is_none()
    });
}

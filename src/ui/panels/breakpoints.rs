//! The breakpoints panel: each one with whom it is for, its condition and its hits.

use std::collections::BTreeSet;

use egui::{RichText, Ui};
use egui_phosphor::regular as icons;
use sandtable_compiler::Scope;
use sandtable_debugger::{Breakpoint, MOST_HITS, Trigger};
use sandtable_model::expression::Role;
use sandtable_model::{Behavior, Scenario, counted};

use crate::ui::shared::commands;
use crate::ui::shared::context::{Cx, Dialog, OpenChart, Request};
use crate::ui::shared::debugging::{add_breakpoint, change_marks, chart_with, part_text};
use crate::ui::shared::field::Field;
use crate::ui::shared::run::Control;
use crate::ui::theme::Theme;
use crate::ui::widgets::{self, Help, Item};

const EVERYONE: &str = "Everyone";

pub fn show(cx: &mut Cx, ui: &mut Ui) {
    let breakpoints = &cx.run.debug_setup.breakpoints;
    ui.horizontal_wrapped(|ui| {
        let help = "Pause the run when a variable or a descriptor changes";
        if widgets::button(ui, "+ On a change…", help).clicked() {
            let choice = |(name, kind): (String, &str)| {
                (Item::new(&name, kind), add_breakpoint(cx, Trigger::Change(name)))
            };
            let choices = variables(cx).into_iter().map(choice).collect();
            cx.ask(Request::Dialog(Dialog::choice("Stop when which variable changes?", choices)));
        }
        if ui.button("+ On an error").help("Pause the run when an agent meets an error").clicked() {
            cx.ask(add_breakpoint(cx, Trigger::Error));
        }
    });
    let key = commands::BREAKPOINT.key_text(ui.ctx());
    widgets::hint(
        ui,
        &format!("To pause at a node, a condition or a connector, select it and press {key}."),
    );
    for (index, breakpoint) in breakpoints.iter().enumerate() {
        ui.separator();
        ui.push_id(index, |ui| row(cx, ui, index, breakpoint));
    }
}

/// The globals, then the locals of all behaviors, each with what it is.
fn variables(cx: &Cx) -> Vec<(String, &'static str)> {
    let globals = &cx.session.compiled().program.code().globals.variables;
    let locals = cx.session.project().all::<Behavior>().flat_map(|(_, behavior)| {
        let locals = behavior.variants.iter().flat_map(|it| &it.locals).map(|it| it.name.clone());
        locals.chain(behavior.parameters.iter().map(|it| it.name.clone()))
    });
    let locals = locals.collect::<BTreeSet<_>>().into_iter().map(|it| (it, "local"));
    globals
        .iter()
        .filter(|(_, slot)| slot.origin.is_authored())
        .map(|it| (it.0.clone(), ""))
        .chain(locals)
        .collect()
}

/// The scenario's sides, teams, groups and agents.
fn addressees(cx: &Cx) -> Vec<String> {
    let scenario =
        cx.run.choice.scenario.as_ref().and_then(|it| cx.session.project().get::<Scenario>(it));
    let entries = || scenario.iter().flat_map(|it| &it.agents);
    let sets = entries().flat_map(|it| [&it.side, &it.team, &it.name]).cloned();
    let mut seen = BTreeSet::new();
    let all =
        [EVERYONE.to_owned()].into_iter().chain(sets).chain(entries().flat_map(|it| it.names()));
    all.filter(|it| !it.is_empty() && seen.insert(it.clone())).collect()
}

fn row(cx: &mut Cx, ui: &mut Ui, index: usize, breakpoint: &Breakpoint) {
    let marks = &cx.run.debug_setup;
    let with = |new: Breakpoint| {
        let mut marks = marks.clone();
        marks.breakpoints[index] = new;
        Request::Run(Control::DebugSetup(marks))
    };
    let number = index + 1;
    let chart = match &breakpoint.on {
        Trigger::Part(part) => cx.chart(&chart_with(part)),
        _ => None,
    };
    let mut is_removed = false;
    let hits = cx.run.debugger().map_or(0, |it| it.hits(index));
    let halted_at = cx.run.debugger().and_then(|it| it.halt()?.breakpoint);
    let left = |ui: &mut Ui| {
        let mut is_enabled = breakpoint.is_enabled;
        let tick = ui.checkbox(&mut is_enabled, "").help("Untick it to let the run pass");
        widgets::name(&tick, &format!("Breakpoint {number} is on"));
        cx.requests
            .extend(tick.changed().then(|| with(Breakpoint { is_enabled, ..breakpoint.clone() })));
        title(cx, ui, &breakpoint.on);
    };
    let right = |ui: &mut Ui| {
        is_removed =
            widgets::icon_button(ui, icons::X, &format!("Remove breakpoint {number}")).clicked();
        let text = RichText::new(counted(hits, "hit"));
        let live = Theme::of(ui).live;
        ui.label(if halted_at == Some(index) { text.color(live) } else { text.weak() });
    };
    egui::Sides::new().height(22.0).shrink_left().truncate().show(ui, left, right);
    if is_removed {
        cx.ask(change_marks(cx, |marks| drop(marks.breakpoints.remove(index))));
    }
    ui.horizontal_top(|ui| {
        widgets::aside(ui, "for");
        let (all, who) =
            (addressees(cx), Some(breakpoint.who.as_str()).filter(|it| !it.is_empty()));
        let label = format!("Agents for breakpoint {number}");
        let texts = [&label, "Only these agents pause the run"];
        if let Some(chosen) =
            widgets::choose_with_help(ui, texts, 120.0, who.unwrap_or(EVERYONE), &all)
        {
            let who = if chosen == 0 { String::new() } else { all[chosen].clone() };
            cx.ask(with(Breakpoint { who, ..breakpoint.clone() }));
        }
        widgets::aside(ui, "from hit");
        Field::new(
            ui,
            &format!("First hit of breakpoint {number}"),
            &breakpoint.from_hit.to_string(),
        )
        .width(48.0)
        .help("Lets the earlier hits pass")
        .show_checked(cx, ui, |text| {
            let from_hit = widgets::number::whole(text, &(1..=MOST_HITS))?;
            Ok(with(Breakpoint { from_hit, ..breakpoint.clone() }))
        });
        widgets::aside(ui, "when");
        let in_chart = chart.or_else(|| cx.open_chart());
        let mut scope = in_chart.map_or_else(|| Scope::global(cx.symbols()), |it| cx.scope(&it));
        Field::new(ui, &format!("Condition of breakpoint {number}"), &breakpoint.condition)
            .hint("always")
            .help("It pauses only while this is true")
            .expression(&mut scope, Role::Expectation)
            .show(cx, ui, |text| {
                with(Breakpoint { condition: text.to_owned(), ..breakpoint.clone() })
            });
    });
}

fn title(cx: &mut Cx, ui: &mut Ui, trigger: &Trigger) {
    let part = match trigger {
        Trigger::Error => return drop(ui.label("An error")),
        Trigger::Change(name) => return drop(ui.label(format!("A change of {name}"))),
        Trigger::Part(part) => part,
    };
    let has_it = |it: &OpenChart| {
        it.variant.element(&part.id).is_some() || it.variant.connector(&part.id).is_some()
    };
    let Some(chart) = cx.chart(&chart_with(part)).filter(has_it) else {
        let text = format!("{} in {}, which is no longer there", part.id, part.behavior);
        return drop(ui.colored_label(cx.theme.warning, text));
    };
    let variant = if chart.behavior.variants.len() > 1 {
        format!(" [{}]", chart.variant.label())
    } else {
        String::new()
    };
    ui.label(format!("{}{variant}:", part.behavior));
    if ui.link(part_text(cx, "", part)).help("Show it in the chart").clicked() {
        cx.ask(Request::Point(part.clone()));
    }
}

//! The cases panel: what the selected agent observes, which of that is evidence, and what it makes of it.

use egui::{RichText, Ui};
use egui_phosphor::regular as icons;
use sandtable_debugger::cases::{CaseState, Outcome, tally};
use sandtable_debugger::{FrameRef, RunState, shown};

use crate::ui::shared::context::{Cx, Request};
use crate::ui::shared::debugging::{inspect, no_agent};
use crate::ui::shared::run::Control;
use crate::ui::widgets::{self, Help, Row};

const MOST_SUBJECTS: usize = 3;

pub fn show(cx: &mut Cx, ui: &mut Ui) {
    let (Some(debugger), Some(agent)) = (cx.run.debugger(), cx.run.agent()) else {
        return widgets::hint(
            ui,
            &no_agent(cx, "How an agent chooses among its cases is shown here."),
        );
    };
    let (state, Some(mind)) = (debugger.state(), cx.run.mind()) else {
        let hint = "is not deciding from cases now. To have it do so, give it a node Snap(), and add a goal under Cases in the library.";
        return widgets::hint(ui, &format!("{} {hint}", agent.name()));
    };
    ui.horizontal_wrapped(|ui| {
        ui.heading(agent.name());
        let held =
            if mind.set == sandtable_compiler::cases::SETS { "every case" } else { &mind.set };
        ui.weak(format!("has the goal {}, and holds {held}", mind.goal));
    });
    if let Some((tick, failure)) = debugger.log().inbox.last_failure(agent.id(), state.tick()) {
        let seconds = state.rehearsal.seconds_at(tick);
        let (when, colour) = match tick == state.tick() {
            true => ("Just now".to_owned(), cx.theme.error),
            false => (format!("At {seconds:.2} s"), cx.theme.weak_text),
        };
        ui.colored_label(colour, format!("{when}, {failure}.").replace('`', ""));
    }
    running(cx, ui, state, &mind);
    observations(cx, ui, state, &mind);
    widgets::heading(ui, "Why this case, and not that one?");
    for judgement in mind.judge(state.library()) {
        let icon = match judgement.outcome {
            Outcome::Best => (icons::CHECK_CIRCLE, cx.theme.good),
            Outcome::Unmatched => (icons::X_CIRCLE, cx.theme.weak_text),
            Outcome::Broken => cx.theme.severity(true),
            _ => (icons::PROHIBIT, cx.theme.warning),
        };
        if (Row { icon: Some(icon), help: "Edit this case", ..Row::new(&judgement.case) })
            .show(ui, &judgement.case)
            .clicked()
        {
            cx.requests.extend(inspect(cx, &judgement.case));
        }
        widgets::indented(ui, 28, |ui| widgets::hint(ui, &judgement.reason.replace('`', "")));
    }
}

fn running(cx: &mut Cx, ui: &mut Ui, state: &RunState, mind: &CaseState) {
    let library = state.library();
    let Some((known, current)) =
        mind.running.as_ref().and_then(|(case, step)| Some((library.case(case)?, *step)))
    else {
        let default = library
            .goals
            .iter()
            .find(|it| it.goal.name == mind.goal)
            .map_or("", |it| &it.goal.default);
        widgets::heading(ui, "No case is running");
        let next = match &mind.matched {
            Some(_) => "It is about to choose one.".to_owned(),
            None if default.is_empty() => "It keeps to its default: waiting".to_owned(),
            None => format!("It keeps to its default: {default}"),
        };
        return widgets::hint(ui, &next);
    };
    widgets::heading(ui, "Running");
    ui.horizontal(|ui| {
        ui.label(RichText::new(&known.case.name).color(cx.theme.live).strong());
        if let Some(tick) = retrieved_at(cx, state, &known.case.name) {
            let seconds = state.rehearsal.seconds_at(tick);
            if ui.link(format!("retrieved at {seconds:.2} s")).help("Go back to see why").clicked()
            {
                cx.ask(Request::Run(Control::Seek(tick)));
            }
        }
    });
    for (index, step) in known.case.steps.iter().enumerate() {
        let icon = match (index + 1).cmp(&current) {
            std::cmp::Ordering::Less => (icons::CHECK, cx.theme.good),
            std::cmp::Ordering::Equal => (icons::PLAY, cx.theme.live),
            std::cmp::Ordering::Greater => (icons::DOT_OUTLINE, cx.theme.weak_text),
        };
        let is_current = index + 1 == current;
        let row = Row {
            icon: Some(icon),
            detail: &step.expect.join(", "),
            is_selected: is_current,
            help: "Edit this case",
            ..Row::new(&step.text)
        }
        .show(ui, index);
        widgets::name(
            &row,
            &format!(
                "Step {}: {}{}",
                index + 1,
                step.text,
                if is_current { ", current" } else { "" }
            ),
        );
        if row.clicked() {
            cx.requests.extend(inspect(cx, &known.case.name));
        }
    }
}

/// The tick before the one in which the case was called.
fn retrieved_at(cx: &Cx, state: &RunState, case: &str) -> Option<u64> {
    let agent = cx.run.agent()?;
    let frame = agent.stacks().enumerate().find_map(|(lane, mut stack)| {
        Some(FrameRef { lane, depth: stack.position(|it| it.site().behavior == case)? })
    });
    Some(state.called_at(agent.id(), frame?).saturating_sub(1))
}

fn observations(cx: &Cx, ui: &mut Ui, state: &RunState, mind: &CaseState) {
    let others: Vec<_> =
        mind.observations.iter().filter(|it| !mind.evidence.contains(it)).cloned().collect();
    for (title, all, colour) in [
        ("Evidence", &mind.evidence, cx.theme.warning),
        ("Also observed", &others, cx.theme.weak_text),
    ] {
        widgets::heading(ui, title);
        if all.is_empty() {
            widgets::hint(ui, "Nothing at this moment.");
        }
        for (text, kind) in tally(all) {
            let subjects = kind
                .iter()
                .filter(|it| it.subject != sandtable_runtime::Value::Null)
                .take(MOST_SUBJECTS);
            let subjects: Vec<String> =
                subjects.map(|it| shown(state.rehearsal.runtime.look(), &it.subject)).collect();
            let cue = |ui: &mut Ui| ui.label(RichText::new(text).monospace().color(colour));
            egui::Sides::new()
                .height(16.0)
                .shrink_right()
                .truncate()
                .show(ui, cue, |ui| ui.weak(subjects.join(", ")));
        }
    }
}

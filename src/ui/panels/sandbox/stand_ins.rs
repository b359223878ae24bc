//! What stands in for the map: who is doing what, the stand-ins' values, and the controls for the author's hand.

use egui::{Button, Color32, ProgressBar, RichText, ScrollArea, Ui};
use egui_phosphor::regular as icons;
use sandtable_rehearsal::{ManualInput, Rehearsal, StandInHost, Task};
use sandtable_runtime::{ActionId, AgentView, Progress};

use super::manual_inputs;
use crate::ui::shared::agent_symbols::doing;
use crate::ui::shared::context::{Cx, Request};
use crate::ui::shared::run::Control;
use crate::ui::widgets::{self, Help, Row};

/// More would push the controls out of sight. The Agents panel lists any number.
const MOST_AGENTS: usize = 8;
/// Lines up what an agent does with its name.
const INDENT: f32 = 28.0;
const LAST_CALL_SHOWN_S: f64 = 3.0;

/// `banner` is a sentence about the run, with its colour.
pub fn show(
    cx: &mut Cx,
    ui: &mut Ui,
    rehearsal: &Rehearsal,
    banner: Option<(String, Color32)>,
    is_for_one: &mut bool,
) {
    let contents = |ui: &mut Ui| {
        if let Some((text, colour)) = banner {
            ui.label(RichText::new(widgets::sentence(&text)).color(colour));
        }

        widgets::heading(ui, "Agents");
        let is_shown =
            |(nth, it): &(usize, AgentView)| *nth < MOST_AGENTS || cx.run.selected == Some(it.id());
        let shown: Vec<_> = rehearsal.runtime.agents().enumerate().filter(is_shown).collect();
        for (_, it) in &shown {
            ui.push_id(it.id().0, |ui| agent(cx, ui, rehearsal, *it));
        }
        match rehearsal.runtime.agents().count() - shown.len() {
            0 if shown.is_empty() => widgets::hint(
                ui,
                "Nobody is here. Click the scenario in the library to add agents.",
            ),
            0 => {}
            more => widgets::hint(ui, &format!("The Agents panel has {more} more.")),
        }
        if let Some(scenario) = rehearsal.world.scenario().filter(|it| !it.script.cast.is_empty()) {
            manual_inputs::show(cx, ui, rehearsal, &scenario.stand_in_host, is_for_one);
        }
    };
    let scroll = ScrollArea::vertical().id_salt("board").auto_shrink(false);
    scroll.show(ui, |ui| widgets::padded(ui, contents));
}

fn agent(cx: &mut Cx, ui: &mut Ui, rehearsal: &Rehearsal, agent: AgentView) {
    let (id, name, stand_in_host) = (agent.id(), agent.name(), rehearsal.stand_in_host());
    let frames = agent.stacks().take(1).flatten();
    let stack: Vec<&str> = frames
        .map(|it| it.site())
        .filter(|site| site.origin.is_authored())
        .map(|site| site.behavior)
        .collect();
    let row = Row {
        help: "Follow this agent",
        detail: &stack.join(" › "),
        icon: Some((icons::USER, cx.theme.side(Some(0)))),
        badge: agent.fault().map(|_| cx.theme.severity(true)),
        is_selected: cx.run.selected == Some(id),
        ..Row::new(&name)
    };
    let row = row.show(ui, "agent");
    widgets::name(&row, &format!("Agent {name}"));
    if row.clicked() {
        cx.ask(Request::Run(Control::Select(id)));
    }
    // Always two lines at least, so that the rows below hold still while the run plays.
    let tasks: Vec<_> = stand_in_host
        .into_iter()
        .flat_map(StandInHost::tasks)
        .filter(|it| it.1.agent == id)
        .collect();
    let is_shown = |it: &&(ActionId, &Task)| !it.1.is_suspended || tasks.len() == 1;
    let mut shown = tasks.iter().filter(is_shown).peekable();
    if shown.peek().is_none() {
        let doing = cx.run.debugger().map(|debugger| doing(debugger, id, cx.theme).0);
        line(ui, |ui| ui.weak(doing.unwrap_or_default()));
    }
    if let Some(host) = stand_in_host {
        for (action, it) in shown {
            ui.push_id(action.0, |ui| line(ui, |ui| task(cx, ui, host, &name, *action, it)));
        }
    }
    let is_recent =
        |it: &&(u64, String)| rehearsal.seconds() - rehearsal.seconds_at(it.0) < LAST_CALL_SHOWN_S;
    let last = stand_in_host
        .and_then(|host| host.last_call(id))
        .filter(is_recent)
        .map_or("", |it| it.1.as_str());
    line(ui, |ui| {
        let colour = cx.theme.live;
        ui.add(egui::Label::new(RichText::new(last).monospace().color(colour)).truncate())
    });
}

fn line<T>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> T) {
    ui.horizontal(|ui| {
        ui.add_space(INDENT);
        contents(ui)
    });
}

fn task(
    cx: &mut Cx,
    ui: &mut Ui,
    stand_in_host: &StandInHost,
    doer: &str,
    action: ActionId,
    task: &Task,
) {
    let is_by_hand = stand_in_host.stand_ins().named(&task.name).is_some_and(|it| it.by_hand);
    let state = |ui: &mut Ui| {
        let ended = task.verdict.or((task.progress != Progress::Running).then_some(task.progress));
        if let Some(ending) = ended {
            ui.weak(if ending == Progress::Done { "done" } else { "failed" });
            return;
        }
        for (word, has_failed) in
            [("Fail", true), ("Done", false)].into_iter().filter(|_| is_by_hand)
        {
            let help =
                if has_failed { "End this action as failed" } else { "End this action as done" };
            let button = ui.add(Button::new(word).small()).help(help);
            widgets::name(&button, &format!("{word}: {} of {doer}", task.name));
            cx.requests.extend(
                button
                    .clicked()
                    .then(|| manual_inputs::request(ManualInput::End { action, has_failed })),
            );
        }
        match task.seconds.filter(|it| it.is_finite() && *it > 0.0) {
            _ if task.is_suspended => drop(ui.weak("suspended")),
            Some(seconds) => {
                let share = (stand_in_host.seconds_spent(task) / seconds) as f32;
                let bar = ProgressBar::new(share)
                    .desired_width(90.0)
                    .desired_height(6.0)
                    .fill(cx.theme.accent);
                ui.add(bar).help(stand_in_host.explain_action(action).unwrap_or_default());
            }
            None => {}
        }
    };
    let text = |ui: &mut Ui| ui.label(RichText::new(&task.text).monospace());
    egui::Sides::new().shrink_left().truncate().show(ui, text, state);
}

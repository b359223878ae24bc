//! The variables panel: the selected agent's stack, and the values that it holds.

use egui::{RichText, Ui};
use sandtable_runtime::{FrameView, Value};

use super::context::{Cx, Request};
use super::run::chart_of;
use super::view::Navigation;
use super::widgets::{self, Row};

pub fn show(cx: &mut Cx, ui: &mut Ui) {
    let run = cx.run;
    let (Some(agent), Ok(rehearsal)) = (run.agent(), &run.rehearsal) else {
        return widgets::hint(ui, "Click an agent in the sandbox to see what it is doing.");
    };
    ui.heading(agent.name());
    if let Some(fault) = agent.fault() {
        ui.colored_label(
            cx.theme.error,
            widgets::sentence(&format!("stopped by an error: {fault}")),
        );
    }
    let values = |ui: &mut Ui, values: &mut dyn Iterator<Item = (&str, Value)>| {
        for (name, value) in values {
            let who = value
                .as_agent()
                .and_then(|id| rehearsal.runtime.agent(id))
                .map(|agent| agent.name().into_owned());
            let text = match value {
                Value::Float(float) if float.is_finite() => {
                    format!("{}", (float * 1e3).round() / 1e3)
                }
                other => who.unwrap_or_else(|| rehearsal.runtime.program().print(&other)),
            };
            let name = |ui: &mut Ui| {
                ui.add_space(8.0);
                ui.label(RichText::new(name).monospace().weak());
            };
            egui::Sides::new()
                .height(18.0)
                .shrink_right()
                .truncate()
                .show(ui, name, |ui| ui.monospace(text));
        }
    };
    for (lane, stack) in agent.stacks().enumerate() {
        widgets::heading(ui, if lane == 0 { "Stack" } else { "In parallel" });
        let frames: Vec<FrameView> = stack.collect();
        if frames.is_empty() {
            widgets::hint(ui, "Nothing is running.");
        }
        for (depth, frame) in frames.iter().enumerate() {
            let chart = chart_of(*frame);
            let name = rehearsal.runtime.program().variant_name(frame.site());
            let detail = if frame.is_suspended() { "suspended" } else { frame.label() };
            let row = Row {
                detail,
                is_selected: cx.view.chart.as_ref() == Some(&chart),
                ..Row::new(&name)
            };
            if row.show(ui, (lane, depth)).clicked() && cx.session.variant(&chart).is_some() {
                cx.ask(Request::Go(Navigation::Through(
                    frames[..depth].iter().copied().map(chart_of).collect(),
                    chart,
                )));
            }
            values(ui, &mut frame.variables());
        }
    }
    widgets::heading(ui, "Descriptors, attributes and globals");
    values(ui, &mut agent.globals());
}

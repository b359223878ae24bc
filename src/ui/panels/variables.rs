//! The variables panel: the selected agent's stacks and values, any of which can be set.

mod watches;

use egui::{Sense, Ui, WidgetInfo, WidgetType};
use sandtable_debugger::{FrameRef, RunState, Setting, Trigger, shown};
use sandtable_model::expression::Role;
use sandtable_runtime::{AgentView, FrameView, Value};

use crate::ui::shared::context::{Cx, Request};
use crate::ui::shared::debugging::{add_breakpoint, change_marks, no_agent, sentence, value_line};
use crate::ui::shared::field::Field;
use crate::ui::shared::run::{Control, chart_of};
use crate::ui::shared::view::Navigation;
use crate::ui::theme::RADIUS;
use crate::ui::widgets::{self, Help, Row};

#[derive(Clone, Copy)]
struct Owner<'a> {
    state: &'a RunState,
    agent: AgentView<'a>,
    /// The frame that has the variables, or none for the globals.
    frame: Option<(FrameRef, FrameView<'a>)>,
}

#[derive(Default)]
pub struct Variables {
    /// The variable whose row is unfolded. A global has no frame.
    unfolded: Option<(Option<FrameRef>, String)>,
    /// The predicate that has been chosen for forcing, and has no answer yet.
    pub to_force: Option<String>,
}

pub fn show(cx: &mut Cx, ui: &mut Ui) {
    let (Some(agent), Some(debugger)) = (cx.run.agent(), cx.run.debugger()) else {
        return widgets::hint(ui, &no_agent(cx, "An agent's values are listed here."));
    };
    let owner = Owner { state: debugger.state(), agent, frame: None };
    ui.heading(agent.name());
    if let Some(fault) = agent.fault() {
        ui.colored_label(
            cx.theme.error,
            widgets::sentence(&format!("stopped by an error: {fault}")),
        );
    }
    watches::watches(cx, ui);
    watches::forcings(cx, ui, owner.state, agent.id());
    let code = owner.state.rehearsal.runtime.program().code();
    let kind_of = |name: &str| match () {
        () if code.enums.iter().take(code.categories.len()).any(|it| it.name == name) => {
            "Descriptors"
        }
        () if cx.symbols().attributes().iter().any(|it| it == name) => "Attributes",
        () => "Globals",
    };
    let globals: Vec<_> =
        agent.authored_globals().map(|(name, value)| (kind_of(name), name, value)).collect();
    for (lane, stack) in agent.stacks().enumerate() {
        let stack: Vec<_> = stack.take_while(|it| it.site().origin.is_authored()).collect();
        if lane == 0 || !stack.is_empty() {
            widgets::heading(ui, if lane == 0 { "Stack" } else { "In parallel" });
            frames(cx, ui, owner, lane, &stack);
        }
    }
    for kind in ["Descriptors", "Attributes", "Globals"] {
        for (index, (_, name, value)) in globals.iter().filter(|it| it.0 == kind).enumerate() {
            if index == 0 {
                widgets::heading(ui, kind);
            }
            variable(cx, ui, owner, name, value);
        }
    }
}

fn frames<'a>(cx: &mut Cx, ui: &mut Ui, owner: Owner<'a>, lane: usize, frames: &[FrameView<'a>]) {
    if frames.is_empty() {
        let why = owner.state.rehearsal.world.explain_halt(owner.agent.id());
        let hint =
            why.map(|why| format!("Nothing is running, since {} {why}.", owner.agent.name()));
        widgets::hint(
            ui,
            hint.as_deref()
                .unwrap_or("Nothing is running. Step back, or reset the run, to see its stack."),
        );
    }
    let chosen = cx.run.frame_in(cx.view.chart.as_ref());
    for (depth, frame) in frames.iter().enumerate() {
        let (chart, at) = (chart_of(*frame), FrameRef { lane, depth });
        let name = owner.state.rehearsal.runtime.program().variant_name(frame.site());
        let suspended = format!("suspended at {}", frame.label());
        let row = Row {
            detail: if frame.is_suspended() { &suspended } else { frame.label() },
            badge: frame
                .is_suspended()
                .then_some((egui_phosphor::regular::PAUSE, cx.theme.warning)),
            is_selected: at == chosen,
            help: "Open its chart",
            ..Row::new(&name)
        };
        if row.show(ui, (lane, depth)).clicked() {
            let callers = frames[..depth].iter().copied().map(chart_of).collect();
            cx.ask(Request::Go(Navigation::Through(callers, chart)));
        }
        for (name, value) in frame.authored_variables() {
            variable(cx, ui, Owner { frame: Some((at, *frame)), ..owner }, name, &value);
        }
    }
}

/// A variable's row, which a click unfolds.
fn variable(cx: &mut Cx, ui: &mut Ui, owner: Owner, name: &str, value: &Value) {
    let key = (owner.frame.map(|it| it.0), name.to_owned());
    let is_unfolded = cx.states.get_mut::<Variables>().unfolded.as_ref() == Some(&key);
    let text = shown(owner.state.rehearsal.runtime.look(), value);
    let id = ui.id().with((key.0.map(|it| (it.lane, it.depth)), name));
    let behind = ui.painter().add(egui::Shape::Noop);
    let line = ui.scope(|ui| {
        ui.style_mut().interaction.selectable_labels = false;
        value_line(ui, name, &text)
    });
    let rect = line.response.rect;
    let response =
        ui.interact(rect, id, Sense::click()).help("Click to see who set it, or to change it");
    response.widget_info(|| {
        WidgetInfo::selected(WidgetType::Button, true, is_unfolded, format!("{name} = {text}"))
    });
    if is_unfolded || response.hovered() {
        ui.painter()
            .set(behind, egui::Shape::rect_filled(rect.expand(1.0), RADIUS, cx.theme.control));
    }
    widgets::focus_ring(ui, &response, rect);
    if response.clicked() {
        cx.states.get_mut::<Variables>().unfolded = (!is_unfolded).then_some(key);
    }
    if is_unfolded {
        ui.indent(id, |ui| details(cx, ui, owner, name));
    }
}

fn details(cx: &mut Cx, ui: &mut Ui, Owner { state, agent, frame }: Owner, name: &str) {
    let (agent, chart, frame) = (agent.id(), frame.map(|it| chart_of(it.1)), frame.map(|it| it.0));
    sentence(cx, ui, &state.last_writer(agent, frame, name), cx.theme.weak_text);
    widgets::line(ui, "Type a value and press Enter. It holds for this run only.", |ui| {
        widgets::aside(ui, "Set to");
        let mut scope = watches::scope_of(cx, chart.as_ref());
        let checker = scope.clone();
        let set = |value: &str| {
            let ty = checker.variables().find(|(other, _)| *other == name).map(|(_, ty)| ty);
            ty.map_or(Ok(()), |ty| widgets::number::require_fit(checker, value, ty))?;
            Ok(Request::Run(Control::Set(Setting {
                agent,
                frame,
                name: name.to_owned(),
                value: value.to_owned(),
            })))
        };
        Field::new(ui, &format!("New value of {name}"), "")
            .expression(&mut scope, Role::Watch)
            .show_checked(cx, ui, set);
    });
    ui.horizontal_wrapped(|ui| {
        if ui.button("Watch it").help("Keeps it at the top of this panel").clicked() {
            cx.ask(change_marks(cx, |marks| marks.watches.push(name.to_owned())));
        }
        if ui.button("Stop when it changes").help("Adds a breakpoint").clicked() {
            cx.ask(add_breakpoint(cx, Trigger::Change(name.to_owned())));
        }
    });
}

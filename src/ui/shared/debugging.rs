//! What the debugger's panels share.

mod sentence;

use egui::{Color32, RichText, Ui};
use sandtable_debugger::{Breakpoint, Part, Trigger};
use sandtable_model::{ElementId, ElementKind};
use sandtable_project::ChartRef;
use sandtable_rehearsal::{Line, Topic};
pub use sentence::sentence;

use super::context::{Cx, Request};
use super::pane::Pane;
use super::run::{Control, DebugSetup};
use super::view::{self, Subject};
use crate::ui::theme::Theme;

/// What a panel says while it has nothing to show: what it is for, and what to do about it.
pub fn advice(cx: &Cx, about: &str, once_ready: &str) -> String {
    let next = match (cx.run.debugger(), &cx.run.choice.scenario) {
        (Some(_), _) => once_ready,
        (None, None) => "Add a scenario with + in the library to begin.",
        (None, Some(_)) => "The Sandbox panel says what keeps the scenario from starting.",
    };
    format!("{about} {next}")
}

pub fn no_agent(cx: &Cx, about: &str) -> String {
    advice(cx, about, "Click an agent in the sandbox or in the Agents panel.")
}

/// The one node, condition or connector that is selected in the open chart.
pub fn selected_part(cx: &Cx) -> Option<Part> {
    let (chart, selection) = (cx.open_chart()?, &cx.view.selection);
    let runs = |id: &&ElementId| {
        chart.variant.element(*id).is_some_and(|it| !matches!(it.kind, ElementKind::Note(_)))
    };
    let element = view::only_element(selection).filter(runs).map(|id| id.as_str());
    let id = element.or(view::only_connector(selection).map(|id| id.as_str()))?;
    Some(Part { behavior: chart.at.behavior, variant: chart.at.variant, id: id.into() })
}

/// An element or a connector after some opening words, in the view that the author has chosen.
pub fn part_text(cx: &Cx, opening: &str, part: &Part) -> RichText {
    let project = cx.session.compiled().whole(cx.session.project());
    match cx.view.shows_formulas {
        true => RichText::new(format!("{opening}{}", part.label(project))).monospace(),
        false => RichText::new(format!("{opening}{}", part.in_words(project, cx.symbols()))),
    }
}

pub fn chart_with(part: &Part) -> ChartRef {
    ChartRef { behavior: part.behavior.clone(), variant: part.variant }
}

pub fn change_marks(cx: &Cx, change: impl FnOnce(&mut DebugSetup)) -> Request {
    let mut marks = cx.run.debug_setup.clone();
    change(&mut marks);
    Request::Run(Control::DebugSetup(marks))
}

pub fn toggle_breakpoint(cx: &Cx, part: Part) -> Request {
    let trigger = Trigger::Part(part);
    change_marks(cx, |marks| {
        let count = marks.breakpoints.len();
        marks.breakpoints.retain(|it| it.on != trigger);
        if marks.breakpoints.len() == count {
            marks.breakpoints.push(Breakpoint::new(trigger));
        }
    })
}

pub fn add_breakpoint(cx: &Cx, trigger: Trigger) -> Request {
    let add = change_marks(cx, |marks| marks.breakpoints.push(Breakpoint::new(trigger)));
    Request::All(vec![add, Request::Front(Pane::BREAKPOINTS)])
}

/// Goes to the tick in which an agent could first act on a line.
pub fn go_to(cx: &Cx, line: &Line) -> Request {
    // What it senses at the end of one tick reaches its behavior in the next.
    let tick = line.tick + u64::from(matches!(line.topic, Topic::Sensed | Topic::Missed));
    go_to_tick(cx, tick, &line.agent)
}

/// Goes to a tick, selects the agent of a name if there is one, and asks why.
pub fn go_to_tick(cx: &Cx, tick: u64, agent: &str) -> Request {
    let mut agents = cx.run.rehearsal().into_iter().flat_map(|it| it.runtime.agents());
    let select = agents.find(|it| it.name() == agent).map(|it| Control::Select(it.id()));
    let controls = [Control::Seek(tick)].into_iter().chain(select).map(Request::Run);
    Request::All(controls.chain([Request::Front(Pane::WHY)]).collect())
}

pub fn colour_of(topic: Topic, theme: &Theme) -> Color32 {
    match topic {
        Topic::Deed => theme.text,
        Topic::Call => theme.weak_text,
        Topic::Error | Topic::CaseFailed => theme.error,
        Topic::Case | Topic::Event => theme.number,
        Topic::Sensed => theme.good,
        Topic::Missed | Topic::Lapse => theme.warning,
        Topic::Descriptor => theme.condition.line,
        Topic::Author => theme.accent,
    }
}

/// A name, and on the right its value.
pub fn value_line(ui: &mut Ui, name: &str, value: &str) {
    let name = |ui: &mut Ui| {
        ui.add_space(8.0);
        ui.label(RichText::new(name).monospace().weak());
    };
    egui::Sides::new().height(18.0).shrink_right().truncate().show(ui, name, |ui| {
        ui.add_space(8.0);
        ui.monospace(value)
    });
}

/// Opens a case's form.
pub fn inspect(cx: &Cx, case: &str) -> Option<Request> {
    let known = cx.session.compiled().cases.case(case)?;
    Some(Request::Inspect(Subject::Case(known.place.file.clone())))
}

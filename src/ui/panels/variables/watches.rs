//! The parts of the variables panel that the author fills: watches and forced predicates.

use std::collections::BTreeMap;

use egui::{RichText, Ui};
use egui_phosphor::regular::X;
use sandtable_compiler::{CallableKind, Scope};
use sandtable_debugger::{Forcing, FrameRef, Moment, RunState, shown};
use sandtable_model::expression::Role;
use sandtable_project::ChartRef;
use sandtable_runtime::AgentId;

use super::Variables;
use crate::ui::shared::background_query::BackgroundQuery;
use crate::ui::shared::context::{Cx, Dialog, FieldId, Request};
use crate::ui::shared::field::Field;
use crate::ui::shared::run::Control;
use crate::ui::widgets::{self, Item};

/// The watches' values. They are worked out on another thread, as an expression may ask for a plan.
pub type Watches = BackgroundQuery<Question, Values>;
/// Each watch's value, or why it has none, by its text.
type Values = BTreeMap<String, Result<String, String>>;

#[derive(PartialEq)]
pub struct Question {
    run: (u64, u64, Moment),
    agent: AgentId,
    frame: FrameRef,
    texts: Vec<String>,
}

impl Question {
    fn values(&self, state: &RunState) -> Values {
        let value = |text| {
            state
                .watch(self.agent, self.frame, text)
                .map(|it| shown(state.rehearsal.runtime.look(), &it))
        };
        self.texts.iter().map(|text| (text.clone(), value(text))).collect()
    }
}

fn values(cx: &mut Cx, ui: &Ui) -> Option<Values> {
    let debugger = cx.run.debugger().filter(|_| !cx.run.debug_setup.watches.is_empty())?;
    let question = Question {
        run: (cx.run.number, debugger.course(), debugger.moment()),
        agent: cx.run.agent()?.id(),
        frame: cx.run.frame_in(cx.view.chart.as_ref()),
        texts: cx.run.debug_setup.watches.clone(),
    };
    let watches = cx.states.get_mut::<Watches>();
    watches.ask(ui.ctx(), question, cx.run.worker.patience, || {
        let state = debugger.state().clone();
        move |question: &Question| question.values(&state)
    });
    watches.latest().cloned()
}

pub fn scope_of<'a>(cx: &Cx<'a>, chart: Option<&ChartRef>) -> Scope<'a> {
    let chart = chart.and_then(|it| cx.chart(it));
    chart.map_or_else(|| Scope::global(cx.symbols()), |it| cx.scope(&it))
}

/// The list of watches, which ends with an empty field for the next.
pub fn watches(cx: &mut Cx, ui: &mut Ui) {
    widgets::heading(ui, "Watches");
    let (marks, values) = (&cx.run.debug_setup, values(cx, ui).unwrap_or_default());
    let mut scope = scope_of(cx, cx.view.chart.as_ref());
    for (index, text) in marks.watches.iter().map(String::as_str).chain([""]).enumerate() {
        let with = |text: &str| {
            let mut marks = marks.clone();
            let old = index..(index + 1).min(marks.watches.len());
            marks.watches.splice(old, Some(text.to_owned()).filter(|it| !it.is_empty()));
            Request::Run(Control::DebugSetup(marks))
        };
        let label =
            if text.is_empty() { "New watch".to_owned() } else { format!("Watch {}", index + 1) };
        widgets::line(ui, "An expression whose value stays in view as the run goes on", |ui| {
            let width = ui.available_width() * if text.is_empty() { 1.0 } else { 0.5 };
            Field::with_id(ui.id().with(("watch", index)), &label, text)
                .hint(if cx.symbols().stand_ins().uses_only_own_catalog {
                    "Add a variable or a predicate"
                } else {
                    "Add one, such as Health()"
                })
                .width(width - 12.0)
                .expression(&mut scope, Role::Watch)
                .show(cx, ui, with);
            if text.is_empty() {
                return;
            }
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Min), |ui| {
                if widgets::icon_button(ui, X, &format!("Remove watch {}", index + 1)).clicked() {
                    cx.ask(with(""));
                }
                let text = match values.get(text) {
                    Some(Ok(value)) => RichText::new(value).monospace(),
                    Some(Err(reason)) => RichText::new(widgets::sentence(reason)).weak(),
                    None => RichText::new("…").weak(),
                };
                ui.horizontal(|ui| ui.add(egui::Label::new(text).truncate()));
            });
        });
    }
}

pub fn forcings(cx: &mut Cx, ui: &mut Ui, state: &RunState, agent: AgentId) {
    let is_empty = cx.states.get_mut::<Variables>().to_force.is_none()
        && state.forcings.iter().all(|it| it.agent != agent);
    let about = "Answers that you fix, to try what if.";
    if widgets::heading_with_add(ui, ["Forced predicates", "Force a predicate", about], is_empty)
        .clicked()
    {
        let predicates = cx
            .symbols()
            .callables()
            .filter(|it| matches!(it.kind, CallableKind::Predicate(_)) && !it.is_built_in());
        let choices =
            predicates.map(|it| (Item::new(&it.name, &it.help), Request::Force(it.name.clone())));
        cx.ask(Request::Dialog(Dialog::choice("Force which predicate?", choices.collect())));
    }
    let mut own: Vec<Forcing> =
        state.forcings.iter().filter(|it| it.agent == agent).cloned().collect();
    cx.states
        .get_mut::<Variables>()
        .to_force
        .take_if(|name| own.iter().any(|it| it.predicate == *name));
    let pending = cx.states.get_mut::<Variables>().to_force.clone();
    own.extend(pending.map(|predicate| Forcing { agent, predicate, answer: String::new() }));
    for forcing in own {
        let (name, symbols) = (&forcing.predicate, cx.symbols());
        let with = |answer: &str| {
            Request::Run(Control::Force(Forcing { answer: answer.to_owned(), ..forcing.clone() }))
        };
        ui.push_id(name, |ui| {
            widgets::line(ui, "What it answers for this agent, whatever is true", |ui| {
                widgets::aside(ui, &format!("{name} answers"));
                Field::new(ui, &format!("Answer of {name}"), &forcing.answer)
                    .known_as(FieldId::ForcedAnswer(name.clone()))
                    .hint("such as true")
                    .width(ui.available_width() - 44.0)
                    .expression(&mut scope_of(cx, None), Role::Watch)
                    .show_checked(cx, ui, |answer| {
                        if let Some(CallableKind::Predicate(ty)) =
                            symbols.callable(name).map(|it| it.kind)
                        {
                            widgets::number::require_fit(Scope::global(symbols), answer, ty)?;
                        }
                        Ok(with(answer))
                    });
                if widgets::icon_button(ui, X, &format!("Stop forcing {name}")).clicked() {
                    match forcing.answer.is_empty() {
                        true => cx.states.get_mut::<Variables>().to_force = None,
                        false => cx.ask(with("")),
                    }
                }
            })
        });
    }
}

//! The why panel: the verdict on what is selected in the chart, or on every way out of the stack's nodes.

use egui::{ScrollArea, Ui};
use egui_phosphor::regular as icons;
use sandtable_debugger::why::{Answer, FrameReport, Inquiry, Sentence, Verdict};
use sandtable_debugger::{Debugger, Part};
use sandtable_project::Selection;
use sandtable_runtime::AgentId;

use crate::ui::shared::background_query::BackgroundQuery;
use crate::ui::shared::commands;
use crate::ui::shared::context::{Cx, Request};
use crate::ui::shared::debugging::{no_agent, part_text, selected_part, sentence};
use crate::ui::shared::pane::Pane;
use crate::ui::widgets::{self, Help};

/// How far back it looks for the nearest miss.
const SPANS_S: [u32; 3] = [1, 5, 30];

pub struct Why {
    span_s: u32,
    query: BackgroundQuery<Question, Findings>,
}

/// The answers to one question. They are kept, as finding them plays the span again.
struct Findings {
    inquiry: Inquiry,
    remarks: Vec<Sentence>,
    overview: Vec<FrameReport>,
    answer: Option<(Part, Answer)>,
}

#[derive(Clone, Copy, PartialEq)]
struct Question {
    run: (u64, u64),
    agent: AgentId,
    tick: u64,
    span_s: u32,
}

impl Default for Why {
    fn default() -> Self {
        Self { span_s: SPANS_S[1], query: BackgroundQuery::default() }
    }
}

pub fn show(cx: &mut Cx, ui: &mut Ui) {
    let (Some(debugger), Some(agent)) = (cx.run.debugger(), cx.run.agent()) else {
        return widgets::padded_hint(
            ui,
            &no_agent(cx, "Why an agent went one way and not another is told here."),
        );
    };
    let tick = debugger.moment().tick;
    if cx.run.is_moving() || cx.run.is_working() || tick == 0 {
        let hint = "Run and pause, or click in the timeline, and this tells why the selected agent did or did not go each way. Select a node, a condition or a connector to ask about that one.";
        return widgets::padded_hint(ui, hint);
    }
    let mut why = std::mem::take(cx.states.get_mut::<Why>());
    widgets::bar(ui, "why", |ui| {
        why.controls(ui, debugger, &agent.name());
        commands::KEEP_AS_TEST.button(cx, ui, egui::Button::new("Keep as a test"));
    });
    let question = Question {
        run: (cx.run.number, debugger.course()),
        agent: agent.id(),
        tick,
        span_s: why.span_s,
    };
    // A drag along the timeline would ask anew in every frame.
    let is_asking = ui.ctx().dragged_id().is_none();
    if is_asking {
        why.query.ask(ui.ctx(), question, cx.run.worker.patience, || {
            let copy = debugger.clone();
            move |question: &_| Findings::new(&copy, question)
        });
    }
    if let Some(findings) = why.query.answer_to(&question) {
        let part = selected_part(cx);
        ScrollArea::vertical().id_salt(&part).auto_shrink(false).show(ui, |ui| {
            widgets::padded(ui, |ui| match part {
                Some(part) => findings.about(cx, ui, part),
                None => findings.overview(cx, ui),
            })
        });
    } else if is_asking {
        widgets::padded_hint(ui, "Playing it again to find out…");
    }
    *cx.states.get_mut::<Why>() = why;
}

impl Why {
    fn controls(&mut self, ui: &mut Ui, debugger: &Debugger, name: &str) {
        ui.strong(name);
        ui.weak(format!("at {:.2} s", debugger.rehearsal().seconds()))
            .help(format!("In tick {}", debugger.moment().tick));
        let named = |span_s| format!("{span_s} s back");
        let label = "How far back to look for the nearest miss";
        let texts = [label, label];
        if let Some(index) =
            widgets::choose_with_help(ui, texts, 92.0, &named(self.span_s), &SPANS_S.map(named))
        {
            self.span_s = SPANS_S[index];
        }
    }
}

impl Findings {
    fn new(debugger: &Debugger, question: &Question) -> Self {
        let inquiry = debugger.inquire(question.agent, question.span_s.into());
        let remarks =
            debugger.account(question.agent).into_iter().chain(inquiry.remarks()).collect();
        Self { remarks, overview: inquiry.overview(), inquiry, answer: None }
    }

    fn about(&mut self, cx: &mut Cx, ui: &mut Ui, part: Part) {
        self.answer.take_if(|it| it.0 != part);
        let (part, answer) =
            self.answer.get_or_insert_with(|| (part.clone(), self.inquiry.about(&part)));
        if ui.link("‹ The whole stack").help("Ask about every way out again").clicked() {
            (cx.view.selection, cx.view.follows_agent) = (Selection::default(), true);
        }
        ui.horizontal_wrapped(|ui| {
            verdict_icon(cx, ui, answer.verdict);
            ui.label(part_text(cx, "", part).strong());
        });
        sentence(cx, ui, &answer.sentence, cx.theme.text);
        for detail in &answer.details {
            ui.add_space(2.0);
            sentence(cx, ui, detail, cx.theme.weak_text);
        }
    }

    fn overview(&self, cx: &mut Cx, ui: &mut Ui) {
        for remark in &self.remarks {
            sentence(cx, ui, remark, cx.theme.text);
        }
        if cx.run.mind().is_some()
            && ui.link("Why this case, and not that one?").help("Show the Cases panel").clicked()
        {
            cx.ask(Request::Front(Pane::CASES));
        }
        for (index, report) in self.overview.iter().enumerate() {
            match report.frame {
                frame if frame.lane > 0 && frame.depth == 0 => widgets::heading(ui, "In parallel"),
                _ if index > 0 => drop(ui.separator()),
                _ => {}
            }
            sentence(cx, ui, &report.title, cx.theme.text);
            report.variant.iter().for_each(|it| sentence(cx, ui, it, cx.theme.weak_text));
            for (part, _, answer) in &report.ways {
                ui.horizontal(|ui| {
                    verdict_icon(cx, ui, answer.verdict);
                    let way = egui::Button::new(part_text(cx, "to ", part));
                    if ui
                        .add(way.truncate())
                        .help("Show it in the chart, with the whole answer")
                        .clicked()
                    {
                        cx.ask(Request::Point(part.clone()));
                    }
                });
                widgets::indented(ui, 22, |ui| {
                    sentence(cx, ui, &answer.sentence, cx.theme.weak_text)
                });
            }
        }
    }
}

fn verdict_icon(cx: &Cx, ui: &mut Ui, verdict: Verdict) {
    let (glyph, colour) = match verdict {
        Verdict::Taken | Verdict::Current => (icons::CHECK_CIRCLE, cx.theme.good),
        Verdict::InError | Verdict::Raised | Verdict::ActionFailed => cx.theme.severity(true),
        Verdict::Waiting | Verdict::NotRunYet => (icons::HOURGLASS, cx.theme.weak_text),
        Verdict::ConditionFalse | Verdict::Outweighed | Verdict::OtherOutcome => {
            (icons::X_CIRCLE, cx.theme.weak_text)
        }
        _ => (icons::PROHIBIT, cx.theme.warning),
    };
    ui.label(widgets::icon(glyph).color(colour));
}

//! The review panel: the run's score, and a replay of each moment that decided it. It also shows a class's table.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use egui::{Color32, PointerButton, RichText, Ui, vec2};
use egui_phosphor::regular::{MINUS_CIRCLE, PLUS_CIRCLE};

use crate::after_action::class::Class;
use crate::after_action::{AfterAction, KeyMoment, Views, amount, signed};
use crate::ui::shared::after_action::ClassFiles;
use crate::ui::shared::background_query::BackgroundQuery;
use crate::ui::shared::commands;
use crate::ui::shared::context::{Cx, Request};
use crate::ui::shared::file_request::{Destination, FileRequest};
use crate::ui::shared::run::Control;
use crate::ui::widgets::viewport::Camera;
use crate::ui::widgets::{self, Help, Row};

const PATIENCE: Duration = Duration::from_millis(150);
/// How long before and after a moment its replay runs.
const REPLAY_S: [f64; 2] = [3.0, 2.0];
/// A panel that is at least this wide has the replay beside the list, and not above it.
const WIDE: f32 = 900.0;

#[derive(Default)]
struct ReviewView {
    /// The question is the run's number, its course and its last tick.
    query: BackgroundQuery<[u64; 3], Result<Arc<AfterAction>, String>>,
    class: BackgroundQuery<Vec<PathBuf>, Class>,
    /// The tick and the rule of the moment that is open.
    open: Option<(u64, usize)>,
    /// The number of the run in which it was opened.
    run: u64,
    /// The tick at which the replay stops.
    replay_end: Option<u64>,
    cameras: [Camera; 2],
}

pub fn show(cx: &mut Cx, ui: &mut Ui) {
    let mut view = std::mem::take(cx.states.get_mut::<ReviewView>());
    let files = cx.states.get_mut::<ClassFiles>().0.clone();
    if cx.lesson().is_none() {
        widgets::bar(ui, "review", |ui| {
            if !files.is_empty()
                && widgets::button(ui, "Back to this run", "Closes the table").clicked()
            {
                cx.states.get_mut::<ClassFiles>().0.clear();
            }
            for command in
                [&commands::SAVE_REVIEW, &commands::SAVE_LESSON, &commands::COMPARE_RECORDINGS]
            {
                command.button(cx, ui, egui::Button::new(command.name));
            }
        });
    }
    if files.is_empty() {
        view.of_run(cx, ui)
    } else {
        view.of_class(cx, ui, files)
    }
    *cx.states.get_mut() = view;
}

fn colour(cx: &Cx, points: f64) -> Color32 {
    match signed(points).chars().next() {
        Some('+') => cx.theme.good,
        Some('0') => cx.theme.weak_text,
        _ => cx.theme.error,
    }
}

impl ReviewView {
    fn of_run(&mut self, cx: &mut Cx, ui: &mut Ui) {
        if std::mem::replace(&mut self.run, cx.run.number) != cx.run.number {
            (self.open, self.replay_end) = (None, None);
        }
        let Some(scoring) = cx.scoring() else {
            return widgets::padded_hint(
                ui,
                "This scenario has no scoring rules. Click it in the library, and add some under Scoring.",
            );
        };
        let Some(debugger) = cx
            .run
            .debugger()
            .filter(|_| cx.run.has_begun() || self.open.is_some())
            .filter(|it| it.log().last_tick() > 0)
        else {
            return widgets::padded_hint(
                ui,
                &format!(
                    "Play {}, or run the scenario. The score is shown when the run stops.",
                    scoring.who
                ),
            );
        };
        let question = [cx.run.number, debugger.course(), debugger.log().last_tick()];
        if !cx.run.is_moving() {
            self.query.ask(ui.ctx(), question, PATIENCE, || {
                let copy = debugger.clone();
                move |_: &_| AfterAction::of(copy).map(Arc::new)
            });
        }
        if self
            .replay_end
            .take_if(|end| debugger.moment().tick >= *end && !cx.run.is_working())
            .is_some()
        {
            cx.ask(Request::Run(Control::Pause));
        }
        let review = match self.query.answer_to(&question) {
            Some(Ok(review)) => review.clone(),
            Some(Err(reason)) => {
                return widgets::padded_hint(ui, &format!("The run cannot be scored, as {reason}"));
            }
            None => {
                return widgets::padded_hint(
                    ui,
                    if cx.run.is_moving() {
                        "The score is shown when the run stops."
                    } else {
                        "Scoring…"
                    },
                );
            }
        };
        if let Some(moment) =
            review.moments.iter().find(|it| self.open == Some((it.scored.tick, it.scored.rule)))
        {
            let size = ui.available_size();
            let panel = match size.x >= WIDE {
                true => egui::Panel::right("moment").exact_size(size.x * 0.64),
                false => egui::Panel::top("moment above").exact_size(size.y * 0.62),
            };
            panel.resizable(false).show(ui, |ui| self.moment(cx, ui, &review, moment));
        }
        egui::ScrollArea::vertical()
            .auto_shrink(false)
            .show(ui, |ui| widgets::padded(ui, |ui| self.lists(cx, ui, &review)));
    }

    fn lists(&mut self, cx: &mut Cx, ui: &mut Ui, review: &AfterAction) {
        ui.add(
            egui::Label::new(RichText::new(widgets::sentence(&review.summary())).heading()).wrap(),
        );
        widgets::heading(ui, "The moments that decided it");
        if review.moments.is_empty() {
            widgets::hint(ui, "No rule has counted.");
        }
        for moment @ KeyMoment { scored, opponent, .. } in &review.moments {
            let icon = Some((
                if scored.points < 0.0 { MINUS_CIRCLE } else { PLUS_CIRCLE },
                colour(cx, scored.points),
            ));
            let (title, key) = (review.title_of(moment), (scored.tick, scored.rule));
            let row = Row {
                icon,
                is_selected: self.open == Some(key),
                help: "Goes back to this moment",
                ..Row::new(&title)
            };
            if row.show(ui, key).clicked() {
                (self.open, self.replay_end) = (Some(key), None);
                self.cameras.iter_mut().for_each(Camera::fit);
                let agent = opponent.as_ref().map_or(review.card.agent, |(agent, _)| *agent);
                cx.requests.extend(
                    [Control::Pause, Control::Seek(scored.tick), Control::Select(agent)]
                        .map(Request::Run),
                );
            }
        }
        widgets::heading(ui, &format!("The score, from {}", review.card.scoring.start));
        for (objective, total, rules) in review.by_objective() {
            line(
                ui,
                RichText::new(objective).strong(),
                RichText::new(signed(total)).strong().color(colour(cx, total)),
            );
            for index in rules {
                let (rule, (count, points)) =
                    (&review.card.scoring.rules[index], review.card.of_rule(index));
                let text = RichText::new(format!("{}: {}", rule.name, amount(rule, count)));
                widgets::indented(ui, 14, |ui| {
                    line(ui, text, RichText::new(signed(points)).color(colour(cx, points)))
                });
            }
        }
    }

    fn moment(&mut self, cx: &mut Cx, ui: &mut Ui, review: &AfterAction, moment: &KeyMoment) {
        let Some(debugger) = cx.run.debugger() else { return };
        let rehearsal = debugger.rehearsal();
        ui.horizontal_wrapped(|ui| {
            ui.strong(review.title_of(moment));
            if widgets::button(ui, "Replay", "Plays the seconds round this moment").clicked() {
                let [before, after] =
                    REPLAY_S.map(|seconds| (seconds / rehearsal.seconds_at(1)) as u64);
                // It stops short of the end, beyond which the run would go on anew.
                self.replay_end = Some(
                    (moment.scored.tick + after).min(debugger.log().last_tick().saturating_sub(5)),
                );
                cx.requests.extend(
                    [Control::Seek(moment.scored.tick.saturating_sub(before)), Control::Play]
                        .map(Request::Run),
                );
            }
            ui.weak(format!("{:.1} s", rehearsal.seconds()));
        });
        for remark in [&review.rule_of(moment).advice]
            .into_iter()
            .chain(moment.opponent.iter().map(|(_, account)| account))
        {
            if !remark.is_empty() {
                ui.add(egui::Label::new(remark).wrap());
            }
        }
        let opponent = moment.opponent.as_ref().map(|(agent, _)| *agent);
        let views = Views::new(rehearsal, review.card.agent, opponent);
        let Some((views, frame)) = views.zip(moment.views.as_ref().map(|it| it.frame)) else {
            return;
        };
        ui.columns(2, |columns| {
            for (((ui, camera), title), marks) in
                columns.iter_mut().zip(&mut self.cameras).zip(Views::TITLES).zip(&views.marks)
            {
                ui.weak(title);
                camera.floor = views.floor;
                let viewport = camera.viewport(ui, title, frame, &[PointerButton::Primary]);
                viewport.paint(marks);
                viewport.key([]);
            }
        });
    }

    fn of_class(&mut self, cx: &mut Cx, ui: &mut Ui, files: Vec<PathBuf>) {
        self.class
            .ask(ui.ctx(), files.clone(), PATIENCE, || |files: &Vec<PathBuf>| Class::of(files));
        let Some(class) = self.class.answer_to(&files) else {
            return widgets::padded_hint(ui, "Scoring the recordings…");
        };
        egui::ScrollArea::both().auto_shrink(false).show(ui, |ui| {
            widgets::padded(ui, |ui| {
                class.difference().iter().for_each(|it| _ = ui.add(egui::Label::new(it).wrap()));
                let table = class.table();
                egui::Grid::new("class")
                    .striped(true)
                    .spacing(vec2(14.0, 6.0))
                    .max_col_width(90.0)
                    .show(ui, |ui| {
                        table[0].iter().for_each(|head| {
                            _ = ui.add(egui::Label::new(RichText::new(head).strong()).wrap())
                        });
                        ui.end_row();
                        for (run, row) in class.runs.iter().zip(&table[1..]) {
                            if ui
                                .link(&row[0])
                                .help("Opens this recording, with its project")
                                .clicked()
                            {
                                cx.ask(Request::File(FileRequest::Leave(Destination::Recording(
                                    run.path.clone(),
                                ))));
                            }
                            row[1..]
                                .iter()
                                .for_each(|cell| _ = ui.add(egui::Label::new(cell).extend()));
                            ui.end_row();
                        }
                    });
                class.refusals.iter().for_each(|it| _ = ui.colored_label(cx.theme.error, it));
            })
        });
    }
}

fn line(ui: &mut Ui, left: RichText, right: RichText) {
    egui::Sides::new().shrink_left().truncate().show(ui, |ui| ui.label(left), |ui| ui.label(right));
}

//! The strip that takes the editor's place in a lesson, and the review that follows a played run.

use egui::{Button, Frame, Margin, Ui};
use sandtable_model::paths;

use crate::ui::shared::after_action::Lesson;
use crate::ui::shared::commands;
use crate::ui::shared::context::{Cx, Request};
use crate::ui::shared::pane::Pane;
use crate::ui::shared::run::Control;
use crate::ui::widgets::{self, Help};

/// The number of the last run whose review has been brought to the front.
#[derive(Default)]
struct Reviewed(u64);

/// Whether Try again has been pressed. That would lose the run, so it asks first.
#[derive(Default)]
struct IsLeaving(bool);

/// Shows the review once, when a scored run that someone has played is over.
pub fn review_when_over(cx: &mut Cx) {
    let is_over = cx.run.debugger().is_some_and(|it| it.is_over() && it.inputs().next().is_some());
    if is_over
        && std::mem::replace(&mut cx.states.get_mut::<Reviewed>().0, cx.run.number) != cx.run.number
        && cx.scoring().is_some()
    {
        cx.ask(Request::Front(Pane::REVIEW));
    }
}

/// Shows the strip, and gives the panel that is to fill the rest of the window.
pub fn show(cx: &mut Cx, ui: &mut Ui, mut stage: Lesson) -> Pane {
    if stage == Lesson::Playing && cx.run.debugger().is_some_and(|it| it.is_over()) {
        stage = Lesson::Review;
    }
    let frame = Frame::NONE.fill(cx.theme.selected).inner_margin(Margin::symmetric(14, 8));
    let (name, scoring) = (cx.run.choice.scenario.as_deref().map_or("", paths::stem), cx.scoring());
    let (name, seconds) =
        (widgets::sentence(name), cx.run.rehearsal().map_or(0.0, |it| it.seconds()));
    let words = |ui: &mut Ui| {
        ui.vertical(|ui| {
            ui.heading(if stage == Lesson::Playing {
                format!("{name}, {seconds:.0} s")
            } else {
                name
            });
            ui.label(scoring.map_or("", |it| &it.briefing));
        });
    };
    let sides = egui::Sides::new().shrink_left().wrap().spacing(24.0);
    let strip = egui::Panel::top("lesson").resizable(false).frame(frame);
    let next = strip.show(ui, |ui| sides.show(ui, words, |ui| buttons(cx, ui, stage)).1).inner;
    *cx.states.get_mut() = Some(next);
    if next == Lesson::Review { Pane::REVIEW } else { Pane::SANDBOX }
}

/// Shows the buttons from right to left, and gives the stage as it goes on.
fn buttons(cx: &mut Cx, ui: &mut Ui, stage: Lesson) -> Lesson {
    let rehearsal = cx.run.rehearsal();
    let trainee = rehearsal
        .zip(cx.scoring())
        .and_then(|(run, scoring)| run.called(&scoring.who).next().map(|it| it.id()));
    let play = rehearsal.zip(trainee).and_then(|(run, agent)| run.world.input_to_play(Some(agent)));
    if let Some(agent) =
        trainee.filter(|it| stage != Lesson::Review && cx.run.selected != Some(*it))
    {
        cx.ask(Request::Run(Control::Select(agent)));
    }
    match stage {
        Lesson::Briefing => {
            let start = ui
                .add_enabled(play.is_some(), Button::new("Start").selected(true))
                .help("You play the marked agent, and see only what it does");
            if let Some(input) = play.filter(|_| start.clicked()) {
                start.surrender_focus();
                cx.ask(Request::Run(Control::TakeOver(input)));
                return Lesson::Playing;
            }
        }
        Lesson::Playing => {
            if widgets::button(ui, "Finish", "Ends the run, and shows your score").clicked() {
                cx.ask(Request::Run(Control::Pause));
                return Lesson::Review;
            }
            let (text, control) = if cx.run.is_playing() {
                ("Pause", Control::Pause)
            } else {
                ("Go on", Control::Play)
            };
            if widgets::button(ui, text, "Esc does the same").clicked()
                || ui.input(|input| input.key_pressed(egui::Key::Escape))
            {
                cx.ask(Request::Run(control));
            }
        }
        Lesson::Review => {
            // These take the place of Finish, so that a second click on it loses nothing.
            for command in [&commands::SAVE_RECORDING, &commands::SAVE_REVIEW] {
                command.button(cx, ui, Button::new(command.name));
            }
            let IsLeaving(is_leaving) = cx.states.get_mut();
            if !*is_leaving {
                *is_leaving = widgets::button(ui, "Try again", "Starts anew").clicked();
                return stage;
            }
            *is_leaving = !widgets::button(ui, "Stay", "Goes on with this review").clicked();
            if widgets::button(ui, "Discard this run", "A recording that you have saved is kept")
                .clicked()
            {
                *is_leaving = false;
                cx.ask(Request::Run(Control::Reset));
                return Lesson::Briefing;
            }
        }
    }
    stage
}

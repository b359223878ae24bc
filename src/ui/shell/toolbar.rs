//! The bar along the top: menus, the run's controls, and the way into the palette.

use std::path::PathBuf;

use egui::{Align, Button, ComboBox, Frame, Layout, Margin, RichText, Ui, vec2};
use sandtable_model::Scenario;
use sandtable_model::paths::Shown;

use super::tour::{self, Highlight};
use crate::ui::panels::PANELS;
use crate::ui::shared::commands;
use crate::ui::shared::context::{Cx, Request};
use crate::ui::shared::file_request::{self, Destination, FileRequest};
use crate::ui::shared::pane::Pane;
use crate::ui::shared::run::{Control, SPEEDS};
use crate::ui::shared::workspace::Workspace;
use crate::ui::widgets::{self, Help};

/// The recent projects, and the panels that the workspace has.
type Lists<'a> = (&'a [PathBuf], &'a [Pane]);

pub fn show(cx: &mut Cx, ui: &mut Ui, lists: Lists, takes_focus: bool) {
    let frame = Frame::NONE.fill(cx.theme.panel).inner_margin(Margin::symmetric(8, 8));
    egui::Panel::top("toolbar").frame(frame).show(ui, |ui| {
        ui.horizontal(|ui| {
            ui.allocate_ui(vec2(432.0, ui.available_height()), |ui| {
                egui::MenuBar::new().ui(ui, |ui| menus(cx, ui, lists, takes_focus))
            });
            workspaces(cx, ui);
            run_controls(cx, ui);
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if ui.available_width() > 340.0 {
                    let palette = &commands::PALETTE;
                    let button = Button::new(RichText::new(palette.name).weak())
                        .shortcut_text(palette.key_text(ui.ctx()));
                    palette.button(cx, ui, button.fill(cx.theme.canvas));
                } else if ui.available_width() > 24.0 {
                    commands::PALETTE.icon_button(cx, ui, egui_phosphor::regular::MAGNIFYING_GLASS);
                }
                let mark = if cx.session.is_dirty() { " • unsaved" } else { "" };
                ui.add(
                    egui::Label::new(
                        RichText::new(format!("{}{mark}", file_request::project_name(cx.session)))
                            .weak(),
                    )
                    .truncate(),
                );
            });
        });
    });
}

fn workspaces(cx: &mut Cx, ui: &mut Ui) {
    let tooltips = commands::WORKSPACES.iter().map(|command| command.tooltip(ui.ctx()));
    let segments: Vec<_> = Workspace::ALL.map(Workspace::name).into_iter().zip(tooltips).collect();
    let chosen =
        widgets::segments(ui, &segments, cx.layout.workspace.min(Workspace::Game) as usize);
    cx.requests.extend(chosen.map(|index| Request::Workspace(Workspace::ALL[index])));
    ui.add_space(4.0);
}

fn panels(cx: &mut Cx, ui: &mut Ui, docked: &[Pane]) {
    let mut panels: Vec<_> = PANELS.iter().collect();
    panels.sort_by_key(|panel| panel.pane.0);
    ui.set_width(250.0);
    ui.columns(2, |columns| {
        for (nth, panel) in panels.iter().enumerate() {
            let mut is_docked = docked.contains(&panel.pane);
            let tick = columns[2 * nth / panels.len()].checkbox(&mut is_docked, panel.pane.0);
            cx.requests.extend(
                tick.help(panel.help).changed().then_some(Request::Dock(panel.pane, is_docked)),
            );
        }
    });
}

fn menus(cx: &mut Cx, ui: &mut Ui, (recent, docked): Lists, mut takes_focus: bool) {
    ui.spacing_mut().button_padding.x = 7.0;
    ui.spacing_mut().item_spacing.x = 2.0;
    for (title, groups) in commands::menus() {
        // At a large interface size a menu is taller than the window.
        let scroll =
            egui::ScrollArea::vertical().max_height(ui.ctx().content_rect().height() - 60.0);
        let scroll = scroll.min_scrolled_height(ui.ctx().content_rect().height() - 60.0);
        let menu = ui.menu_button(title, |ui| {
            scroll.show(ui, |ui| {
                ui.spacing_mut().item_spacing.y = 2.0;
                for (index, group) in groups.iter().enumerate() {
                    if index > 0 {
                        ui.separator();
                    }
                    group.iter().for_each(|command| command.menu_item(cx, ui));
                    if (title, index) == ("View", 0) {
                        ui.menu_button("Panels", |ui| panels(cx, ui, docked))
                            .response
                            .help("Choose the panels of this workspace");
                    } else if (title, index) == ("File", 1) {
                        ui.add_enabled_ui(!recent.is_empty(), |ui| {
                            ui.menu_button("Recent", |ui| recent_projects(cx, ui, recent))
                        });
                    }
                }
            })
        });
        tour::highlight(cx, ui, Highlight::Menu(title), menu.response.rect);
        if std::mem::take(&mut takes_focus) {
            menu.response.request_focus();
        }
    }
}

fn recent_projects(cx: &mut Cx, ui: &mut Ui, recent: &[PathBuf]) {
    for folder in recent {
        if widgets::button(ui, &folder.shown(), "Opens this project").clicked() {
            cx.ask(Request::File(FileRequest::Leave(Destination::Project(folder.clone()))));
        }
    }
}

fn step_buttons(cx: &mut Cx, ui: &mut Ui) {
    use egui_phosphor::regular as icons;
    let gap = std::mem::replace(&mut ui.spacing_mut().item_spacing.x, 1.0);
    commands::RESET.icon_button(cx, ui, icons::ARROW_COUNTER_CLOCKWISE);
    commands::STEP_BACK.icon_button(cx, ui, icons::SKIP_BACK);
    commands::TICK.icon_button(cx, ui, icons::SKIP_FORWARD);
    // In a narrow window the Debug menu has to do.
    if ui.available_width() > 420.0 {
        commands::STEP_INTO.icon_button(cx, ui, icons::ARROW_LINE_DOWN);
        commands::STEP_OVER.icon_button(cx, ui, icons::ARROW_ARC_RIGHT);
        commands::STEP_OUT.icon_button(cx, ui, icons::ARROW_LINE_UP);
        commands::STEP_CONDITION.icon_button(cx, ui, icons::DIAMOND);
    }
    ui.add_space(gap);
    ui.spacing_mut().item_spacing.x = gap;
}

fn run_controls(cx: &mut Cx, ui: &mut Ui) {
    let run = cx.run;
    let mut scenarios: Vec<_> = cx.session.project().by_stem::<Scenario>().collect();
    scenarios.sort_by_key(|(_, path, _)| path.matches('/').count());
    let current =
        scenarios.iter().find(|(_, path, _)| Some(*path) == run.choice.scenario.as_deref());
    let title = match (current, run.choice.test) {
        _ if run.is_live() => "Your game".to_owned(),
        _ if run.is_a_games() => "A game's trace".to_owned(),
        (None, _) => "No scenario".to_owned(),
        (Some((name, ..)), _) if let Some(trial) = &run.choice.trial => {
            let experiment = cx
                .session
                .project()
                .get::<sandtable_model::experiment::Experiment>(&trial.experiment);
            format!(
                "{name}: {}",
                experiment.map(|it| it.label(trial.combination)).unwrap_or_default()
            )
        }
        (Some((name, ..)), None) => (*name).to_owned(),
        (Some((name, ..)), Some(index)) => format!("Test {} of {name}", index + 1),
    };
    let combo = ComboBox::from_id_salt("scenario")
        .selected_text(title)
        .width(96.0)
        .height(480.0)
        .show_ui(ui, |ui| {
            for (name, path, _) in &scenarios {
                let option =
                    ui.selectable_label(Some(*path) == run.choice.scenario.as_deref(), *name);
                if option.help("Sets this scenario up, ready to run").clicked() {
                    cx.ask(Request::Run(Control::Scenario((*path).to_owned())));
                }
            }
        });
    widgets::name(&combo.response, "Scenario to run");
    combo.response.on_hover_text("The scenario that Run plays");

    let play = Button::new(if run.is_playing() { "Pause" } else { "Run" })
        .fill(cx.theme.good.gamma_multiply(0.45));
    let play = ui.scope(|ui| commands::PLAY.button(cx, ui, play.min_size(vec2(56.0, 0.0))));
    tour::highlight(cx, ui, Highlight::RunButton, play.response.rect.expand(2.0));
    if cx.layout.workspace != Workspace::Rehearse && !cx.layout.shown.contains(&Pane::SANDBOX) {
        return;
    }
    step_buttons(cx, ui);
    let named =
        |speed: f64| if speed.is_finite() { format!("{speed}×") } else { "Max".to_owned() };
    let (texts, speeds) = (["Speed", "How fast the run plays"], SPEEDS.map(named));
    if let Some(index) = widgets::choose_with_help(ui, texts, 52.0, &named(run.speed), &speeds) {
        cx.ask(Request::Run(Control::Speed(SPEEDS[index])));
    }
    // A trace has its own.
    if !run.is_a_games() {
        let texts = ["Seed", "The same seed gives the same run"];
        if let Some(seed) = widgets::number::seed(ui, "seed", texts, run.choice.seed) {
            cx.ask(Request::Run(Control::Seed(seed)));
        }
    }
    if let Some(debugger) = run.debugger() {
        let rehearsal = debugger.rehearsal();
        let state = match () {
            () if run.is_loading() => "loading,",
            () if run.is_held_up() => "working, at",
            () if run.game().is_some_and(|game| game.is_held()) => "held, at",
            () if run.is_playing() => "running,",
            () if debugger.is_over() => "ended at",
            () if debugger.moment().is_inside_a_tick() => "in a tick at",
            () => "paused at",
        };
        let text = if run.has_begun() {
            format!("{state} {:.2} s", rehearsal.seconds())
        } else {
            "ready".to_owned()
        };
        ui.add(egui::Label::new(RichText::new(text).weak()).truncate());
    }
}

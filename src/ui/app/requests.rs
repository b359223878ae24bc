//! The one place where what panels ask for is carried out.

use egui::ViewportCommand;
use sandtable_model::{Map, Population, Scenario};
use sandtable_project::drafting::{Drawing, Part};
use sandtable_project::{Applied, ChartEdit, Edit, Selection};

use super::App;
use crate::ui::chart::CanvasRequest;
use crate::ui::context::Request;
use crate::ui::dock::{self, Pane};
use crate::ui::run::Control;
use crate::ui::view::{Navigation, Subject};
use crate::ui::widgets::{self, Notice};
use crate::ui::{dialogs, inspector};

impl App {
    pub(super) fn carry_out(&mut self, ctx: &egui::Context, request: Request) {
        match request {
            Request::Edit(edit) => {
                let brings_text = matches!(edit, Edit::BringIn { .. });
                let makes_copies =
                    matches!(edit, Edit::Chart(_, ChartEdit::Paste(..) | ChartEdit::Duplicate(_)));
                self.edit(edit);
                if brings_text {
                    self.cover_project(ctx);
                } else if makes_copies {
                    self.carry_out(ctx, Request::Canvas(CanvasRequest::RevealSelection));
                }
            }
            Request::EditAndType(edit) => {
                if self.edit(edit) {
                    self.carry_out(ctx, Request::Canvas(CanvasRequest::FillIn));
                }
            }
            Request::Undo => self.session.undo().into_iter().for_each(|applied| self.show(applied)),
            Request::Redo => self.session.redo().into_iter().for_each(|applied| self.show(applied)),
            Request::Copy(text) => ctx.copy_text(text),
            Request::Paste => ctx.send_viewport_cmd(ViewportCommand::RequestPaste),
            Request::Go(navigation) => {
                self.view.follows_agent &= matches!(navigation, Navigation::Beside(_));
                self.view.go(navigation);
                self.show_pane(Pane::Chart);
            }
            Request::Reveal(found) => {
                if let Some(chart) = found.chart {
                    self.carry_out(ctx, Request::Go(Navigation::Open(chart)));
                    self.view.select(found.selection);
                    self.carry_out(ctx, Request::Canvas(CanvasRequest::RevealSelection));
                } else if let Some(request) =
                    inspector::showing(self.session.project(), &found.place)
                {
                    self.carry_out(ctx, request);
                }
                self.show_pane(Pane::Inspector);
            }
            Request::Inspect(subject) => {
                // Or Delete would act on something that the inspector no longer shows.
                (self.view.subject, self.view.selection) = (subject, Selection::default());
                if self.view.enlarged != Some(Pane::Map) {
                    self.show_pane(Pane::Inspector);
                }
            }
            Request::FindUses(symbol) => {
                self.view.search.find_uses(symbol);
                self.show_pane(Pane::Search);
            }
            Request::Search => {
                self.view.search.wants_focus = true;
                self.show_pane(Pane::Search);
            }
            Request::Canvas(request) => {
                if let Some(chart) = self.view.chart.clone() {
                    self.view.canvases.entry(chart).or_default().requests.push(request);
                    self.show_pane(Pane::Chart);
                }
            }
            Request::Run(control) => {
                // Or the player's keys would also work the button that was clicked.
                if matches!(control, Control::TakeOver) {
                    widgets::drop_focus(ctx);
                }
                self.control(control);
            }
            Request::File(request) => self.file(ctx, request),
            Request::Dialog(dialog) => self.dialog = Some(dialog),
            Request::Palette => {
                self.dialog =
                    Some(self.with_context(ctx, &mut Vec::new(), |cx, _| dialogs::palette(cx, ctx)))
            }
            Request::Show(pane) => {
                self.show_pane(pane);
                (self.view.active_pane, self.view.pane_takes_focus) = (pane, true);
                widgets::drop_focus(ctx);
            }
            Request::Enlarge(pane) => {
                self.view.enlarged = pane;
                self.view.active_pane = pane.unwrap_or(self.view.active_pane);
            }
            Request::EditMap(path, parts) => self.edit_map(path, parts),
            Request::Menus => self.view.menus_take_focus = true,
            Request::Tell(text) => self.notice = Some(Notice::lasting(text)),
            Request::ResetLayout => self.remembered.layout = dock::first_layout(),
            Request::Theme(preference) => ctx.set_theme(preference),
            Request::Scale(step) => ctx.set_zoom_factor(
                step.map_or(1.0, |step| (ctx.zoom_factor() + step).clamp(0.5, 3.0)),
            ),
            Request::All(requests) => {
                requests.into_iter().for_each(|request| self.carry_out(ctx, request))
            }
        }
        ctx.request_repaint();
    }

    pub(in crate::ui) fn edit(&mut self, edit: Edit) -> bool {
        let scenario = match &edit {
            Edit::NewScenario { name, .. } | Edit::RenameScenario { to: name, .. } => {
                Some(name.clone())
            }
            _ => None,
        };
        let map = match &edit {
            Edit::NewMap { name } | Edit::RenameMap { to: name, .. } => Some(name.clone()),
            _ => None,
        };
        let population = match &edit {
            Edit::NewPopulation { name } | Edit::RenamePopulation { to: name, .. } => {
                Some(name.clone())
            }
            _ => None,
        };
        let scenarios_before: Vec<String> =
            self.session.project().all::<Scenario>().map(|it| it.0.to_owned()).collect();
        match self.session.apply(edit) {
            Ok(applied) => {
                if let Some((path, _)) =
                    map.and_then(|name| self.session.project().named::<Map>(&name))
                {
                    self.edit_map(path.to_owned(), Vec::new());
                }
                if let Some((path, _)) =
                    population.and_then(|name| self.session.project().named::<Population>(&name))
                {
                    (self.view.subject, self.view.selection) =
                        (Subject::Population(path.into()), Selection::default());
                    self.show_pane(Pane::Inspector);
                }
                let is_new = |path: &String| !scenarios_before.contains(path);
                let new =
                    self.session.project().all::<Scenario>().map(|it| it.0.to_owned()).find(is_new);
                if let Some(new) = new {
                    self.run.control(Control::Scenario(new), &self.session);
                }
                if let Some((path, _)) =
                    scenario.and_then(|name| self.session.project().named::<Scenario>(&name))
                {
                    (self.view.subject, self.view.selection) =
                        (Subject::Scenario(path.into()), Selection::default());
                    self.show_pane(Pane::Inspector);
                }
                self.notice = None;
                self.show(applied);
                true
            }
            Err(refusal) => {
                self.notice = Some(Notice::error(refusal.to_string()));
                self.view.field_to_focus = None;
                false
            }
        }
    }

    fn show(&mut self, applied: Applied) {
        self.view.follows_agent &= applied.chart.is_none();
        match (applied.chart, &mut self.view.chart) {
            // The open behavior has been renamed.
            (Some(chart), Some(open))
                if self.session.project().behavior(&open.behavior).is_none() =>
            {
                open.behavior = chart.behavior
            }
            (Some(chart), open) if open.as_ref() != Some(&chart) => {
                self.view.go(Navigation::Open(chart))
            }
            _ => {}
        }
        if let Some(selection) =
            applied.selection.filter(|selection| *selection != Selection::default())
        {
            self.view.select(selection);
        }
        self.view.tidy(&self.session);
        self.run.keep_up(&self.session);
    }

    pub(in crate::ui) fn edit_map(&mut self, path: String, parts: Vec<Part>) {
        let part = parts.first().copied();
        let (editor, project) = (&mut self.view.map_editor, self.session.project());
        editor.turn_to(&path);
        editor.selection = parts;
        let drawing = project
            .get::<Map>(&path)
            .map(|map| Drawing { map: map.clone(), scenario: Scenario::default() });
        if let Some(shape) = part.zip(drawing).and_then(|(part, drawing)| drawing.shape(part)) {
            editor.camera.floor = shape.floors[0];
        }
        (self.view.map, self.view.subject, self.view.selection) =
            (Some(path), Subject::Map, Selection::default());
        self.show_pane(Pane::Inspector);
        // The planner shows the same map, so whoever is there may stay.
        let is_planner =
            |tile| self.remembered.layout.tiles.get_pane(&tile) == Some(&Pane::Planner);
        if part.is_some() || !self.remembered.layout.active_tiles().into_iter().any(is_planner) {
            self.show_pane(Pane::Map);
        }
    }

    fn show_pane(&mut self, pane: Pane) {
        self.view.enlarged.take_if(|enlarged| *enlarged != pane);
        if matches!(pane, Pane::Chart | Pane::Map) {
            self.view.active_pane = pane;
        }
        self.remembered
            .layout
            .make_active(|_, tile| matches!(tile, egui_tiles::Tile::Pane(it) if *it == pane));
    }

    fn control(&mut self, control: Control) {
        let turns_to_agent = matches!(control, Control::Select(_) | Control::Scenario(_));
        let is_playing = |app: &Self| app.rehearsal().is_some_and(|it| it.world.player.is_some());
        let was_playing = is_playing(self);
        if matches!(control, Control::TakeOver) {
            self.show_pane(Pane::Sandbox);
            (self.view.active_pane, self.view.enlarged) = (Pane::Sandbox, Some(Pane::Sandbox));
        }
        if matches!(control, Control::Select(_)) && self.view.enlarged.is_none() {
            self.show_pane(Pane::Chart);
        }
        self.run.control(control, &self.session);
        if was_playing && !is_playing(self) {
            self.view.enlarged = None;
        }
        if turns_to_agent {
            self.view.follows_agent = true;
            self.view.selection = Selection::default();
        }
    }
}

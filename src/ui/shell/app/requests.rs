//! The one place where what panels ask for is carried out.

use egui::ViewportCommand;
use sandtable_debugger::Part;
use sandtable_model::{Document, Map, Project, Scenario};
use sandtable_project::drafting::Drawing;
use sandtable_project::{Applied, ChartEdit, Edit, Selection, drafting};

use super::{App, FocusTarget};
use crate::ui::panels::chart::Canvases;
use crate::ui::panels::map_editor::MapEditor;
use crate::ui::panels::search::Search;
use crate::ui::panels::variables::Variables;
use crate::ui::panels::{Panel, inspector};
use crate::ui::shared::context::{CanvasRequest, FieldId, Request};
use crate::ui::shared::debugging::chart_with;
use crate::ui::shared::keeping;
use crate::ui::shared::pane::Pane;
use crate::ui::shared::run::{Control, RunEvent};
use crate::ui::shared::view::{Navigation, Subject};
use crate::ui::shared::workspace::Workspace;
use crate::ui::shell::{layouts, palette};
use crate::ui::widgets::{self, Notice};

impl App {
    pub(in crate::ui::shell) fn carry_out(&mut self, ctx: &egui::Context, request: Request) {
        match request {
            Request::Edit(edit) => {
                let brings_text = matches!(edit, Edit::BringIn { .. });
                let makes_copies =
                    matches!(edit, Edit::Chart(_, ChartEdit::Paste(..) | ChartEdit::Duplicate(_)));
                self.edit(edit);
                if brings_text {
                    self.load_project_glyphs(ctx);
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
            Request::Go(
                Navigation::Open(chart) | Navigation::Enter(chart) | Navigation::Through(_, chart),
            ) if self.session.project().behavior(&chart.behavior).is_none() => {
                self.point(ctx, &Part { behavior: chart.behavior, variant: 0, id: "".into() })
            }
            Request::Go(mut navigation) => {
                if let Navigation::Through(callers, _) = &mut navigation {
                    callers.retain(|it| self.session.variant(it).is_some());
                }
                self.view.follows_agent &= matches!(navigation, Navigation::Beside(_));
                self.view.go(navigation);
                self.show_pane(Pane::CHART);
            }
            Request::Reveal(found) => {
                if let Some(chart) = found.chart {
                    self.carry_out(ctx, Request::Go(Navigation::Open(chart)));
                    self.view.select(found.selection);
                    self.view.forget_deleted(&self.session);
                    self.carry_out(ctx, Request::Canvas(CanvasRequest::RevealSelection));
                } else if let Some(request) =
                    inspector::showing(self.session.project(), &found.place)
                {
                    self.carry_out(ctx, request);
                }
                self.show_pane(Pane::INSPECTOR);
            }
            Request::Point(part) => self.point(ctx, &part),
            Request::Inspect(subject) => {
                if let Subject::Experiment(path) = &subject {
                    self.turn_to_experiment(path);
                }
                // Or Delete would act on something that the inspector no longer shows.
                (self.view.subject, self.view.selection) = (subject, Selection::default());
                if self.layout.enlarged != Some(Pane::MAP) {
                    self.show_pane(Pane::INSPECTOR);
                }
            }
            Request::FindUses(symbol) => {
                self.states.get_mut::<Search>().find_uses(symbol);
                self.show_pane(Pane::SEARCH);
            }
            Request::Search => {
                self.states.get_mut::<Search>().wants_focus = true;
                self.show_pane(Pane::SEARCH);
            }
            Request::Canvas(request) => {
                if let Some(chart) = self.view.chart.clone() {
                    self.states
                        .get_mut::<Canvases>()
                        .entry(chart)
                        .or_default()
                        .requests
                        .push(request);
                    self.show_pane(Pane::CHART);
                }
            }
            Request::Run(control) => {
                // Or the player's keys would also work the button that was clicked.
                if matches!(control, Control::TakeOver(_)) {
                    widgets::drop_focus(ctx);
                }
                self.control(control);
            }
            Request::Force(predicate) => {
                self.keyboard.field_to_focus = Some(FieldId::ForcedAnswer(predicate.clone()));
                self.states.get_mut::<Variables>().to_force = Some(predicate);
            }
            Request::RunTests(places) => self.tests.start(&self.session, places),
            Request::StopTests => self.tests.stop(),
            Request::File(request) => self.file(ctx, request),
            Request::Dialog(dialog) => self.dialog = Some(dialog),
            Request::Palette => {
                self.dialog =
                    Some(self.with_context(ctx, &mut Vec::new(), |cx, _| palette::open(cx, ctx)))
            }
            Request::Show(pane) => {
                self.show_pane(pane);
                (self.layout.active, self.focus_target) = (pane, Some(FocusTarget::ActivePanel));
                widgets::drop_focus(ctx);
            }
            Request::Front(pane) => self.show_pane(pane),
            Request::Enlarge(pane) => {
                self.layout.enlarged = pane;
                self.layout.active = pane.unwrap_or(self.layout.active);
            }
            Request::EditMap(path, parts) => self.edit_map(path, parts),
            Request::Welcome => self.is_welcoming = true,
            Request::Menus => self.focus_target = Some(FocusTarget::Menus),
            Request::Tell(notice) => self.notice = Some(notice),
            Request::ResetLayout => {
                *self.remembered.layout() = layouts::first(self.remembered.workspace)
            }
            Request::Workspace(workspace) => self.open_workspace(workspace),
            Request::Dock(pane, true) => {
                layouts::add(self.remembered.layout(), pane);
                self.show_pane(pane);
            }
            Request::Dock(pane, false) => {
                layouts::remove(self.remembered.layout(), pane);
                self.layout.enlarged.take_if(|enlarged| *enlarged == pane);
            }
            Request::Listen(false) => {
                self.run.stop_listening();
                self.open_workspace(self.remembered.workspace.min(Workspace::Game));
            }
            Request::Listen(true) => {
                let error = self.run.listen(self.address_file.clone()).err();
                self.notice = error.map(|error| {
                    Notice::error(format!("The editor cannot listen for a game: {error}."))
                });
                self.open_workspace(Workspace::Game);
            }
            Request::KeepAsTest => self.dialog = keeping::dialog(&self.run, &self.session),
            Request::ShowFormulas(is_on) => {
                (self.view.shows_formulas, self.remembered.shows_formulas) = (is_on, is_on)
            }
            Request::Theme(preference) => ctx.set_theme(preference),
            Request::Scale(step) => ctx.set_zoom_factor(
                step.map_or(1.0, |step| (ctx.zoom_factor() + step).clamp(0.5, 3.0)),
            ),
            Request::All(requests) => {
                requests.into_iter().for_each(|request| self.carry_out(ctx, request))
            }
        }
        self.take_run_events(ctx);
        ctx.request_repaint();
    }

    /// The inspector turns to what a workspace is about, if it was on a chart or a map that the workspace lacks.
    fn open_workspace(&mut self, workspace: Workspace) {
        let workspace = if workspace == Workspace::Game && self.run.is_live() {
            Workspace::Live
        } else {
            workspace
        };
        (self.remembered.workspace, self.layout.enlarged) = (workspace, None);
        let has_the_chart = layouts::has(self.remembered.layout(), Pane::CHART);
        let experiment = (workspace == Workspace::Tune)
            .then(|| self.experiments.turn_to_chosen(&self.session))
            .flatten();
        self.view.subject = match std::mem::take(&mut self.view.subject) {
            Subject::Experiment(_) | Subject::Project if has_the_chart => Subject::Chart,
            Subject::Chart | Subject::Map | Subject::Experiment(_) | Subject::Project
                if !has_the_chart =>
            {
                self.view.selection = Selection::default();
                experiment
                    .map_or(Subject::Project, |(_, path, _)| Subject::Experiment(path.to_owned()))
            }
            other => other,
        };
    }

    pub(super) fn take_run_events(&mut self, ctx: &egui::Context) {
        let news = self.run.serve_game(&self.session);
        for event in self.run.take_events().into_iter().chain(news) {
            match event {
                RunEvent::Attached => {
                    (self.notice, self.view.follows_agent) = (None, true);
                    if self.remembered.workspace == Workspace::Game {
                        self.open_workspace(Workspace::Live);
                    }
                }
                RunEvent::Notice(text) => self.notice = Some(Notice::lasting(text)),
                RunEvent::Error(text) => self.notice = Some(Notice::error(text)),
                RunEvent::Halted => {
                    (self.view.follows_agent, self.view.selection) = (true, Selection::default());
                    self.follow_agent();
                    let id = self.run.halted_part().map(|it| it.id.clone()).unwrap_or_default();
                    self.carry_out(ctx, Request::Canvas(CanvasRequest::Reveal(id)));
                }
            }
        }
    }

    fn point(&mut self, ctx: &egui::Context, part: &Part) {
        let (chart, project) = (chart_with(part), self.session.project());
        // What stands for a case, a cue or a goal has a form and no chart.
        let source =
            self.session.compiled().place_of(project, &part.behavior, part.variant, &part.id);
        if let Some(request) = source.and_then(|it| inspector::showing(project, &it)) {
            return self.carry_out(ctx, request);
        }
        let selection = match self.session.variant(&chart) {
            Some(variant) if variant.element(&part.id).is_some() => {
                Selection::element(part.id.as_str())
            }
            Some(variant) if variant.connector(&part.id).is_some() => {
                Selection::connector(part.id.as_str())
            }
            _ => {
                let text = format!("That has since been deleted from {}.", part.behavior);
                return self.notice = Some(Notice::error(text));
            }
        };
        widgets::drop_focus(ctx);
        let mut stack = self.run.stack();
        stack.truncate(stack.iter().position(|it| *it == chart).unwrap_or(0));
        self.carry_out(ctx, Request::Go(Navigation::Through(stack, chart)));
        self.view.select(selection);
        self.carry_out(ctx, Request::Canvas(CanvasRequest::RevealSelection));
    }

    pub(in crate::ui::shell) fn edit(&mut self, edit: Edit) -> bool {
        let (before, is_drawn) =
            (self.session.project().clone(), matches!(edit, Edit::Together { .. }));
        match self.session.apply(edit) {
            Ok(applied) => {
                self.turn_to_new_files(&before, is_drawn);
                self.notice = applied.note.clone().map(Notice::lasting);
                self.show(applied);
                true
            }
            Err(refusal) => {
                self.notice = Some(Notice::error(refusal.to_string()));
                self.keyboard.field_to_focus = None;
                false
            }
        }
    }

    /// Shows what an edit has just made or renamed. A scenario that comes with a stroke on a map only starts.
    fn turn_to_new_files(&mut self, before: &Project, is_drawn: bool) {
        let project = self.session.project().clone();
        let new: Vec<_> = project.files().filter(|(path, _)| before.file(path).is_none()).collect();
        for (path, file) in &new {
            let path = (*path).to_owned();
            let subject = match file.document() {
                Some(Document::Map(_)) if new.len() == 1 || is_drawn => {
                    return self.edit_map(path, Vec::new());
                }
                Some(Document::Experiment(_)) => {
                    self.turn_to_experiment(&path);
                    Some(Subject::Experiment(path))
                }
                Some(Document::Case(_)) => Some(Subject::Case(path)),
                Some(Document::Population(_)) => Some(Subject::Population(path)),
                Some(Document::Roster(_)) => Some(Subject::Roster(path)),
                Some(Document::Scenario(_)) => {
                    self.run.control(Control::Scenario(path.clone()), &self.session);
                    (!is_drawn).then_some(Subject::Scenario(path))
                }
                _ => None,
            };
            if let Some(subject) = subject {
                (self.view.subject, self.view.selection) = (subject, Selection::default());
                self.show_pane(Pane::INSPECTOR);
            }
        }
    }

    pub(in crate::ui::shell) fn show_changed_files(&mut self, ctx: &egui::Context) {
        self.show(Applied::default());
        self.load_project_glyphs(ctx);
        self.take_run_events(ctx);
        ctx.request_repaint();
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
                self.view.go(Navigation::Open(chart));
                self.show_pane(Pane::CHART);
            }
            _ => {}
        }
        if let Some(selection) =
            applied.selection.filter(|selection| *selection != Selection::default())
        {
            self.view.select(selection);
        }
        self.view.forget_deleted(&self.session);
        let canvases = self.states.get_mut::<Canvases>();
        canvases.retain(|chart, _| self.session.variant(chart).is_some());
        self.run.keep_up(&self.session);
    }

    pub(in crate::ui::shell) fn edit_map(&mut self, path: String, parts: Vec<drafting::Part>) {
        let part = parts.first().copied();
        let (editor, project) = (self.states.get_mut::<MapEditor>(), self.session.project());
        editor.turn_to(&path);
        *self.view.map_selection.on(&path) = parts;
        let drawing = project
            .get::<Map>(&path)
            .map(|map| Drawing { map: map.clone(), scenario: Scenario::default() });
        if let Some(shape) = part.zip(drawing).and_then(|(part, drawing)| drawing.shape(part)) {
            editor.camera.floor = shape.floors[0];
        }
        (self.view.map, self.view.subject, self.view.selection) =
            (Some(path), Subject::Map, Selection::default());
        self.show_pane(Pane::INSPECTOR);
        // The planner shows the same map, so whoever is there may stay.
        if part.is_some() || !self.is_in_front(Pane::PLANNER) {
            self.show_pane(Pane::MAP);
        }
    }

    /// Both of these panels show the chosen experiment, so the one that is in front stays there.
    fn turn_to_experiment(&mut self, path: &str) {
        self.experiments.choose(path);
        if !self.is_in_front(Pane::CALIBRATION) {
            self.show_pane(Pane::EXPERIMENTS);
        }
    }

    fn is_in_front(&mut self, pane: Pane) -> bool {
        let layout = self.remembered.layout();
        layout.active_tiles().into_iter().any(|tile| layout.tiles.get_pane(&tile) == Some(&pane))
    }

    fn show_pane(&mut self, pane: Pane) {
        self.layout.enlarged.take_if(|enlarged| *enlarged != pane);
        if matches!(pane, Pane::CHART | Pane::MAP) {
            self.layout.active = pane;
        }
        if !layouts::has(self.remembered.layout(), pane) {
            let is_kept = |own: &Workspace| {
                (self.remembered.workspace, *own) != (Workspace::Live, Workspace::Rehearse)
            };
            self.remembered.workspace = Panel::of(pane)
                .own_workspace()
                .filter(is_kept)
                .unwrap_or(self.remembered.workspace);
            layouts::add(self.remembered.layout(), pane);
        }
        self.remembered
            .layout()
            .make_active(|_, tile| matches!(tile, egui_tiles::Tile::Pane(it) if *it == pane));
    }

    pub(super) fn control(&mut self, control: Control) {
        let turns_to_agent = matches!(
            control,
            Control::Select(_)
                | Control::Scenario(_)
                | Control::Test { .. }
                | Control::Trial(..)
                | Control::Compare(_)
        );
        let (had_a_player, hands_back) =
            (self.run.has_a_player(), matches!(control, Control::HandBack(_)));
        if matches!(control, Control::TakeOver(_)) {
            self.show_pane(Pane::SANDBOX);
            (self.layout.active, self.layout.enlarged) = (Pane::SANDBOX, Some(Pane::SANDBOX));
        }
        let has_a_chart = layouts::has(self.remembered.layout(), Pane::CHART);
        if matches!(control, Control::Select(_)) && has_a_chart && self.layout.enlarged.is_none() {
            self.show_pane(Pane::CHART);
        }
        if matches!(control, Control::Play | Control::Step(..) | Control::Replay)
            && self.layout.enlarged.is_none()
        {
            self.show_pane(Pane::SANDBOX);
        }
        let had_begun = self.run.has_begun();
        self.run.control(control, &self.session);
        // An empty list of problems has nothing to lose.
        let has_room = self.is_in_front(Pane::PROBLEMS)
            && layouts::has(self.remembered.layout(), Pane::TIMELINE)
            && self.session.compiled().problems.is_empty();
        if !had_begun && self.run.has_begun() && has_room && self.layout.enlarged.is_none() {
            self.show_pane(Pane::TIMELINE);
        }
        if hands_back || (had_a_player && !self.run.has_a_player()) {
            self.layout.enlarged = None;
        }
        if turns_to_agent {
            self.view.follows_agent = true;
            self.view.selection = Selection::default();
        }
    }
}

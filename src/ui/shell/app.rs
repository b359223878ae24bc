//! The application's state, and the order of things within a frame.

mod closing;
pub mod files;
mod requests;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use egui::{Event, ViewportCommand};
use egui_tiles::Tree;
use sandtable_model::paths::Shown;
use sandtable_project::{Selection, Session};
use sandtable_rehearsal::Rehearsal;
use serde::{Deserialize, Serialize};

use self::files::{Autosave, Watcher};
use super::fonts::Fonts;
use super::picker::Picker;
use super::type_ahead::{Keys, TypeAhead};
use super::{dock, layouts, lesson, toolbar, tour, welcome};
use crate::ui::panels::PANELS;
use crate::ui::panels::chart::{Canvas, Canvases};
use crate::ui::panels::search::Search;
use crate::ui::shared::background_task::BackgroundTask;
use crate::ui::shared::commands;
use crate::ui::shared::context::{Cx, Dialog, Keyboard, PanelStates, Request};
use crate::ui::shared::experiment_runner::ExperimentRunner;
use crate::ui::shared::file_request::{self, Destination, FileRequest};
use crate::ui::shared::pane::{Layout, Pane};
use crate::ui::shared::run::{DebugSetup, Run};
use crate::ui::shared::test_runner::TestRunner;
use crate::ui::shared::view::View;
use crate::ui::shared::workspace::Workspace;
use crate::ui::theme::{self, Theme};
use crate::ui::widgets::{self, Notice};
use crate::{templates, worlds};

pub struct App {
    pub(super) session: Session,
    /// The project with the draft applied, and the text that it was made for.
    preview: Option<(String, Session)>,
    pub(super) view: View,
    pub(super) keyboard: Keyboard,
    pub(super) states: PanelStates,
    layout: Layout,
    /// What a request has sent the keyboard to, until the next frame hands it over.
    focus_target: Option<FocusTarget>,
    tests: TestRunner,
    pub(super) experiments: ExperimentRunner,
    pub(super) run: Run,
    pub(super) remembered: Remembered,
    pub(super) dialog: Option<Dialog>,
    pub(super) notice: Option<Notice>,
    pub(super) picker: Picker,
    /// Where the author was going when asked to save first.
    pub(super) after_saving: Option<Destination>,
    /// Whether a save is waiting for the author to settle a clash.
    pub(super) is_saving: bool,
    pub(super) is_quitting: bool,
    pub(super) watcher: Watcher,
    pub(super) autosave: Option<Autosave>,
    /// Where the address is left for games, while the editor listens.
    pub(super) address_file: Option<PathBuf>,
    /// The recordings that are being saved.
    pub(super) recordings: Vec<BackgroundTask<Notice>>,
    pub(super) exports: Vec<files::PendingExport>,
    /// The context for `on_exit`, which is given none.
    ctx: egui::Context,
    fonts: Fonts,
    has_fonts: bool,
    is_welcoming: bool,
    type_ahead: TypeAhead,
    has_input_waiting: bool,
    title: String,
}

#[derive(Clone, Copy, PartialEq)]
enum FocusTarget {
    Menus,
    ActivePanel,
}

const BETWEEN_LOOKS_FOR_A_GAME: Duration = Duration::from_millis(100);

/// What is kept from one start to the next, outside every project.
#[derive(Serialize, Deserialize)]
pub(super) struct Remembered {
    /// The folders of recent projects, the latest first.
    pub recent: Vec<PathBuf>,
    #[serde(default)]
    pub workspace: Workspace,
    /// The layout of Rehearse. Version 0.1 had one for everything, and stored it under this name.
    layout: Tree<Pane>,
    #[serde(default)]
    other_layouts: BTreeMap<Workspace, Tree<Pane>>,
    /// By a project's folder, or by its name while it has none.
    marks: BTreeMap<String, DebugSetup>,
    #[serde(default)]
    pub shows_formulas: bool,
}

impl Remembered {
    /// The layout of the workspace that is open.
    pub fn layout(&mut self) -> &mut Tree<Pane> {
        match self.workspace {
            Workspace::Rehearse => &mut self.layout,
            other => self.other_layouts.entry(other).or_insert_with(|| layouts::first(other)),
        }
    }
}

impl App {
    pub fn new(context: &eframe::CreationContext, session: Option<Session>) -> Self {
        let ctx = &context.egui_ctx;
        theme::install(ctx);
        let stored = context
            .storage
            .and_then(|storage| eframe::get_value::<Remembered>(storage, eframe::APP_KEY));
        if stored.is_none() {
            ctx.set_theme(egui::Theme::Dark);
        }
        let mut remembered = stored.unwrap_or_else(|| Remembered {
            recent: Vec::new(),
            workspace: Workspace::default(),
            layout: layouts::first(Workspace::Rehearse),
            other_layouts: BTreeMap::new(),
            marks: BTreeMap::new(),
            shows_formulas: false,
        });
        for layout in remembered.other_layouts.values_mut().chain([&mut remembered.layout]) {
            layouts::remove(layout, Pane::GONE);
        }
        remembered.workspace = remembered.workspace.min(Workspace::Game);
        let last = || remembered.recent.first().and_then(|folder| files::read(folder).ok());
        let session = session.or_else(last);
        let is_welcoming = session.is_none();
        let session = session.unwrap_or_else(|| Session::new(templates::museum(), worlds::rules));
        let mut app = Self {
            run: Run::new(&session, DebugSetup::default()),
            session,
            preview: None,
            view: View::default(),
            keyboard: Keyboard::default(),
            states: PanelStates::default(),
            layout: Layout::default(),
            focus_target: None,
            tests: TestRunner::default(),
            experiments: ExperimentRunner::default(),
            remembered,
            dialog: None,
            notice: None,
            picker: Picker::default(),
            after_saving: None,
            is_saving: false,
            is_quitting: false,
            watcher: Watcher::default(),
            autosave: None,
            address_file: sandtable_attach::address_file(),
            recordings: Vec::new(),
            exports: Vec::new(),
            ctx: ctx.clone(),
            fonts: Fonts::install(ctx),
            has_fonts: false,
            is_welcoming: false,
            type_ahead: TypeAhead::default(),
            has_input_waiting: false,
            title: String::new(),
        };
        app.begin(ctx);
        app.is_welcoming = is_welcoming;
        app
    }

    pub fn session(&self) -> &Session {
        &self.session
    }

    pub fn rehearsal(&self) -> Option<&Rehearsal> {
        self.run.rehearsal()
    }

    pub fn debugger(&self) -> Option<&sandtable_debugger::Debugger> {
        self.run.debugger()
    }

    /// Whether the run that is shown is behind what has been asked of it.
    pub fn is_working(&self) -> bool {
        self.run.is_working()
    }

    /// Keeps to the picker inside the window, for where no dialog of the system's may open.
    pub fn without_system_dialogs(mut self) -> Self {
        self.picker.has_no_system_dialogs = true;
        self
    }

    /// Leaves its address for games in another file than the user's own.
    pub fn with_address_file(self, file: PathBuf) -> Self {
        Self { address_file: Some(file), ..self }
    }

    /// How long a frame waits for ticks that another thread runs, before it shows the run as it was.
    pub fn with_patience(mut self, patience: Duration) -> Self {
        self.run.worker.patience = patience;
        self
    }

    /// Sets the window up for the project that has just been opened.
    pub(super) fn begin(&mut self, ctx: &egui::Context) {
        (self.keyboard, self.states, self.layout, self.tests, self.experiments) =
            Default::default();
        let marks = self.remembered.marks.get(&self.key_of_marks()).cloned().unwrap_or_default();
        let patience = self.run.worker.patience;
        (self.view, self.run) = (View::default(), Run::new(&self.session, marks));
        self.run.worker.patience = patience;
        (self.view.follows_agent, self.is_welcoming) = (true, false);
        self.view.shows_formulas = self.remembered.shows_formulas;
        self.view.chart = self.run.stack().pop();
        self.view.forget_deleted(&self.session);
        self.note_as_recent();
        self.load_project_glyphs(ctx);
    }

    fn key_of_marks(&self) -> String {
        let name = || file_request::project_name(&self.session).to_owned();
        self.session.folder().map_or_else(name, |it| it.shown())
    }

    pub(super) fn remember_marks(&mut self) {
        self.remembered.marks.insert(self.key_of_marks(), self.run.debug_setup.clone());
        self.remembered.marks.retain(|_, it| *it != DebugSetup::default());
    }

    fn load_project_glyphs(&mut self, ctx: &egui::Context) {
        for (_, file) in self.session.project().files() {
            self.fonts.load_glyphs(ctx, &file.text());
        }
    }

    /// The canvas of the open chart.
    fn canvas(&self) -> Option<&Canvas> {
        self.states.get::<Canvases>()?.get(self.view.chart.as_ref()?)
    }

    fn follow_agent(&mut self) {
        let mut stack = self.run.trail(&self.session);
        stack.retain(|chart| self.session.variant(chart).is_some());
        let is_busy = self.view.selection != Selection::default()
            || self.canvas().is_some_and(|canvas| canvas.is_busy());
        if let Some(chart) = stack.pop().filter(|_| self.view.follows_agent && !is_busy) {
            self.view.open_unrecorded(stack, chart);
        }
    }

    fn commit_draft(&mut self, ctx: &egui::Context) {
        if let Some(request) = self.keyboard.draft.take().and_then(|draft| draft.request) {
            self.carry_out(ctx, request);
        }
    }

    fn update_preview(&mut self, ctx: &egui::Context) {
        let typed = self.keyboard.draft.as_ref().filter(|draft| draft.is_expression).and_then(
            |it| match &it.request {
                Some(Request::Edit(edit)) => Some((&it.text, edit)),
                _ => None,
            },
        );
        if typed.map(|(text, _)| text) != self.preview.as_ref().map(|(text, _)| text) {
            self.preview = typed.map(|(text, edit)| {
                let mut preview = self.session.scratch_copy();
                // A refusal is shown when the draft is committed.
                let _ = preview.apply(edit.clone());
                (text.clone(), preview)
            });
            ctx.request_repaint();
        }
    }

    fn with_context<T>(
        &mut self,
        ctx: &egui::Context,
        requests: &mut Vec<Request>,
        show: impl FnOnce(&mut Cx, &mut Remembered) -> T,
    ) -> T {
        let theme = Theme::current(ctx);
        let preview = self.preview.as_ref().map_or(&self.session, |(_, preview)| preview);
        show(
            &mut Cx {
                session: &self.session,
                preview,
                run: &self.run,
                tests: &self.tests,
                layout: &self.layout,
                theme,
                view: &mut self.view,
                keyboard: &mut self.keyboard,
                experiments: &mut self.experiments,
                states: &mut self.states,
                requests,
            },
            &mut self.remembered,
        )
    }

    fn before_panels(&mut self, ctx: &egui::Context) {
        if self.has_input_waiting {
            ctx.request_repaint();
        }
        self.fonts.load_typed_glyphs(ctx);
        // Before any panel builds an edit on the old text.
        let is_outside = |event: &Event| match (event, &self.keyboard.draft) {
            (Event::PointerButton { pos, pressed: true, .. }, Some(draft)) => {
                !draft.areas.iter().any(|area| area.contains(*pos))
            }
            _ => false,
        };
        if ctx.input(|input| input.events.iter().any(is_outside)) {
            self.keyboard
                .draft
                .iter()
                .for_each(|draft| ctx.memory_mut(|memory| memory.surrender_focus(draft.field)));
            self.commit_draft(ctx);
        }
        if let Some(draft) = &mut self.keyboard.draft {
            draft.is_alive = false;
        }
        self.move_run_on(ctx);
        self.tests.poll(ctx);
        self.poll_experiments(ctx);
        self.notice = self.experiments.trouble.take().map(Notice::error).or(self.notice.take());
        self.follow_agent();
    }

    fn move_run_on(&mut self, ctx: &egui::Context) {
        if self.run.advance(ctx.input(|input| input.stable_dt).into()) {
            ctx.request_repaint();
        }
        if self.run.attachment.is_some() {
            ctx.request_repaint_after(BETWEEN_LOOKS_FOR_A_GAME);
        }
        self.take_run_events(ctx);
        self.poll_recordings(ctx, Duration::ZERO);
        self.poll_exports(ctx, Duration::ZERO);
    }

    fn window_requests(
        &mut self,
        ctx: &egui::Context,
        frame: &eframe::Frame,
        requests: &mut Vec<Request>,
    ) {
        requests.extend(self.picker.show(ctx, frame).map(Request::File));
        if let Some(path) =
            ctx.input(|input| input.raw.dropped_files.first().map(|file| file.path().to_owned()))
        {
            requests.push(Request::File(FileRequest::of_dropped(path)));
        }
        let title = format!(
            "{}{} – Sandtable",
            if self.session.is_dirty() { "• " } else { "" },
            file_request::project_name(&self.session)
        );
        if title != self.title {
            ctx.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }
}

impl eframe::App for App {
    /// Does what needs no drawing. This alone is called while the window is minimised or covered.
    fn logic(&mut self, ctx: &egui::Context, _: &mut eframe::Frame) {
        self.answer_close_request(ctx);
        // egui's clock stands still meanwhile, so a copy that waits its turn would never be made.
        if ctx.input(|input| input.viewport().visible()) == Some(false) {
            self.keep_a_copy_now();
        }
    }

    fn ui(&mut self, ui: &mut egui::Ui, frame: &mut eframe::Frame) {
        let ctx = &ui.ctx().clone();
        // Fonts arrive a frame after they are set, and text in a family that is missing would panic.
        self.has_fonts |= ctx.fonts(|fonts| fonts.families().contains(&theme::bold()));
        if !self.has_fonts {
            return ctx.request_repaint();
        }
        self.before_panels(ctx);
        let mut requests = Vec::new();
        let (mut dialog, mut is_welcoming) = (self.dialog.take(), self.is_welcoming);
        let is_covered = dialog.is_some() || self.picker.is_open();
        if is_covered && !std::mem::replace(&mut self.layout.is_covered, true) {
            widgets::drop_focus(ctx);
        }
        (self.layout.is_covered, self.layout.workspace) = (is_covered, self.remembered.workspace);
        let (mut layout, focus) = (self.layout.clone(), self.focus_target.take());
        self.with_context(ctx, &mut requests, |cx, remembered| {
            if let Some(stage) = cx.lesson() {
                let pane = lesson::show(cx, ui, stage);
                dock::show_alone(cx, ui, pane);
                dialog = dialog.take().and_then(|dialog| dialog.show(cx, ctx));
                return;
            }
            lesson::review_when_over(cx);
            if !is_covered {
                commands::read_keys(cx, ctx);
            }
            let docked = PANELS
                .iter()
                .map(|panel| panel.pane)
                .filter(|pane| layouts::has(remembered.layout(), *pane))
                .collect::<Vec<_>>();
            toolbar::show(cx, ui, (&remembered.recent, &docked), focus == Some(FocusTarget::Menus));
            tour::show(cx, ui);
            let takes_focus = focus == Some(FocusTarget::ActivePanel);
            dock::show(cx, ui, remembered.layout(), &mut layout, takes_focus);
            if is_welcoming && !is_covered {
                is_welcoming = welcome::show(cx, ctx, &remembered.recent);
            }
            dialog = dialog.take().and_then(|dialog| dialog.show(cx, ctx));
        });
        self.view.review.take_if(|_| !layout.shown.contains(&Pane::CHANGES));
        if self.view.landmarks.end_frame() {
            ctx.request_repaint();
        }
        (self.dialog, self.is_welcoming, self.layout) = (dialog, is_welcoming, layout);
        self.notice = self.notice.take().and_then(|notice| notice.show(ui));
        self.window_requests(ctx, frame, &mut requests);

        if !requests.is_empty() || self.keyboard.draft.as_ref().is_some_and(|draft| !draft.is_alive)
        {
            self.commit_draft(ctx);
            ctx.request_repaint();
        }
        requests.into_iter().for_each(|request| self.carry_out(ctx, request));
        self.update_preview(ctx);
        self.watch_the_disk(ctx);
        self.keep_a_copy(ctx);
    }

    fn raw_input_hook(&mut self, ctx: &egui::Context, input: &mut egui::RawInput) {
        let expects_typing = self.dialog.as_ref().is_some_and(Dialog::takes_typing)
            || self.states.get_mut::<Search>().wants_focus
            || self.keyboard.field_to_focus.is_some()
            || self.picker.expects_typing()
            || self.canvas().is_some_and(Canvas::expects_typing);
        let keys = match (ctx.text_edit_focused(), expects_typing) {
            (true, _) => Keys::GoToAField,
            (false, true) => Keys::AwaitAField,
            (false, false) => Keys::GoToCommands,
        };
        self.has_input_waiting = self.type_ahead.pace(&mut input.events, keys);
    }

    fn on_exit(&mut self, _: Option<&eframe::glow::Context>) {
        self.keep_work_at_exit();
    }

    fn save(&mut self, storage: &mut dyn eframe::Storage) {
        self.remember_marks();
        eframe::set_value(storage, eframe::APP_KEY, &self.remembered);
    }
}

//! What a panel can see, and what it can ask for.

use sandtable_compiler::{Scope, Symbols};
use sandtable_model::{Behavior, ElementKind, Problem, Variant};
use sandtable_project::{ChartEdit, ChartRef, Clip, Edit, Found, Session, Symbol};

use super::dialogs::Dialog;
use super::file_request::FileRequest;
use super::pane::Pane;
use super::run::{Control, Run};
use super::view::{Navigation, Subject, View};
use crate::ui::theme::Theme;
use crate::ui::widgets::Notice;

pub struct Cx<'a> {
    pub session: &'a Session,
    /// The project as it would be with what is being typed, or else the same as `session`.
    pub preview: &'a Session,
    pub run: &'a Run,
    pub theme: &'static Theme,
    pub view: &'a mut View,
    pub requests: &'a mut Vec<Request>,
}

pub enum Request {
    Edit(Edit),
    /// An edit that adds an element, whose text is then opened for typing.
    EditAndType(Edit),
    Undo,
    Redo,
    Copy(String),
    Paste,
    Go(Navigation),
    Reveal(Found),
    /// Opens a part's chart and selects it, and leaves the other panels as they are.
    Point(sandtable_debugger::Part),
    Inspect(Subject),
    FindUses(Symbol),
    Search,
    Canvas(CanvasRequest),
    Run(Control),
    /// Opens a field for the answer that a predicate is to be forced to.
    Force(String),
    /// The tests at these places.
    RunTests(Vec<sandtable_model::Place>),
    File(FileRequest),
    Dialog(Dialog),
    Palette,
    Welcome,
    Menus,
    Tell(Notice),
    Show(Pane),
    /// Shows a panel, and leaves the keyboard where it is.
    Front(Pane),
    /// Gives a panel the whole window, or with none, shows them all.
    Enlarge(Option<Pane>),
    /// The map at a path, with some of its parts selected.
    EditMap(String, Vec<sandtable_project::drafting::Part>),
    ResetLayout,
    Theme(egui::ThemePreference),
    /// By a step, or with none, back to the usual size.
    Scale(Option<f32>),
    All(Vec<Request>),
}

impl From<Edit> for Request {
    fn from(edit: Edit) -> Self {
        Self::Edit(edit)
    }
}

impl<'a> Cx<'a> {
    pub fn ask(&mut self, request: Request) {
        self.requests.push(request);
    }

    pub fn edit(&mut self, edit: Edit) {
        self.ask(Request::Edit(edit));
    }

    pub fn edit_chart(&mut self, chart: &ChartRef, edit: ChartEdit) {
        self.edit(Edit::Chart(chart.clone(), edit));
    }

    pub fn symbols(&self) -> &'a Symbols {
        &self.session.compiled().symbols
    }

    pub fn problems(&self) -> &'a [Problem] {
        &self.preview.compiled().problems
    }

    /// The chart that is open, if any is.
    pub fn open_chart(&self) -> Option<OpenChart<'a>> {
        self.chart(self.view.chart.as_ref()?)
    }

    /// It may be the chart that a case is compiled to.
    pub fn chart(&self, at: &ChartRef) -> Option<OpenChart<'a>> {
        let whole = self.session.compiled().whole(self.session.project());
        let (path, behavior) = whole.behavior(&at.behavior)?;
        Some(OpenChart {
            at: at.clone(),
            path,
            behavior,
            variant: behavior.variants.get(at.variant)?,
        })
    }

    pub fn scope(&self, chart: &OpenChart) -> Scope<'a> {
        Scope::of(self.symbols(), chart.behavior, chart.variant)
    }
}

pub struct OpenChart<'a> {
    pub at: ChartRef,
    pub path: &'a str,
    pub behavior: &'a Behavior,
    pub variant: &'a Variant,
}

impl OpenChart<'_> {
    pub fn edit(&self, edit: ChartEdit) -> Edit {
        Edit::Chart(self.at.clone(), edit)
    }

    /// The id of the element or connector that a problem is in, if it is in this chart.
    pub fn part_with(&self, problem: &Problem) -> Option<&str> {
        let place = &problem.place;
        if place.file != self.path || place.index_in("variants") != Some(self.at.variant) {
            return None;
        }
        let element = place
            .index_in("elements")
            .and_then(|index| self.variant.elements.get(index))
            .map(|it| it.id.as_str());
        element.or_else(|| Some(&self.variant.connectors.get(place.index_in("connectors")?)?.id))
    }
}

#[derive(Clone, Debug)]
pub enum CanvasRequest {
    Add(ElementKind),
    SearchAndAdd,
    EditText,
    /// The same for an element that was just added, whose first argument is only a placeholder.
    FillIn,
    Paste(Clip),
    SelectAll,
    RevealSelection,
    /// Brings the element of an id into view.
    Reveal(String),
    Fit,
    /// By a factor, or with none, to 100%.
    Zoom(Option<f32>),
}

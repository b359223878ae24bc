//! What a panel can see, and what it can ask for.

mod keyboard;
mod request;
mod states;

pub use keyboard::{Draft, FieldId, Keyboard};
pub use request::{CanvasRequest, Dialog, DialogBody, DialogForm, Request};
use sandtable_compiler::{Scope, Symbols};
use sandtable_model::{Behavior, Problem, Variant};
use sandtable_project::{ChartEdit, ChartRef, Edit, Session, assist};
pub use states::PanelStates;

use super::experiment_runner::ExperimentRunner;
use super::pane::Layout;
use super::run::Run;
use super::test_runner::TestRunner;
use super::view::View;
use crate::ui::theme::Theme;

/// The context that every panel is given. What it may only read, it changes by a [`Request`].
pub struct Cx<'a> {
    pub session: &'a Session,
    /// The project as it would be with what is being typed, or else the same as `session`.
    pub preview: &'a Session,
    pub run: &'a Run,
    pub tests: &'a TestRunner,
    pub layout: &'a Layout,
    pub theme: &'static Theme,
    pub view: &'a mut View,
    pub keyboard: &'a mut Keyboard,
    pub experiments: &'a mut ExperimentRunner,
    pub states: &'a mut PanelStates,
    pub requests: &'a mut Vec<Request>,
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

    /// The chart at a place, which may be one that a case is compiled to.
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

    /// The text by which a scenario starts an agent with the open behavior.
    pub fn starting_call(&self) -> Option<String> {
        Some(assist::starting_call(self.symbols(), &self.view.chart.as_ref()?.behavior))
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

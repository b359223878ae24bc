//! What a panel can ask the shell to do.

use std::collections::BTreeMap;

use egui::Ui;
use sandtable_model::{ElementKind, PartId};
use sandtable_project::{Clip, Edit, Found, Symbol};

use super::Cx;
use crate::ui::shared::file_request::FileRequest;
use crate::ui::shared::pane::Pane;
use crate::ui::shared::run::Control;
use crate::ui::shared::view::{Navigation, Subject};
use crate::ui::shared::workspace::Workspace;
use crate::ui::widgets::{Chooser, Item, Notice};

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
    /// Runs the tests at these places.
    RunTests(Vec<sandtable_model::Place>),
    StopTests,
    KeepAsTest,
    /// Begins or ends listening for a game.
    Listen(bool),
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
    /// Opens the map at a path, with some of its parts selected.
    EditMap(String, Vec<sandtable_project::drafting::Part>),
    /// Shows charts as formulas, or as words.
    ShowFormulas(bool),
    Workspace(Workspace),
    /// Adds a panel to this workspace, or takes it out.
    Dock(Pane, bool),
    ResetLayout,
    Theme(egui::ThemePreference),
    /// Changes the interface's size by a step, or with none, resets it.
    Scale(Option<f32>),
    All(Vec<Request>),
}

impl From<Edit> for Request {
    fn from(edit: Edit) -> Self {
        Self::Edit(edit)
    }
}

#[derive(Clone, Debug)]
pub enum CanvasRequest {
    Add(ElementKind),
    SearchAndAdd,
    EditText,
    /// Edits the text of an element that was just added, whose first argument is only a placeholder.
    FillIn,
    Paste(Clip),
    SelectAll,
    RevealSelection,
    /// Brings the element of an id into view.
    Reveal(PartId),
    Fit,
    /// Zooms by a factor, or with none, to 100%.
    Zoom(Option<f32>),
}

/// A question that stops the window until it is answered. Its answer is another request.
pub struct Dialog {
    pub title: &'static str,
    pub body: DialogBody,
    pub is_new: bool,
    /// The requests that follow an answer, but not Cancel.
    pub afterwards: Vec<Request>,
}

/// The controls of a dialog that keeps a state of its own.
pub trait DialogForm {
    fn show(&mut self, cx: &Cx, ui: &mut Ui);
    /// The text of the button that accepts it, and what that asks for. There is none while it is incomplete.
    fn answer(&self, cx: &Cx) -> Option<(&'static str, Request)>;
}

pub enum DialogBody {
    Question { text: String, answers: Vec<(&'static str, FileRequest)> },
    Name { hint: &'static str, text: String, refusal: String, make: Box<dyn Fn(&str) -> Edit> },
    Links(Vec<(String, Request)>),
    Information(fn(&mut Ui)),
    Form(Box<dyn DialogForm>),
    Choice { chooser: Chooser, items: Vec<Item>, requests: Vec<Request> },
    Variant { behavior: String, copy_of: Option<usize>, when: BTreeMap<String, String> },
}

impl Dialog {
    pub fn new(title: &'static str, body: DialogBody) -> Self {
        Self { title, body, is_new: true, afterwards: Vec::new() }
    }

    pub fn then(self, request: Request) -> Self {
        Self { afterwards: vec![request], ..self }
    }

    pub fn question(
        title: &'static str,
        text: String,
        answers: impl Into<Vec<(&'static str, FileRequest)>>,
    ) -> Self {
        Self::new(title, DialogBody::Question { text, answers: answers.into() })
    }

    pub fn name(
        title: &'static str,
        hint: &'static str,
        text: &str,
        make: impl Fn(&str) -> Edit + 'static,
    ) -> Self {
        Self::new(
            title,
            DialogBody::Name {
                hint,
                text: text.to_owned(),
                refusal: String::new(),
                make: Box::new(make),
            },
        )
    }

    pub fn choice(title: &'static str, choices: Vec<(Item, Request)>) -> Self {
        let (items, requests) = choices.into_iter().unzip();
        Self::new(title, DialogBody::Choice { chooser: Chooser::default(), items, requests })
    }

    /// A list of texts, each shown in full, where a click on one makes its request.
    pub fn links(title: &'static str, links: Vec<(String, Request)>) -> Self {
        Self::new(title, DialogBody::Links(links))
    }

    /// A dialog that only informs.
    pub fn information(title: &'static str, show: fn(&mut Ui)) -> Self {
        Self::new(title, DialogBody::Information(show))
    }

    pub fn variant(behavior: String, copy_of: Option<usize>) -> Self {
        Self::new(
            if copy_of.is_some() {
                "Which agents is the copy for?"
            } else {
                "Which agents is the new variant for?"
            },
            DialogBody::Variant { behavior, copy_of, when: BTreeMap::new() },
        )
    }
}

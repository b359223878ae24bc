//! The library's section of cases, with the cues, goals and sets that they rest on.

use egui::Ui;
use sandtable_model::cases::{Case, CaseSet, Casebook, Cue, Goal};
use sandtable_model::{Place, Project};
use sandtable_project::{CaseEdit, Edit};

use super::Filter;
use crate::ui::shared::context::{Cx, Dialog, Request};
use crate::ui::shared::dialogs::new_case;
use crate::ui::shared::rows::{EDIT_HELP, inspectable};
use crate::ui::shared::view::Subject;
use crate::ui::widgets::{self, Row};

const NEW: [(&str, &str); 4] = [
    ("New case…", "A drill, with what must be noticed for an agent to choose it"),
    ("New cue…", "Something that an agent can notice, which cases ask for"),
    ("New goal…", "What an agent does while no case fits"),
    ("New set of cases…", "The cases that one kind of agent knows"),
];

/// A row's name and kind, where its problems are, and its form.
type Entry<'a> = (&'a str, &'static str, Place, Subject);

pub(super) fn show(cx: &mut Cx, ui: &mut Ui, filter: &Filter) {
    let mut shown = entries(cx.session.project());
    shown.retain(|it| filter.passes(it.0));
    let texts =
        ["Cases", "New case, cue, goal or set", "Drills that agents choose by what they notice."];
    let Some(add) = filter.section(ui, texts, shown.is_empty()) else { return };
    match widgets::menu_with_help(&add, NEW.into_iter())
        .and_then(|chosen| NEW.iter().position(|it| it.0 == chosen))
    {
        Some(0) => cx.ask(new_case(Case::default(), String::new())),
        Some(kind) => cx.ask(new_entry(cx, kind)),
        None => {}
    }
    for (name, kind, place, subject) in shown {
        let own = cx.problems().iter().filter(|it| it.place.is_within(&place));
        let badge = own.map(|it| it.is_error()).max().map(|is_error| cx.theme.severity(is_error));
        let row = Row { detail: kind, badge, help: EDIT_HELP, ..Row::new(name) };
        let row = inspectable(cx, ui, row, subject);
        widgets::name(&row, &widgets::sentence(&format!("{kind} {name}")));
    }
}

fn entries(project: &Project) -> Vec<Entry<'_>> {
    let mut all: Vec<Entry> = Vec::new();
    for (path, case) in project.all::<Case>() {
        all.push((&case.name, "case", Place::file(path), Subject::Case(path.to_owned())));
    }
    for (path, book) in project.all::<Casebook>() {
        let mut add = |name, [kind, list]: [&'static str; 2], index, subject: fn(_, _) -> _| {
            let place = Place::file(path).item(list, index);
            all.push((name, kind, place, subject(path.to_owned(), index)));
        };
        for (index, goal) in book.goals.iter().enumerate() {
            add(&goal.name, ["goal", "goals"], index, Subject::Goal);
        }
        for (index, cue) in book.cues.iter().enumerate() {
            add(&cue.name, ["cue", "cues"], index, Subject::Cue);
        }
        for (index, set) in book.sets.iter().enumerate() {
            add(&set.name, ["set", "sets"], index, Subject::CaseSet);
        }
    }
    all
}

/// The dialog for a new cue, goal or set, by its position in [`NEW`].
fn new_entry(cx: &Cx, kind: usize) -> Request {
    let path = cx.session.home::<Casebook>();
    let old = cx.session.project().get::<Casebook>(&path).cloned().unwrap_or_default();
    let (title, hint, subject) = match kind {
        1 => ("New cue", "Such as WeaponFire", Subject::Cue(path.clone(), old.cues.len())),
        2 => ("New goal", "Such as Patrol", Subject::Goal(path.clone(), old.goals.len())),
        _ => {
            ("New set of cases", "Such as Recruit", Subject::CaseSet(path.clone(), old.sets.len()))
        }
    };
    let make = move |name: &str| {
        let (mut book, name) = (old.clone(), name.to_owned());
        match kind {
            1 => book.cues.push(Cue { name, ..Cue::default() }),
            2 => book.goals.push(Goal { name, ..Goal::default() }),
            _ => book.sets.push(CaseSet { name, ..CaseSet::default() }),
        }
        Edit::Cases(CaseEdit::SetBook { path: path.clone(), book })
    };
    Request::Dialog(Dialog::name(title, hint, "", make).then(Request::Inspect(subject)))
}

//! A goal, and a set of cases.

use egui::Ui;
use sandtable_compiler::Scope;
use sandtable_compiler::cases::SETS;
use sandtable_model::Place;
use sandtable_model::cases::{Case, Casebook, Goal};
use sandtable_model::expression::Role;
use sandtable_project::{CaseEdit, Edit, Symbol};

use super::form::Form;
use super::lists::{MENU_WIDTH, RowChange, row_menu};
use super::patterns::{Kind, Patterns};
use super::{RENAMES, Set, changed, help_field, name_field, problems_where, title};
use crate::ui::shared::context::{Cx, Request};
use crate::ui::shared::field::Field;
use crate::ui::shared::view::Subject;
use crate::ui::widgets;

pub(super) fn setter<'a>(
    path: &'a str,
    book: &'a Casebook,
) -> impl Fn(&dyn Fn(&mut Casebook)) -> Edit {
    move |change| {
        Edit::Cases(CaseEdit::SetBook { path: path.to_owned(), book: changed(book, change) })
    }
}

/// The menu of a cue, a goal or a set. The inspector stays on it when it moves.
pub(super) fn entry_menu(
    cx: &mut Cx,
    ui: &mut Ui,
    name: &str,
    position: (usize, usize),
    make: impl FnOnce(RowChange) -> Edit,
) {
    let Some(change) = row_menu(cx, ui, name, position, None) else { return };
    cx.edit(make(change));
    let subject = match (change, cx.view.subject.clone()) {
        (RowChange::MoveTo(to), Subject::Cue(path, _)) => Subject::Cue(path, to),
        (RowChange::MoveTo(to), Subject::Goal(path, _)) => Subject::Goal(path, to),
        (RowChange::MoveTo(to), Subject::CaseSet(path, _)) => Subject::CaseSet(path, to),
        _ => Subject::Chart,
    };
    cx.ask(Request::Inspect(subject));
}

pub(super) fn goal(cx: &mut Cx, ui: &mut Ui, path: &str, index: usize) -> Option<()> {
    let book = cx.session.project().get::<Casebook>(path)?;
    let (goal, set_book) = (book.goals.get(index)?, setter(path, book));
    let set: Set<Goal> = &|change| set_book(&|it| change(&mut it.goals[index]));
    title(cx, ui, "Goal", None);
    widgets::labelled(ui, "Name", "What the Cases panel calls it", |ui| {
        Form { cx, of: "the goal", set }.text(
            ui,
            "Name",
            &goal.name,
            ui.available_width() - MENU_WIDTH,
            |it, name| it.name = name,
        );
        entry_menu(cx, ui, "the goal", (index, book.goals.len()), |change| {
            set_book(&|it| change.apply(&mut it.goals, index))
        });
    });
    help_field(cx, ui, &goal.help, |help| set(&|it| it.help.clone_from(&help)));
    let mut scope = Scope::global(cx.symbols());
    let help = "An agent has the first goal whose condition holds";
    widgets::labelled(ui, "Held while", help, |ui| {
        let field =
            Field::new(ui, "Condition of the goal", &goal.condition).hint("no goal above it is");
        field
            .expression(&mut scope, Role::Condition)
            .show(cx, ui, |text| set(&|it| text.clone_into(&mut it.condition)));
    });
    widgets::labelled(ui, "With no case", "What the agent does while no case matches", |ui| {
        let field = Field::new(ui, "Default behavior", &goal.default).hint("it waits");
        field
            .expression(&mut scope, Role::Node)
            .show(cx, ui, |text| set(&|it| text.clone_into(&mut it.default)));
    });
    let place = Place::file(path).item("goals", index);
    problems_where(cx, ui, |it| it.place.is_within(&place) && it.place.index_in("never").is_none());
    let make = &|texts: Vec<String>| set(&|it| it.never.clone_from(&texts));
    let never = Patterns {
        noun: "constraint",
        kind: Kind::Constraint,
        texts: &goal.never,
        place: (&place, "never"),
        make,
    };
    let texts = ["Never allows", "Add a constraint", "What goes against this goal."];
    never.section(cx, ui, texts);
    widgets::hint(ui, "Only an observation that fits one of these becomes evidence for the cases.");
    widgets::heading(ui, "For all goals");
    let help = "The time from one look round for cues to the next";
    Form { cx, of: "looking round", set: &set_book }.line(ui, "Looks every", help, |form, ui| {
        let usual = form.cx.session.compiled().cases.period_s.to_string();
        form.optional_number(ui, "Period", book.period, &usual, |it, period| it.period = period);
        widgets::aside(ui, "seconds");
    });
    problems_where(cx, ui, |it| it.place.is_within(&Place::file(path).field("period")));
    Some(())
}

pub(super) fn case_set(cx: &mut Cx, ui: &mut Ui, path: &str, index: usize) -> Option<()> {
    let book = cx.session.project().get::<Casebook>(path)?;
    let own = book.sets.get(index)?;
    let symbol = Symbol::Choice { of: SETS.to_owned(), name: own.name.clone() };
    title(cx, ui, "Set of cases", Some(symbol.clone()));
    widgets::labelled(ui, "Name", RENAMES, |ui| {
        let field = Field::new(ui, "Name of the set", &own.name);
        name_field(cx, field, ui, ui.available_width() - MENU_WIDTH, symbol);
        entry_menu(cx, ui, "the set", (index, book.sets.len()), |change| {
            setter(path, book)(&|it| change.apply(&mut it.sets, index))
        });
    });
    widgets::hint(
        ui,
        &format!(
            "To limit an agent to these, give it {} as its descriptor of {SETS}, in a scenario or a population.",
            own.name
        ),
    );
    let mut names: Vec<&str> =
        cx.session.project().all::<Case>().map(|it| it.1.name.as_str()).collect();
    names.extend(
        own.cases
            .iter()
            .map(String::as_str)
            .filter(|it| cx.session.compiled().cases.case(it).is_none()),
    );
    if names.is_empty() {
        widgets::hint(ui, "Add a case with + in the library, and tick it here.");
    }
    names.into_iter().for_each(|name| membership(cx, ui, name, (path, book, index), name));
    let place = Place::file(path).item("sets", index);
    problems_where(cx, ui, |it| it.place.is_within(&place));
    Some(())
}

/// A box to tick if a set has a case.
pub(super) fn membership(
    cx: &mut Cx,
    ui: &mut Ui,
    label: &str,
    (path, book, index): (&str, &Casebook, usize),
    case: &str,
) {
    let has_it = book.sets[index].cases.iter().any(|it| it == case);
    Form { cx, of: "the set", set: &setter(path, book) }.flag(
        ui,
        [label, "Tick it to put the case in the set"],
        has_it,
        |it, is_wanted| {
            it.sets[index].cases.retain(|it| it != case);
            it.sets[index].cases.extend(is_wanted.then(|| case.to_owned()));
        },
    );
}

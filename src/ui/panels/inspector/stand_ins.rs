//! The stand-ins as a whole: the values that they keep, and how each function is played.

use egui::Ui;
use sandtable_compiler::stand_ins::StandIn;
use sandtable_model::expression::Role;
use sandtable_model::{Catalog, Place, Project, StandIns};
use sandtable_project::{Edit, Symbol};

use super::lists::Variables;
use super::{problems_where, stand_in, title};
use crate::ui::shared::context::{Cx, Request};
use crate::ui::shared::view::{Declared, Subject};
use crate::ui::widgets::{self, Help, Row};

/// The project's own actions and predicates, each with its form.
fn functions(project: &Project) -> Vec<(&str, Subject)> {
    let mut found = Vec::new();
    for (path, catalog) in project.all::<Catalog>() {
        for kind in [Declared::Action, Declared::Predicate] {
            let names = kind.names(catalog).into_iter().enumerate();
            found.extend(
                names.map(|(index, name)| (name, Subject::Declared(path.to_owned(), kind, index))),
            );
        }
    }
    found
}

/// The form for a place among the stand-ins. A stand-in is shown with the function that it is for.
pub(super) fn subject_of(project: &Project, all: &StandIns, place: &Place) -> Subject {
    let action = || Some(&all.actions.get(place.index_in("actions")?)?.name);
    let name = action().or_else(|| Some(&all.predicates.get(place.index_in("predicates")?)?.name));
    let function = functions(project).into_iter().find(|it| name.is_some_and(|name| name == it.0));
    function.map_or_else(|| Subject::StandIns(place.file.clone()), |it| it.1)
}

pub(super) fn show(cx: &mut Cx, ui: &mut Ui, path: &str) -> Option<()> {
    let all = cx.session.project().get::<StandIns>(path).cloned().unwrap_or_default();
    let set = |stand_ins| Edit::SetStandIns { path: path.to_owned(), stand_ins };
    let mut scope = cx.symbols().stand_ins().scope(None);
    title(cx, ui, "Stand-ins", None);
    widgets::hint(
        ui,
        "They take your game's place in a rehearsal. Only stand-ins and scenarios can use their values.",
    );
    let (role, symbol) = (Role::FirstValue, &Symbol::Global);
    let make = |world_values| set(StandIns { world_values, ..all.clone() });
    let about = "What all agents share, such as a stock.";
    Variables { noun: "world value", about, items: &all.world_values, role, symbol, make: &make }
        .show(cx, ui, &mut scope);
    let make = |agent_values| set(StandIns { agent_values, ..all.clone() });
    let about = "What each agent has its own of.";
    Variables {
        noun: "per-agent value",
        about,
        items: &all.agent_values,
        role,
        symbol,
        make: &make,
    }
    .show(cx, ui, &mut scope);

    widgets::heading(ui, "Actions and predicates");
    let functions = functions(cx.session.project());
    if functions.is_empty() {
        widgets::hint(ui, "Declare your game's with + in the Catalog panel.");
    }
    for (name, subject) in &functions {
        let stand_in = cx.symbols().stand_ins().named(name).filter(|it| it.place.is_some());
        let badge = stand_in.filter(|it| it.error.is_some()).map(|_| cx.theme.severity(true));
        let detail = stand_in.map_or("no stand-in", |it| kind_name(cx, it));
        let row = Row { detail, badge, help: "Edit its stand-in", ..Row::new(name) }.show(ui, name);
        widgets::name(&row, &format!("Stand-in for {name}"));
        cx.requests.extend(row.clicked().then(|| Request::Inspect(subject.clone())));
    }
    problems_where(cx, ui, |problem| problem.place.file == path);
    let actions = all.actions.iter().map(|it| &it.name);
    for name in actions.chain(all.predicates.iter().map(|it| &it.name)) {
        let is_spare = cx.symbols().stand_ins().named(name).is_none_or(|it| it.place.is_none());
        let help = "It stands in for nothing in your catalog";
        if is_spare && ui.button(format!("Delete the stand-in for {name}")).help(help).clicked() {
            cx.requests.extend(stand_in::removal(cx, name).map(Request::Edit));
        }
    }
    Some(())
}

fn kind_name(cx: &Cx, stand_in: &StandIn) -> &'static str {
    match stand_in.mapped_to(cx.symbols().stand_ins().code()).is_empty() {
        _ if stand_in.by_hand => "by hand",
        true => "scripted",
        false => "in the sandbox",
    }
}

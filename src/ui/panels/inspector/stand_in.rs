//! The stand-in for one action or predicate of the project's own catalog.

use egui::Ui;
use sandtable_compiler::{CallableKind, Scope, Type};
use sandtable_model::expression::Role;
use sandtable_model::{ActionStandIn, PredicateStandIn, StandIns};
use sandtable_project::Edit;

use super::form::Form;
use super::{Set, changed, problems_where};
use crate::ui::shared::context::{Cx, Request};
use crate::ui::shared::defaults::stand_ins_home;
use crate::ui::shared::field::Field;
use crate::ui::shared::view::Subject;
use crate::ui::widgets::{self, Help};

const FIRST_RANGE: (f64, f64) = (0.0, 10.0);

/// The file that has a function's stand-in, or that is to have it.
fn file_of(cx: &Cx, name: &str) -> (String, StandIns) {
    let has_it =
        |it: &(&str, &StandIns)| it.1.action(name).is_some() || it.1.predicate(name).is_some();
    let found = cx.session.project().all::<StandIns>().find(has_it).map(|it| it.0.to_owned());
    let path = found.unwrap_or_else(|| stand_ins_home(cx));
    let document = cx.session.project().get::<StandIns>(&path).cloned().unwrap_or_default();
    (path, document)
}

/// The edit that deletes a function's stand-in, if it has one.
pub(super) fn removal(cx: &Cx, name: &str) -> Option<Edit> {
    let (path, old) = file_of(cx, name);
    let stand_ins = changed(&old, |it| {
        it.actions.retain(|it| it.name != name);
        it.predicates.retain(|it| it.name != name);
    });
    (stand_ins != old).then_some(Edit::SetStandIns { path, stand_ins })
}

/// Changes an entry, which is made if need be, and dropped once it says nothing.
fn change_entry<T: Clone + PartialEq>(
    entries: &mut Vec<T>,
    index: Option<usize>,
    blank: &T,
    change: &dyn Fn(&mut T),
) {
    let index = index.unwrap_or_else(|| {
        entries.push(blank.clone());
        entries.len() - 1
    });
    change(&mut entries[index]);
    entries.retain(|it| it != blank);
}

pub(super) fn show(cx: &mut Cx, ui: &mut Ui, name: &str) -> Option<()> {
    let function = cx.symbols().callable(name)?;
    let mut scope = cx.symbols().stand_ins().scope(Some(function));
    let (path, all) = file_of(cx, name);
    let set: Set<StandIns> =
        &|change| Edit::SetStandIns { path: path.clone(), stand_ins: changed(&all, change) };
    widgets::heading(ui, "Stand-in");
    widgets::hint(ui, "What takes your game's place in a rehearsal. It is never exported.");
    let (list, index) = if let CallableKind::Predicate(ty) = function.kind {
        let index = all.predicates.iter().position(|it| it.name == name);
        let blank = PredicateStandIn { name: name.to_owned(), ..PredicateStandIn::default() };
        let set: Set<_> =
            &|change| set(&|it| change_entry(&mut it.predicates, index, &blank, change));
        predicate(
            &mut Form { cx, of: name, set },
            ui,
            &mut scope,
            all.predicate(name).unwrap_or(&blank),
            ty,
        );
        ("predicates", index)
    } else {
        let index = all.actions.iter().position(|it| it.name == name);
        let blank = ActionStandIn { name: name.to_owned(), ..ActionStandIn::default() };
        let set: Set<_> = &|change| set(&|it| change_entry(&mut it.actions, index, &blank, change));
        let lasts = function.kind == CallableKind::LastingAction;
        action(
            &mut Form { cx, of: name, set },
            ui,
            &mut scope,
            all.action(name).unwrap_or(&blank),
            lasts,
        );
        ("actions", index)
    };
    if widgets::labelled(ui, "", "", |ui| {
        ui.link("The values that stand-ins keep…").help("Shows what they can read and change")
    })
    .clicked()
    {
        cx.ask(Request::Inspect(Subject::StandIns(path.clone())));
    }
    problems_where(cx, ui, |it| {
        it.place.file == path && index.is_some() && it.place.index_in(list) == index
    });
    Some(())
}

fn expression<T>(
    form: &mut Form<T>,
    ui: &mut Ui,
    (scope, role): (&mut Scope, Role),
    [what, text, hint, help]: [&str; 4],
    field: fn(&mut T) -> &mut String,
) {
    let (label, set) = (format!("{what} for {}", form.of), form.set);
    widgets::labelled(ui, what, help, |ui| {
        let typed = |text: &str| set(&|it| text.clone_into(field(it)));
        Field::new(ui, &label, text).hint(hint).expression(scope, role).show(form.cx, ui, typed)
    });
}

fn action(
    form: &mut Form<ActionStandIn>,
    ui: &mut Ui,
    scope: &mut Scope,
    it: &ActionStandIn,
    lasts: bool,
) {
    let hint = if lasts {
        "Such as the sandbox's MoveTo(place)"
    } else {
        "Such as stock -= 1, or Say(words)"
    };
    expression(
        form,
        ui,
        (scope, Role::Node),
        ["Does", &it.at_the_start, hint, "What happens when the action starts"],
        |it| &mut it.at_the_start,
    );
    // What an action was given while it lasted stays in view, so that it can be taken out.
    let is_shown = |text: &str| lasts || !text.is_empty();
    if is_shown(&it.seconds) {
        let texts =
            ["Seconds", &it.seconds, "Such as 2, or Random(1, 3)", "How long the action lasts"];
        expression(form, ui, (scope, Role::Argument), texts, |it| &mut it.seconds);
    }
    if is_shown(&it.fails_if) {
        let texts =
            ["Fails if", &it.fails_if, "Such as true, or Chance(0.1)", "When it ends as failed"];
        expression(form, ui, (scope, Role::Condition), texts, |it| &mut it.fails_if);
    }
    if is_shown(&it.then) {
        expression(
            form,
            ui,
            (scope, Role::Node),
            ["On success", &it.then, "Such as stock -= 1", "What happens when it ends as done"],
            |it| &mut it.then,
        );
    }
    if lasts || it.by_hand {
        form.line(ui, "", "", |form, ui| {
            form.flag(
                ui,
                ["By hand, with Done and Fail buttons", "You end it in the Sandbox panel"],
                it.by_hand,
                |it, is_on| it.by_hand = is_on,
            )
        });
    }
}

fn predicate(
    form: &mut Form<PredicateStandIn>,
    ui: &mut Ui,
    scope: &mut Scope,
    it: &PredicateStandIn,
    ty: Type,
) {
    let hint = match ty {
        Type::Bool => "Such as Time() > 10",
        Type::Handle(_) => "A number for each one, or null",
        _ => "A value, or a sense of the sandbox",
    };
    expression(
        form,
        ui,
        (scope, Role::Argument),
        ["Answers", &it.answer, hint, "What it answers in a rehearsal"],
        |it| &mut it.answer,
    );
    let is_a_number = matches!(ty, Type::Int | Type::Float);
    form.line(ui, "", "", |form, ui| {
        form.flag(
            ui,
            ["By hand, while the run plays", "You set its answer in the Sandbox panel"],
            it.by_hand,
            |it, is_on| {
                (it.by_hand, it.range) = (is_on, (is_on && is_a_number).then_some(FIRST_RANGE))
            },
        )
    });
    if let Some((least, most)) = it.range {
        form.line(ui, "Slider", "The range of its slider in the Sandbox panel", |form, ui| {
            form.number(ui, "Least", least, |it, least| it.range = Some((least, most)));
            widgets::aside(ui, "to");
            form.number(ui, "Most", most, |it, most| it.range = Some((least, most)));
        });
    }
}

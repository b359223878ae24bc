//! An action, predicate, event, group, enum, handle or attribute of the project's own catalog.

use egui::Ui;
use egui_phosphor::regular::TRASH;
use sandtable_compiler::Scope;
use sandtable_model::expression::Role;
use sandtable_model::{Catalog, Enumeration, Event, Group};
use sandtable_project::{Edit, Symbol};

use super::form::Form;
use super::lists::{MENU_WIDTH, Variables, row_menu};
use super::{
    RENAMES, Set, changed, help_field, name_field, name_to_type_over, number_field, parameters,
    phrase_field, problems_where, sentence, stand_in, title, type_choice,
};
use crate::ui::shared::context::{Cx, Request};
use crate::ui::shared::field::Field;
use crate::ui::shared::view::{Declared, Subject};
use crate::ui::widgets::{self, Help};

pub(super) fn show(
    cx: &mut Cx,
    ui: &mut Ui,
    path: &str,
    kind: Declared,
    index: usize,
) -> Option<()> {
    let catalog = cx.session.project().get::<Catalog>(path)?;
    let name = *kind.names(catalog).get(index)?;
    let set: Set<Catalog> =
        &|change| Edit::SetCatalog { path: path.to_owned(), catalog: changed(catalog, change) };
    let symbol = match kind {
        Declared::Action | Declared::Predicate | Declared::Event => Symbol::Callable(name.into()),
        Declared::Enum | Declared::Handle => Symbol::Type(name.into()),
        Declared::Attribute | Declared::Group => Symbol::Global(name.into()),
    };
    title(cx, ui, &widgets::sentence(kind.word()), Some(symbol.clone()));
    let label = format!("Name of the {}", kind.word());
    let bin = widgets::labelled(ui, "Name", RENAMES, |ui| {
        name_field(cx, Field::new(ui, &label, name), ui, ui.available_width() - MENU_WIDTH, symbol);
        widgets::icon_button(ui, TRASH, &format!("Delete this {}", kind.word()))
    });
    let help = help_of(&mut catalog.clone(), kind, index).clone();
    help_field(cx, ui, &help, |help| {
        set(&|catalog| help_of(catalog, kind, index).clone_from(&help))
    });
    match kind {
        Declared::Action => {
            phrase_field(cx, ui, "Phrase", &catalog.actions[index].phrase, |phrase| {
                set(&|catalog| catalog.actions[index].phrase.clone_from(&phrase))
            });
            let mut lasting = catalog.actions[index].lasting;
            let help = "It runs over several ticks, and ends as done, failed or cancelled";
            if widgets::labelled(ui, "", "", |ui| ui.checkbox(&mut lasting, "Lasting").help(help))
                .changed()
            {
                cx.edit(set(&|catalog| catalog.actions[index].lasting = lasting));
            }
            parameters::show(cx, ui, name, &catalog.actions[index].parameters);
        }
        Declared::Predicate => {
            let predicate = &catalog.predicates[index];
            phrase_field(cx, ui, "Phrase", &predicate.phrase, |phrase| {
                set(&|catalog| catalog.predicates[index].phrase.clone_from(&phrase))
            });
            if predicate.returns == "bool" {
                phrase_field(cx, ui, "Negation", &predicate.negation, |phrase| {
                    set(&|catalog| catalog.predicates[index].negation.clone_from(&phrase))
                });
            }
            if let Some(chosen) =
                widgets::labelled(ui, "Gives", "The kind of answer that your game gives", |ui| {
                    let returns = &catalog.predicates[index].returns;
                    type_choice(cx, ui, "Type that it gives", ui.available_width(), returns)
                })
            {
                cx.edit(set(&|catalog| catalog.predicates[index].returns.clone_from(&chosen)));
            }
            parameters::show(cx, ui, name, &catalog.predicates[index].parameters);
        }
        Declared::Event => event(cx, ui, &catalog.events[index], &|change| {
            set(&|it| change(&mut it.events[index]))
        }),
        Declared::Group => group(cx, ui, &catalog.groups[index], &|change| {
            set(&|it| change(&mut it.groups[index]))
        }),
        Declared::Enum => values(cx, ui, &catalog.enums[index], &|values| {
            set(&|it| it.enums[index].values.clone_from(&values))
        }),
        Declared::Handle => widgets::hint(
            ui,
            "A type whose values only your game understands, such as a door or an item.",
        ),
        Declared::Attribute => {
            let make = |default| set(&|it| it.attributes[index].default = default);
            let help = "What an agent has unless it is given another value";
            widgets::labelled(ui, "Default", help, |ui| {
                number_field(cx, ui, "Default", catalog.attributes[index].default, make)
            });
            let (attribute, mut form) =
                (&catalog.attributes[index], super::form::Form { cx, of: "the attribute", set });
            let (least, most) = attribute.range.unwrap_or((0.0, 1.0));
            form.line(ui, "Range", "Its least and its greatest value, and its unit", |form, ui| {
                let write = |catalog: &mut sandtable_model::Catalog, range| {
                    catalog.attributes[index].range = Some(range).filter(|it| *it != (0.0, 1.0))
                };
                form.number(ui, "Least", least, |it, least| write(it, (least, most)));
                widgets::aside(ui, "to");
                form.number(ui, "Greatest", most, |it, most| write(it, (least, most)));
                form.text(ui, "Unit", &attribute.unit, 64.0, |it, unit| {
                    it.attributes[index].unit = unit
                });
            });
        }
    }
    let is_a_function = matches!(kind, Declared::Action | Declared::Predicate);
    let list = format!("{}s", kind.word());
    problems_where(cx, ui, |problem| {
        problem.place.file == path && problem.place.index_in(&list) == Some(index)
    });
    if is_a_function {
        stand_in::show(cx, ui, name);
    }
    if bin.clicked() {
        let removal = set(&|catalog| remove(catalog, kind, index));
        cx.edit(match stand_in::removal(cx, name).filter(|_| is_a_function) {
            Some(also) => {
                Edit::Together { name: format!("delete {name}"), edits: vec![removal, also] }
            }
            None => removal,
        });
        cx.ask(Request::Inspect(Subject::Chart));
    }
    Some(())
}

fn help_of(catalog: &mut Catalog, kind: Declared, index: usize) -> &mut String {
    match kind {
        Declared::Action => &mut catalog.actions[index].help,
        Declared::Predicate => &mut catalog.predicates[index].help,
        Declared::Event => &mut catalog.events[index].help,
        Declared::Group => &mut catalog.groups[index].help,
        Declared::Enum => &mut catalog.enums[index].help,
        Declared::Handle => &mut catalog.handles[index].help,
        Declared::Attribute => &mut catalog.attributes[index].help,
    }
}

fn remove(catalog: &mut Catalog, kind: Declared, index: usize) {
    match kind {
        Declared::Action => drop(catalog.actions.remove(index)),
        Declared::Predicate => drop(catalog.predicates.remove(index)),
        Declared::Event => drop(catalog.events.remove(index)),
        Declared::Group => drop(catalog.groups.remove(index)),
        Declared::Enum => drop(catalog.enums.remove(index)),
        Declared::Handle => drop(catalog.handles.remove(index)),
        Declared::Attribute => drop(catalog.attributes.remove(index)),
    }
}

fn event(cx: &mut Cx, ui: &mut Ui, event: &Event, set: Set<Event>) {
    phrase_field(cx, ui, "Phrase", &event.phrase, |phrase| {
        set(&|it| it.phrase.clone_from(&phrase))
    });
    let help = "How long it waits for a condition to take it. After that it lapses.";
    Form { cx, of: "the event", set }.line(ui, "Keeps for", help, |form, ui| {
        form.optional_number(
            ui,
            "Seconds",
            event.keeps,
            &Event::USUAL_KEEPS.to_string(),
            |it, keeps| it.keeps = keeps,
        );
        widgets::aside(ui, "seconds");
    });
    parameters::show(cx, ui, &event.name, &event.parameters);
}

fn group(cx: &mut Cx, ui: &mut Ui, group: &Group, set: Set<Group>) {
    let (mut scope, make) =
        (Scope::global(cx.symbols()), |text: &str| set(&|it| it.per = text.to_owned()));
    let help = "Each value of this has a group of its own, such as one for each team";
    widgets::labelled(ui, "One for each", help, |ui| {
        ui.vertical(|ui| {
            sentence::show(cx, ui, ("per", 0), (&scope, Role::Per, &group.per), |text| make(&text));
            Field::new(ui, "One group for each", &group.per)
                .hint("One for all agents")
                .expression(&mut scope, Role::Per)
                .show(cx, ui, make);
        })
    });
    let shared = Variables {
        noun: "shared variable",
        about: "Values of which the whole group has one copy.",
        items: &group.shared,
        role: Role::Constant,
        symbol: &Symbol::Global,
        make: &|shared| set(&|it| it.shared.clone_from(&shared)),
    };
    shared.show(cx, ui, &mut scope);
}

fn values(cx: &mut Cx, ui: &mut Ui, enumeration: &Enumeration, make: &dyn Fn(Vec<String>) -> Edit) {
    let values = &enumeration.values;
    let texts = ["Values", "Add a value", "The choices that it offers."];
    if widgets::heading_with_add(ui, texts, values.is_empty()).clicked() {
        let name =
            name_to_type_over(cx, "NewValue", |name| values.iter().any(|value| value == name));
        cx.edit(make(changed(values, |values| values.push(name))));
    }
    for (index, name) in values.iter().enumerate() {
        let symbol = Symbol::Choice { of: enumeration.name.clone(), name: name.clone() };
        let row = |ui: &mut Ui| {
            name_field(
                cx,
                Field::row_name(ui, name),
                ui,
                ui.available_width() - MENU_WIDTH,
                symbol.clone(),
            );
            if let Some(change) = row_menu(cx, ui, name, (index, values.len()), Some(symbol)) {
                cx.edit(make(changed(values, |values| change.apply(values, index))));
            }
        };
        ui.push_id(index, |ui| ui.horizontal_top(row));
    }
}

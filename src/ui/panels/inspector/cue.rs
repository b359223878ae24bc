//! A cue: what it is about, when it is observed, and the values of its arguments.

use egui::Ui;
use sandtable_compiler::Scope;
use sandtable_model::Place;
use sandtable_model::cases::{About, Argument, Casebook, Cue, Level};
use sandtable_model::expression::Role;
use sandtable_project::{CaseEdit, Edit};

use super::casebook::setter;
use super::form::Form;
use super::lists::{MENU_WIDTH, NAME_WIDTH, row_menu};
use super::{RENAMES, Set, help_field, name_to_type_over, problems_where, title, type_choice};
use crate::ui::shared::context::Cx;
use crate::ui::shared::field::Field;
use crate::ui::widgets::{self, Help};

pub(super) fn show(cx: &mut Cx, ui: &mut Ui, path: &str, index: usize) -> Option<()> {
    let book = cx.session.project().get::<Casebook>(path)?;
    let (cue, set_book) = (book.cues.get(index)?, setter(path, book));
    let set: Set<Cue> = &|change| set_book(&|it| change(&mut it.cues[index]));
    title(cx, ui, "Cue", None);
    widgets::labelled(ui, "Name", RENAMES, |ui| {
        let field =
            Field::new(ui, "Name of the cue", &cue.name).width(ui.available_width() - MENU_WIDTH);
        field.show(cx, ui, |to| {
            Edit::Cases(CaseEdit::RenameCue { cue: cue.name.clone(), to: to.to_owned() })
        });
        super::casebook::entry_menu(cx, ui, "the cue", (index, book.cues.len()), |change| {
            set_book(&|it| change.apply(&mut it.cues, index))
        });
    });
    help_field(cx, ui, &cue.help, |help| set(&|it| it.help.clone_from(&help)));
    about(cx, ui, cue, set);
    let mut scope = Scope::global(cx.symbols());
    cue.about.iter().for_each(|it| scope.know(&it.name, &it.type_name));
    widgets::labelled(ui, "Observed if", "The condition under which an agent observes it", |ui| {
        let field = Field::new(ui, "Condition of the cue", &cue.when)
            .hint("always")
            .expression(&mut scope, Role::Condition);
        field.show(cx, ui, |text| set(&|it| text.clone_into(&mut it.when)));
    });
    let place = Place::file(path).item("cues", index);
    problems_where(cx, ui, |it| it.place.is_within(&place));

    let texts = ["Arguments", "Add an argument", "Details that tell observations apart."];
    if widgets::heading_with_add(ui, texts, cue.arguments.is_empty()).clicked() {
        let name = name_to_type_over(cx, "argument", |name| {
            cue.arguments.iter().any(|it| it.name == name)
        });
        cx.edit(set(&|it| it.arguments.push(Argument { name: name.clone(), values: Vec::new() })));
    }
    widgets::hint(
        ui,
        "Each takes the first of its values that holds, such as Near or Far. If none does, it is unknown.",
    );
    for index in 0..cue.arguments.len() {
        ui.separator();
        ui.push_id(index, |ui| argument(cx, ui, (cue, index), &mut scope, set));
    }
    Some(())
}

fn about(cx: &mut Cx, ui: &mut Ui, cue: &Cue, set: Set<Cue>) {
    Form { cx, of: "the cue", set }.line(ui, "", "", |form, ui| {
        let first = || About {
            name: "it".to_owned(),
            type_name: "any".to_owned(),
            each: false,
            value: "null".to_owned(),
        };
        form.flag(
            ui,
            [
                "It has a subject, such as a place or an enemy",
                "Lets a case act on what was observed",
            ],
            cue.about.is_some(),
            |it, has| it.about = has.then(first),
        );
    });
    let Some(about) = &cue.about else { return };
    let set: Set<About> = &|change| set(&|it| it.about.iter_mut().for_each(change));
    let help = "The name by which its conditions know what it is about";
    widgets::labelled(ui, "About", help, |ui| {
        let field = Field::new(ui, "Subject of the cue", &about.name).width(84.0);
        field.show(cx, ui, |to| {
            Edit::Cases(CaseEdit::RenameAbout { cue: cue.name.clone(), to: to.to_owned() })
        });
        if let Some(chosen) =
            type_choice(cx, ui, "Type of the subject", super::TYPE_WIDTH, &about.type_name)
        {
            cx.edit(set(&|it| it.type_name.clone_from(&chosen)));
        }
        Form { cx, of: "the cue", set }.flag(
            ui,
            ["one for each in a list", "Makes an observation for each item of a list"],
            about.each,
            |it, each| it.each = each,
        );
    });
    let help = "What it is about, such as a place or an agent";
    widgets::labelled(ui, if about.each { "The list" } else { "Which is" }, help, |ui| {
        let mut scope = Scope::global(cx.symbols());
        let field = Field::new(ui, "Value of the subject", &about.value)
            .expression(&mut scope, Role::Argument);
        field.show(cx, ui, |text| set(&|it| text.clone_into(&mut it.value)));
    });
}

fn argument(
    cx: &mut Cx,
    ui: &mut Ui,
    (cue, index): (&Cue, usize),
    scope: &mut Scope,
    set_cue: Set<Cue>,
) {
    let Argument { name, values } = &cue.arguments[index];
    let set: Set<Argument> = &|change| set_cue(&|it| change(&mut it.arguments[index]));
    widgets::line(ui, "A detail of the cue, such as its range", |ui| {
        Field::row_name(ui, name)
            .width(NAME_WIDTH)
            .show(cx, ui, |to| set(&|it| to.clone_into(&mut it.name)));
        let add = ui.button("+ Value").help("Add a value that it can have, such as Near");
        widgets::name(&add, &format!("Add a value to {name}"));
        if add.clicked() {
            let name = name_to_type_over(cx, "Value", |name| cue.argument_with(name).is_some());
            cx.edit(set(&|it| {
                it.values.push(Level { name: name.clone(), condition: String::new() })
            }));
        }
        if let Some(change) = row_menu(cx, ui, name, (index, cue.arguments.len()), None) {
            cx.edit(set_cue(&|it| change.apply(&mut it.arguments, index)));
        }
    });
    for (nth, Level { name, condition }) in values.iter().enumerate() {
        ui.push_id(nth, |ui| {
            widgets::line(ui, "A value, and the condition under which it is taken", |ui| {
                ui.add_space(14.0);
                let rename = |to: &str| {
                    Edit::Cases(CaseEdit::RenameValue {
                        cue: cue.name.clone(),
                        value: name.clone(),
                        to: to.to_owned(),
                    })
                };
                Field::row_name(ui, name).width(NAME_WIDTH - 14.0).show(cx, ui, rename);
                widgets::aside(ui, "if");
                Field::new(ui, &format!("Condition of {name}"), condition)
                    .hint("nothing above holds")
                    .width(ui.available_width() - MENU_WIDTH)
                    .expression(scope, Role::Condition)
                    .show(cx, ui, |text| set(&|it| text.clone_into(&mut it.values[nth].condition)));
                if let Some(change) = row_menu(cx, ui, name, (nth, values.len()), None) {
                    cx.edit(set(&|it| change.apply(&mut it.values, nth)));
                }
            })
        });
    }
}

//! A category's tree of descriptors, with their rules.

use egui::Ui;
use sandtable_compiler::Scope;
use sandtable_model::expression::Role;
use sandtable_model::{Category, Descriptor, Descriptors};
use sandtable_project::{Edit, Symbol};

use super::lists::{MENU_WIDTH, NAME_WIDTH, row_menu};
use super::{
    RENAMES, Set, changed, help_field, name_field, name_to_type_over, problems_where, title,
};
use crate::ui::shared::context::Cx;
use crate::ui::shared::field::Field;
use crate::ui::shared::view::Subject;
use crate::ui::widgets;

const INDENT: f32 = 14.0;

struct Tree<'t> {
    category: &'t Category,
    set: Set<'t, Category>,
}

pub(super) fn show(cx: &mut Cx, ui: &mut Ui, path: &str, index: usize) -> Option<()> {
    let file = cx.session.project().get::<Descriptors>(path)?;
    let category = file.categories.get(index)?;
    let save = |change: &dyn Fn(&mut Vec<Category>)| Edit::SetDescriptors {
        path: path.into(),
        descriptors: changed(file, |it| change(&mut it.categories)),
    };
    let set = |change: &dyn Fn(&mut Category)| save(&|categories| change(&mut categories[index]));
    let symbol = Symbol::Type(category.name.clone());
    title(cx, ui, "Category of descriptors", Some(symbol.clone()));
    widgets::labelled(ui, "Name", RENAMES, |ui| {
        let field = Field::new(ui, "Name of the category", &category.name);
        name_field(cx, field, ui, ui.available_width() - MENU_WIDTH, symbol);
        if let Some(change) = row_menu(cx, ui, &category.name, (index, file.categories.len()), None)
        {
            cx.edit(save(&|categories| change.apply(categories, index)));
            if let super::lists::RowChange::MoveTo(to) = change {
                cx.view.subject = Subject::Category(path.into(), to);
            }
        }
    });
    help_field(cx, ui, &category.help, |help| set(&|it| it.help.clone_from(&help)));
    let names: Vec<&str> = ["None in particular"]
        .into_iter()
        .chain(category.walk().into_iter().map(|(_, it)| it.name.as_str()))
        .collect();
    let current = category.initial.as_deref().unwrap_or(names[0]);
    let help = "The descriptor that an agent has until it is given another";
    if let Some(chosen) = widgets::labelled(ui, "Agents start", help, |ui| {
        widgets::choose(ui, "Agents start as", ui.available_width(), current, &names)
    }) {
        cx.edit(set(&|it| it.initial = (chosen > 0).then(|| names[chosen].to_owned())));
    }

    let tree = Tree { category, set: &set };
    let texts =
        ["Descriptors, and the rule for each", "Add a descriptor", "Kinds of agent, such as Calm."];
    if widgets::heading_with_add(ui, texts, category.descriptors.is_empty()).clicked() {
        tree.add(cx, &[]);
    }
    tree.level(cx, ui, &category.descriptors, &[]);
    if !category.descriptors.is_empty() {
        widgets::hint(
            ui,
            "An agent has a descriptor while its rule holds, such as calmness < 0.4, and otherwise the one that was last bound.",
        );
    }
    problems_where(cx, ui, |problem| {
        problem.place.file == path && problem.place.index_in("categories") == Some(index)
    });
    Some(())
}

impl Tree<'_> {
    /// Changes the children of the descriptor that a trail of positions leads to.
    fn change(&self, trail: &[usize], change: &dyn Fn(&mut Vec<Descriptor>)) -> Edit {
        (self.set)(&|category| {
            change(
                trail
                    .iter()
                    .fold(&mut category.descriptors, |level, index| &mut level[*index].descriptors),
            );
            let names: Vec<String> =
                category.walk().into_iter().map(|(_, it)| it.name.clone()).collect();
            category.initial.take_if(|initial| !names.contains(initial));
        })
    }

    fn add(&self, cx: &mut Cx, trail: &[usize]) {
        let name = name_to_type_over(cx, "NewDescriptor", |name| {
            self.category.walk().iter().any(|(_, it)| it.name == name)
        });
        cx.edit(self.change(trail, &|level| {
            level.push(Descriptor { name: name.clone(), ..Descriptor::default() })
        }));
    }

    fn level(&self, cx: &mut Cx, ui: &mut Ui, descriptors: &[Descriptor], trail: &[usize]) {
        for (index, descriptor) in descriptors.iter().enumerate() {
            let (name, own_trail) = (&descriptor.name, [trail, &[index]].concat());
            let symbol = Symbol::Choice { of: self.category.name.clone(), name: name.clone() };
            let row = |ui: &mut Ui| {
                ui.add_space(INDENT * trail.len() as f32);
                name_field(cx, Field::row_name(ui, name), ui, NAME_WIDTH, symbol.clone());
                let (label, mut scope) = (format!("Rule of {name}"), Scope::global(cx.symbols()));
                let field = Field::new(ui, &label, &descriptor.rule)
                    .hint("while…")
                    .help("An agent has this descriptor while this holds")
                    .expression(&mut scope, Role::Rule);
                field.width(ui.available_width() - 2.0 * MENU_WIDTH).show(cx, ui, |rule| {
                    self.change(trail, &|level| level[index].rule = rule.into())
                });
                if widgets::icon_button(
                    ui,
                    egui_phosphor::regular::PLUS,
                    &format!("Add a descriptor under {name}"),
                )
                .clicked()
                {
                    self.add(cx, &own_trail);
                }
                if let Some(change) =
                    row_menu(cx, ui, name, (index, descriptors.len()), Some(symbol))
                {
                    cx.edit(self.change(trail, &|level| change.apply(level, index)));
                }
            };
            ui.push_id(&own_trail, |ui| ui.horizontal_top(row));
            self.level(cx, ui, &descriptor.descriptors, &own_trail);
        }
    }
}

//! Lists that the forms share: bindings and steps, and variables.

use egui::{Popup, Ui};
use egui_phosphor::regular::DOTS_THREE_VERTICAL;
use sandtable_compiler::Scope;
use sandtable_model::Variable;
use sandtable_model::expression::Role;
use sandtable_project::{Edit, Symbol};

use super::{changed, name_field, name_to_type_over, type_choice};
use crate::ui::shared::context::{Cx, Request};
use crate::ui::shared::field::Field;
use crate::ui::widgets::{self, Help};

/// The room that a row's menu takes.
pub(super) const MENU_WIDTH: f32 = 30.0;
pub(super) const NAME_WIDTH: f32 = 112.0;

#[derive(Clone, Copy)]
pub(super) enum RowChange {
    MoveTo(usize),
    Delete,
}

impl RowChange {
    pub fn apply<T>(self, items: &mut Vec<T>, index: usize) {
        let item = items.remove(index);
        if let Self::MoveTo(to) = self {
            items.insert(to, item);
        }
    }
}

/// The menu at the end of a row.
pub(super) fn row_menu(
    cx: &mut Cx,
    ui: &mut Ui,
    name: &str,
    (index, count): (usize, usize),
    symbol: Option<Symbol>,
) -> Option<RowChange> {
    // The menus of a form stand in one column, however short their rows are.
    ui.add_space((ui.available_width() + ui.spacing().item_spacing.x - MENU_WIDTH).max(0.0));
    let button = widgets::bare_icon_button(ui, DOTS_THREE_VERTICAL, &format!("More for {name}"))
        .help(format!("Move or delete {name}"));
    let menu = Popup::menu(&button).show(|ui| {
        let help = "Lists each place that names it";
        let uses = symbol.filter(|_| widgets::button(ui, "Find uses", help).clicked());
        cx.requests.extend(uses.map(Request::FindUses));
        let next = (index + 1 < count).then_some(index + 1);
        let choices = [
            ("Move up", "Swaps it with the one above", index.checked_sub(1).map(RowChange::MoveTo)),
            ("Move down", "Swaps it with the one below", next.map(RowChange::MoveTo)),
            ("Delete", "Takes it out of this list", Some(RowChange::Delete)),
        ];
        choices
            .map(|(label, help, change)| {
                change.filter(|_| widgets::button(ui, label, help).clicked())
            })
            .into_iter()
            .flatten()
            .next()
    });
    menu?.inner
}

/// Bindings or steps, a field to each, and an empty one in which to type another.
pub(super) fn texts(
    cx: &mut Cx,
    ui: &mut Ui,
    scope: &mut Scope,
    role: Role,
    texts: &[String],
    make: impl Fn(Vec<String>) -> Edit,
) {
    let (noun, hint, help) = if role == Role::Step {
        ("Step", "Add a binding, an action or a call", "The steps run in order, in one tick")
    } else {
        ("Binding", "Add one: variable = value", "Gives a variable a value, as in count = 0")
    };
    widgets::heading(ui, &format!("{noun}s"));
    let texts = texts.to_vec();
    for index in 0..=texts.len() {
        let label = if index < texts.len() {
            format!("{noun} {}", index + 1)
        } else {
            format!("New {}", noun.to_lowercase())
        };
        widgets::line(ui, help, |ui| {
            let field = Field::new(ui, &label, texts.get(index).map_or("", String::as_str))
                .hint(hint)
                .expression(scope, role);
            field.width(ui.available_width() - MENU_WIDTH).show(cx, ui, |text| {
                let (before, after) = (&texts[..index], texts.iter().skip(index + 1).cloned());
                make(
                    before
                        .iter()
                        .cloned()
                        .chain((!text.is_empty()).then(|| text.to_owned()))
                        .chain(after)
                        .collect(),
                )
            });
            if let Some(change) = (index < texts.len())
                .then(|| row_menu(cx, ui, &label, (index, texts.len()), None))
                .flatten()
            {
                cx.edit(make(changed(&texts, |texts| change.apply(texts, index))));
            }
        });
    }
}

/// The help of a row, under it.
pub(super) fn remark(
    cx: &mut Cx,
    ui: &mut Ui,
    name: &str,
    help: &str,
    make: impl FnOnce(&str) -> Edit,
) {
    Field::new(ui, &format!("Help for {name}"), help)
        .remark()
        .hint("Add help")
        .help("A note for other authors on what it is for")
        .show(cx, ui, make);
}

/// Locals, globals or constants.
pub(super) struct Variables<'v> {
    pub noun: &'static str,
    /// A sentence on what they are for.
    pub about: &'static str,
    pub items: &'v Vec<Variable>,
    pub role: Role,
    pub symbol: &'v dyn Fn(String) -> Symbol,
    pub make: &'v dyn Fn(Vec<Variable>) -> Edit,
}

impl Variables<'_> {
    pub fn show(self, cx: &mut Cx, ui: &mut Ui, scope: &mut Scope) {
        let Self { noun, about, items, role, symbol, make } = self;
        let (title, add) = (format!("{noun}s"), format!("Add a {noun}"));
        if widgets::heading_with_add(ui, [&title, &add, about], items.is_empty()).clicked() {
            let name =
                name_to_type_over(cx, &format!("new_{}", noun.replace([' ', '-'], "_")), |name| {
                    scope.variables().any(|(other, _)| other == name)
                });
            cx.edit(make(changed(items, |items| items.push(Variable::new(&name, "float")))));
        }
        for (index, variable) in items.iter().enumerate() {
            let with = |change: &dyn Fn(&mut Variable)| {
                make(changed(items, |items| change(&mut items[index])))
            };
            let name = &variable.name;
            ui.push_id((noun, index), |ui| {
                widgets::line(ui, "The value that it starts with", |ui| {
                    name_field(cx, Field::row_name(ui, name), ui, NAME_WIDTH, symbol(name.clone()));
                    if let Some(chosen) = type_choice(
                        cx,
                        ui,
                        &format!("Type of {name}"),
                        super::TYPE_WIDTH,
                        &variable.type_name,
                    ) {
                        cx.edit(with(&|it| it.type_name.clone_from(&chosen)));
                    }
                    let label = format!("Value of {name}");
                    let field = Field::new(ui, &label, &variable.value)
                        .hint("first value")
                        .expression(scope, role);
                    field
                        .width(ui.available_width() - MENU_WIDTH)
                        .show(cx, ui, |value| with(&|it| it.value = value.into()));
                    if let Some(change) =
                        row_menu(cx, ui, name, (index, items.len()), Some(symbol(name.clone())))
                    {
                        cx.edit(make(changed(items, |items| change.apply(items, index))));
                    }
                });
                remark(cx, ui, name, &variable.help, |help| with(&|it| it.help = help.into()));
            });
        }
    }
}

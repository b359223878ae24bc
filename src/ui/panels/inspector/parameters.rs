//! The parameters of a behavior, or of an action or predicate of the project's own.

use egui::Ui;
use sandtable_compiler::Scope;
use sandtable_model::expression::Role;
use sandtable_model::{Direction, Parameter};
use sandtable_project::{Edit, Symbol};

use super::lists::{MENU_WIDTH, NAME_WIDTH, RowChange, remark, row_menu};
use super::{changed, name_field, name_to_type_over, type_choice};
use crate::ui::shared::context::Cx;
use crate::ui::shared::field::Field;
use crate::ui::widgets;

const DIRECTIONS: [(Direction, &str); 3] =
    [(Direction::In, "in"), (Direction::Out, "out"), (Direction::InOut, "in-out")];

const DIRECTION_HELP: &str =
    "In takes a value from the caller, out hands one back, and in-out does both";

pub(super) fn show(cx: &mut Cx, ui: &mut Ui, owner: &str, parameters: &[Parameter]) {
    let of = || owner.to_owned();
    let texts = ["Parameters", "Add a parameter", "Values that each call passes in."];
    if widgets::heading_with_add(ui, texts, parameters.is_empty()).clicked() {
        let name = name_to_type_over(cx, "new_parameter", |name| {
            parameters.iter().any(|it| it.name == name)
        });
        cx.edit(Edit::AddParameter {
            of: of(),
            parameter: Parameter { name, type_name: "float".into(), ..Parameter::default() },
        });
    }
    let mut scope = Scope::global(cx.symbols());
    for (index, parameter) in parameters.iter().enumerate() {
        let with = |change: &dyn Fn(&mut Parameter)| Edit::SetParameter {
            of: of(),
            index,
            parameter: changed(parameter, change),
        };
        let name = &parameter.name;
        let symbol = Symbol::Parameter { of: of(), name: name.clone() };
        ui.push_id(("parameter", index), |ui| {
            widgets::line(ui, "Its value in a call that leaves it out", |ui| {
                name_field(cx, Field::row_name(ui, name), ui, NAME_WIDTH, symbol.clone());
                if let Some(chosen) = type_choice(
                    cx,
                    ui,
                    &format!("Type of {name}"),
                    super::TYPE_WIDTH,
                    &parameter.type_name,
                ) {
                    cx.edit(with(&|it| it.type_name.clone_from(&chosen)));
                }
                if cx.symbols().is_behavior(owner) {
                    let (words, current) = (
                        DIRECTIONS.map(|(_, word)| word),
                        DIRECTIONS[parameter.direction as usize].1,
                    );
                    let texts = [&format!("Direction of {name}"), DIRECTION_HELP];
                    let chosen = widgets::choose_with_help(ui, texts, 70.0, current, &words);
                    chosen.into_iter().for_each(|chosen| {
                        cx.edit(with(&|it| it.direction = DIRECTIONS[chosen].0))
                    });
                }
                let label = format!("Default of {name}");
                let field = Field::new(ui, &label, &parameter.default)
                    .hint("default")
                    .expression(&mut scope, Role::Constant);
                field
                    .width(ui.available_width() - MENU_WIDTH)
                    .show(cx, ui, |text| with(&|it| it.default = text.into()));
                match row_menu(cx, ui, name, (index, parameters.len()), Some(symbol)) {
                    Some(RowChange::MoveTo(to)) => {
                        cx.edit(Edit::MoveParameter { of: of(), index, to })
                    }
                    Some(RowChange::Delete) => cx.edit(Edit::RemoveParameter { of: of(), index }),
                    None => {}
                }
            });
            remark(cx, ui, name, &parameter.help, |help| with(&|it| it.help = help.into()));
        });
    }
}

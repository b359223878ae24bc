//! A call's arguments as a form, for authors who would rather not write the expression.

use egui::Ui;
use sandtable_compiler::{Parameter, Scope, Type};
use sandtable_model::Direction;
use sandtable_model::expression::{Role, quote_name, quote_text};
use sandtable_project::Edit;
use sandtable_project::assist::{CallForm, is_plain_words};

use super::lists::MENU_WIDTH;
use crate::ui::shared::context::Cx;
use crate::ui::shared::field::Field;
use crate::ui::widgets;

/// Shows a field for each argument, if the text is one call of something that exists.
pub(super) fn show(
    cx: &mut Cx,
    ui: &mut Ui,
    scope: &mut Scope,
    text: &str,
    make: &dyn Fn(&str) -> Edit,
) {
    let symbols = cx.symbols();
    let Some((form, callable)) =
        CallForm::read(text).and_then(|form| symbols.callable(&form.name).map(|it| (form, it)))
    else {
        return;
    };
    if !callable.help.is_empty() {
        widgets::hint(ui, &callable.help);
    }
    for (index, parameter) in callable.parameters.iter().enumerate() {
        let with = |argument: &str| {
            let mut arguments = form.arguments.clone();
            arguments.resize(arguments.len().max(index + 1), String::new());
            arguments[index] = argument.to_owned();
            make(&CallForm { name: form.name.clone(), arguments }.to_text(symbols))
        };
        let argument = form.arguments.get(index).map_or("", String::as_str);
        let (label, hint) = (format!("Argument {}", parameter.name), hint(cx, parameter));
        let help = match parameter.help.as_str() {
            "" => format!("What this call gives {} as its {}", form.name, parameter.name),
            own => own.to_owned(),
        };
        widgets::labelled(ui, &parameter.name, &help, |ui| {
            let field = Field::new(ui, &label, argument)
                .hint(&hint)
                .width(ui.available_width() - MENU_WIDTH);
            let wants_words = parameter.ty == Type::Text
                || (parameter.ty == Type::Any && parameter.direction == Direction::In);
            // An event or a group is no expression by itself, and the whole call's problems are shown below.
            let is_a_name = callable.takes_an_event(index) || callable.takes_a_group(index);
            let wants_words = wants_words && !is_a_name;
            let mut judge = scope.clone();
            let as_typed = |text: &str| {
                if wants_words && is_plain_words(&mut judge, text) {
                    with(&quote_text(text))
                } else {
                    with(text)
                }
            };
            let role = if wants_words { Role::Words } else { Role::Argument };
            if is_a_name { field } else { field.expression(scope, role) }.show(cx, ui, as_typed);

            if let Some(chosen) = choices(cx, ui, scope, parameter) {
                cx.edit(with(&chosen));
            }
        });
    }
}

fn hint(cx: &Cx, parameter: &Parameter) -> String {
    let type_name = cx.symbols().type_name(parameter.ty);
    match (&parameter.default, parameter.direction) {
        (_, Direction::Out | Direction::InOut) => format!("a {type_name} variable"),
        (Some(default), _) => format!("{} if left empty", cx.symbols().literal(default)),
        (None, _) if parameter.ty == Type::Vector => "Vector(x, y)".to_owned(),
        (None, _) => type_name.to_owned(),
    }
}

/// A menu of the values, variables and predicates that fit a parameter.
fn choices(cx: &Cx, ui: &mut Ui, scope: &Scope, parameter: &Parameter) -> Option<String> {
    let fits = |ty: Type| {
        ty == parameter.ty
            || parameter.ty == Type::Any
            || (ty, parameter.ty) == (Type::Int, Type::Float)
    };
    let mut options: Vec<String> =
        scope.variables().filter(|(_, ty)| fits(*ty)).map(|(name, _)| quote_name(name)).collect();
    if parameter.direction == Direction::In {
        let flags =
            ["true", "false"].into_iter().filter(|_| parameter.ty == Type::Bool).map(str::to_owned);
        options.splice(
            0..0,
            cx.symbols().choices_of(parameter.ty).iter().map(|name| quote_name(name)).chain(flags),
        );
        let answers = |callable: &&sandtable_compiler::Callable| matches!(callable.kind, sandtable_compiler::CallableKind::Predicate(ty) if fits(ty));
        let predicates = cx
            .symbols()
            .callables()
            .filter(answers)
            .filter(|it| it.parameters.is_empty() && !it.is_built_in());
        options.extend(predicates.map(|predicate| format!("{}()", quote_name(&predicate.name))));
    }
    let button = |ui: &mut Ui| {
        widgets::icon_button(
            ui,
            egui_phosphor::regular::CARET_DOWN,
            &format!("Choose {}", parameter.name),
        )
    };
    let button = ui.add_enabled(!options.is_empty(), button);
    widgets::menu(&button, "Passes this as the argument", options.iter().map(String::as_str))
        .map(str::to_owned)
}

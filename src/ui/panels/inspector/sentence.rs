//! A formula's sentence, in which every stretch of words is a button for its slot's menu.

use egui::{Button, Id, Pos2, RichText, Ui};
use sandtable_compiler::{Scope, words};
use sandtable_model::expression::Role;
use sandtable_model::sentence::{Span, Tone};
use sandtable_project::Edit;

use crate::ui::shared::context::Cx;
use crate::ui::shared::slot_menu::{Reply, SlotMenu};
use crate::ui::widgets::{self, Help};

/// The menu that is open, with the id of its sentence and the place that it hangs from.
#[derive(Default)]
struct OpenMenu(Option<(Id, (Pos2, SlotMenu))>);

/// `key` tells it from the other sentences of the same `Ui`.
pub(super) fn show(
    cx: &mut Cx,
    ui: &mut Ui,
    key: (&str, usize),
    (scope, role, text): (&Scope, Role, &str),
    make: impl FnOnce(String) -> Edit,
) {
    let Some(mut spans) = words::sentence(scope.symbols(), text, role.is_a_test()) else { return };
    if spans.is_empty() {
        spans.push(Span { text: prompt(role).to_owned(), tone: Tone::Slot, source: Some(0..0) });
    }
    let id = ui.id().with(key);
    let mut menu =
        cx.states.get_mut::<OpenMenu>().0.take_if(|open| open.0 == id).map(|open| open.1);
    ui.horizontal_wrapped(|ui| {
        (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (1.0, 3.0);
        for Span { text: said, tone, source } in
            spans.into_iter().filter(|it| !it.text.trim().is_empty())
        {
            let words = RichText::new(said.trim()).color(cx.theme.tone(tone));
            let Some(source) = source else {
                ui.label(words);
                continue;
            };
            let button = ui.add(Button::new(words).frame_when_inactive(tone == Tone::Slot));
            widgets::name(&button, &format!("Change: {}", said.trim()));
            let at = button.rect.center_bottom();
            if button.help("Choose something else for these words, or add to them").clicked() {
                menu = Some((at, SlotMenu::new(text, source)));
            }
        }
    });
    let Some((at, mut menu)) = menu else { return };
    let stays_open = match menu.show(cx, ui, at, (scope, role, text)) {
        Reply::Open => true,
        Reply::Dismissed => false,
        Reply::Chosen { formula, goes_on } => {
            cx.edit(make(formula));
            goes_on
        }
    };
    if stays_open {
        cx.states.get_mut::<OpenMenu>().0 = Some((id, (at, menu)));
    }
}

fn prompt(role: Role) -> &'static str {
    match role {
        _ if role.is_a_test() => "choose what must hold",
        Role::List => "choose a list",
        Role::Weight | Role::Per => "choose a value",
        Role::Binding => "choose a variable to set",
        _ => "choose what to do",
    }
}

//! An element's sentence, in which every stretch of words is a button for its slot's menu.

use egui::{Button, RichText, Ui};
use sandtable_compiler::words;
use sandtable_model::sentence::{Span, Tone};
use sandtable_model::{Element, ElementKind};

use crate::ui::shared::context::{Cx, OpenChart};
use crate::ui::shared::slot_menu::SlotMenu;
use crate::ui::widgets::{self, Help};

#[derive(Default)]
struct OpenMenu(Option<SlotMenu>);

pub(super) fn show(cx: &mut Cx, ui: &mut Ui, chart: &OpenChart, element: &Element) {
    let mut menu = cx.states.get_mut::<OpenMenu>().0.take();
    for (index, text) in element.texts().enumerate() {
        let is_test =
            matches!(element.kind, ElementKind::Condition(_)) && index == element.bindings.len();
        let Some(mut spans) = words::sentence(cx.symbols(), text, is_test) else { continue };
        if spans.is_empty() {
            let prompt = if is_test { "choose what must hold" } else { "choose what to do" };
            spans.push(Span { text: prompt.to_owned(), tone: Tone::Slot, source: Some(0..0) });
        }
        ui.horizontal_wrapped(|ui| {
            (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (1.0, 3.0);
            for Span { text, tone, source } in
                spans.into_iter().filter(|it| !it.text.trim().is_empty())
            {
                let words = RichText::new(text.trim()).color(cx.theme.tone(tone));
                let Some(source) = source else {
                    ui.label(words);
                    continue;
                };
                let button = ui.add(Button::new(words).frame_when_inactive(tone == Tone::Slot));
                widgets::name(&button, &format!("Change: {}", text.trim()));
                let at = button.rect.center_bottom();
                if button.help("Choose something else for these words, or add to them").clicked() {
                    menu = Some(SlotMenu::new(cx, chart, &element.id, (index, source), at));
                }
            }
        });
    }
    cx.states.get_mut::<OpenMenu>().0 = menu.and_then(|menu| menu.show(cx, ui));
}

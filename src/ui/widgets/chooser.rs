//! A search field over a list, worked by keys or mouse.

use egui::{Key, Modifiers, TextEdit, Ui};

use super::{Row, hint, name, with_key};

const SHOWN_ROWS: usize = 10;

#[derive(Clone)]
pub struct Item {
    pub text: String,
    pub detail: String,
}

#[derive(Default)]
pub struct Chooser {
    query: String,
    highlighted: usize,
}

impl Item {
    pub fn new(text: &str, detail: &str) -> Self {
        Self { text: text.to_owned(), detail: detail.to_owned() }
    }
}

/// The items that hold every word of the query, each with its position. Those that begin with it come first.
pub fn ranked(items: &[Item], query: &str) -> Vec<(Item, usize)> {
    let query = query.trim().to_lowercase();
    let rank = |item: &Item| {
        let text = item.text.to_lowercase();
        let is_whole = text.split('(').next() == Some(&query);
        let holds = |text: &str| query.split_whitespace().all(|word| text.contains(word));
        [is_whole, text.starts_with(&query), holds(&text), holds(&item.detail.to_lowercase())]
            .iter()
            .position(|fits| *fits)
    };
    let mut found: Vec<_> =
        items.iter().enumerate().filter_map(|(index, item)| Some((rank(item)?, index))).collect();
    found.sort_unstable();
    found.into_iter().map(|(_, index)| (items[index].clone(), index)).collect()
}

/// Moves a highlight with the arrow keys and the wheel, and gives the rows to show round it.
pub fn steer(
    ui: &Ui,
    highlighted: &mut usize,
    count: usize,
    shown: usize,
) -> std::ops::Range<usize> {
    let presses = |key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key));
    let (down, up) = (presses(Key::ArrowDown), presses(Key::ArrowUp));
    let notch = |event: &egui::Event| match event {
        egui::Event::MouseWheel { delta, .. } if delta.y != 0.0 => -delta.y.signum() as isize,
        _ => 0,
    };
    let wheel: isize = ui.input(|input| input.events.iter().map(notch).sum());
    *highlighted = (*highlighted + down)
        .saturating_sub(up)
        .saturating_add_signed(wheel)
        .min(count.saturating_sub(1));
    let first = highlighted.saturating_sub(shown / 2).min(count.saturating_sub(shown));
    first..count.min(first + shown)
}

impl Chooser {
    /// Shows the list, and gives what was chosen. `find` gives the items for a query, each with its meaning.
    pub fn show<T>(
        &mut self,
        ui: &mut Ui,
        prompt: &str,
        find: impl FnOnce(&str) -> Vec<(Item, T)>,
    ) -> Option<T> {
        let is_entered = ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Enter));
        let id = ui.id().with("query");
        ui.memory_mut(|memory| memory.request_focus(id));
        let field = ui.add(
            TextEdit::singleline(&mut self.query)
                .id(id)
                .hint_text(prompt)
                .margin(6)
                .desired_width(f32::INFINITY),
        );
        name(&field, prompt);
        if field.changed() {
            self.highlighted = 0;
        }
        let mut found = find(&self.query);
        let rows = steer(ui, &mut self.highlighted, found.len(), SHOWN_ROWS);
        let mut chosen = (is_entered && !found.is_empty()).then_some(self.highlighted);
        for index in rows.clone() {
            let Item { text, detail } = &found[index].0;
            let is_selected = index == self.highlighted;
            let help = &with_key("Chooses it", if is_selected { "Enter" } else { "" });
            if (Row { detail, is_selected, help, ..Row::new(text) }).show(ui, index).clicked() {
                chosen = Some(index);
            }
        }
        match found.len() - rows.end {
            0 if found.is_empty() => hint(ui, "Nothing matches. Try fewer letters."),
            0 => {}
            more => hint(ui, &format!("{more} more: type, scroll, or use the arrow keys")),
        }
        chosen.map(|index| found.swap_remove(index).1)
    }
}

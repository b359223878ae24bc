//! A search field over a list, worked by keys or mouse.

use std::cmp::Reverse;
use std::ops::ControlFlow;

use egui::{Area, Frame, Id, Key, Modifiers, Order, Pos2, TextEdit, Ui};
use nucleo_matcher::pattern::{AtomKind, CaseMatching, Normalization, Pattern};
use nucleo_matcher::{Matcher, Utf32Str};

use super::{Row, hint, name, with_key};
use crate::ui::theme::ROW_HEIGHT;

const POPUP_WIDTH: f32 = 340.0;
/// The height of a popup without its rows.
const POPUP_TRIM: f32 = 72.0;
const SHOWN_ROWS: usize = 10;

#[derive(Clone)]
pub struct Item {
    pub text: String,
    pub detail: String,
    /// Further words that find it, such as its help. They are not shown, and must be typed as they stand.
    pub keywords: String,
    /// What a formula calls it, if its text is in words.
    name: String,
}

#[derive(Default)]
pub struct Chooser {
    query: String,
    highlighted: usize,
    has_been_shown: bool,
    /// How many of the usual rows are left out, so that a popup does not cover what it hangs from.
    rows_spared: usize,
}

impl Item {
    pub fn new(text: &str, detail: &str) -> Self {
        Self {
            text: text.to_owned(),
            detail: detail.to_owned(),
            keywords: String::new(),
            name: String::new(),
        }
    }

    pub fn found_by(self, keywords: &str) -> Self {
        Self { keywords: keywords.to_lowercase(), ..self }
    }

    /// Lets it be found by a name as well as by its text.
    pub fn named(self, name: &str) -> Self {
        Self { name: name.to_owned(), ..self }
    }

    /// Whether each word of a query stands in its text, its detail or its name.
    pub fn shows_the_words_of(&self, query: &str) -> bool {
        self.clone().found_by("").has_the_words_of(query)
    }

    /// The same, or in its keywords.
    pub fn has_the_words_of(&self, query: &str) -> bool {
        let line =
            format!("{} {} {} {}", self.text, self.detail, self.name, self.keywords).to_lowercase();
        query.to_lowercase().split_whitespace().all(|word| line.contains(word))
    }
}

/// The items that match a query fuzzily, each with its position. The best come first.
pub fn ranked(items: &[Item], query: &str) -> Vec<(Item, usize)> {
    let pattern = Pattern::new(query, CaseMatching::Ignore, Normalization::Smart, AtomKind::Fuzzy);
    let (mut matcher, mut buffer) = (Matcher::default(), Vec::new());
    matcher.config.prefer_prefix = true;
    let mut rank = |item @ Item { text, detail, name, .. }: &Item| {
        let lines = [&format!("{text} {detail}"), name];
        let scores =
            lines.map(|line| pattern.score(Utf32Str::new(line, &mut buffer), &mut matcher));
        let score = scores.into_iter().max()?;
        let has_the_words = item.has_the_words_of(query);
        let score = score.or(has_the_words.then_some(0))?;
        // A name that is typed in full scores no higher than the longer ones that begin with it.
        let is_whole = [text.split('(').next()?, name]
            .iter()
            .any(|it| !it.is_empty() && it.eq_ignore_ascii_case(query.trim()));
        let shows_the_words = has_the_words && item.shows_the_words_of(query);
        Some(Reverse((is_whole, shows_the_words, has_the_words, score)))
    };
    let mut found: Vec<_> =
        items.iter().enumerate().filter_map(|(index, item)| Some((rank(item)?, index))).collect();
    found.sort_unstable();
    found.into_iter().map(|(_, index)| (items[index].clone(), index)).collect()
}

/// Moves a highlight with the arrow keys and the wheel, and gives the rows to show round it.
pub fn move_highlight(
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
    /// Shows the list above all panels, until something is chosen or it is dismissed. `at` is the middle of its top edge.
    pub fn show_as_popup<T>(
        &mut self,
        ui: &Ui,
        (id, at): (Id, Pos2),
        prompt: &str,
        find: impl FnOnce(&str) -> Vec<(Item, T)>,
    ) -> ControlFlow<Option<T>> {
        let room = ui.ctx().content_rect().bottom() - at.y - POPUP_TRIM;
        self.rows_spared = SHOWN_ROWS - ((room / ROW_HEIGHT) as usize).clamp(4, SHOWN_ROWS);
        let corner = at - egui::vec2(POPUP_WIDTH / 2.0, 0.0);
        let area = Area::new(id).order(Order::Foreground).fixed_pos(corner).constrain(true);
        let list = |ui: &mut Ui| {
            ui.set_width(POPUP_WIDTH);
            self.show(ui, prompt, find)
        };
        let shown = area.show(ui.ctx(), |ui| Frame::popup(ui.style()).show(ui, list).inner);
        let is_pressed_outside =
            ui.input(|input| input.pointer.any_pressed()) && !shown.response.contains_pointer();
        let is_dismissed = ui.input(|input| input.key_pressed(Key::Escape))
            || (std::mem::replace(&mut self.has_been_shown, true) && is_pressed_outside);
        if shown.inner.is_some() || is_dismissed {
            // Or keys that were typed ahead would be let through for a field that is gone.
            super::drop_focus(ui.ctx());
            ControlFlow::Break(shown.inner)
        } else {
            ControlFlow::Continue(())
        }
    }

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
        let rows =
            move_highlight(ui, &mut self.highlighted, found.len(), SHOWN_ROWS - self.rows_spared);
        let mut chosen = (is_entered && !found.is_empty()).then_some(self.highlighted);
        for index in rows.clone() {
            let Item { text, detail, .. } = &found[index].0;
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_whole_name_comes_first_then_a_beginning_and_abbreviations_match() {
        let items = [("Remove", ""), ("MoveTo", "action"), ("Move", ""), ("Größe…", "behavior")];
        let items = items.map(|(text, detail)| Item::new(text, detail));
        let found = |query| ranked(&items, query).iter().map(|it| it.1).collect::<Vec<_>>();
        assert_eq!(found(""), [0, 1, 2, 3]);
        assert_eq!(found("move"), [2, 1, 0]);
        assert_eq!(found("mvto"), [1]);
        assert_eq!(found("behavior GRÖ"), [3]);
        assert_eq!(found("!move"), [0; 0]);
        let items = [Item::new("VisibleEnemy", "").found_by("The nearest enemy in sight")];
        assert_eq!([ranked(&items, "Nearest").len(), ranked(&items, "nrst").len()], [1, 0]);
    }
}

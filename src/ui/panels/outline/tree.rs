//! The outline as rows that open and shut. Only the rows in view are laid out.

use std::collections::HashSet;

use egui::style::ScrollAnimation;
use egui::{Align2, Key, Rect, Response, ScrollArea, Ui, pos2, vec2};
use egui_phosphor::regular::{ARROW_COUNTER_CLOCKWISE, CARET_DOWN, CARET_RIGHT};
use sandtable_model::counted;
use sandtable_project::outline::{Fold, Outline, RowId, Tree};
use sandtable_runtime::AgentView;

use super::marks;
use crate::ui::shared::context::{Cx, Request};
use crate::ui::shared::view::Navigation;
use crate::ui::theme::{self, ROW_HEIGHT};
use crate::ui::widgets::{self, Row};

const INDENT: f32 = 12.0;
/// Deeper rows are indented no further, so that their names can still be read.
const MOST_INDENT_SHARE: f32 = 0.45;
const CARET_WIDTH: f32 = 18.0;

#[derive(Default)]
pub(super) struct TreeView {
    tree: Tree,
    /// The rows that the author has opened or shut.
    flipped: HashSet<RowId>,
    /// The open chart's row, when the list last scrolled to it.
    scrolled_to: Option<RowId>,
    /// The row that a key has sent the focus to, until it is in view.
    to_focus: Option<usize>,
}

impl TreeView {
    pub fn refresh(&mut self, outline: &Outline) {
        (self.tree, self.to_focus) = (outline.tree(&self.flipped), None);
    }

    pub fn show(&mut self, cx: &mut Cx, ui: &mut Ui, outline: &Outline) {
        let rows = &self.tree.rows;
        let occupants =
            marks::occupants(cx, |stack| outline.row_of(&self.tree, stack.iter().copied()));
        let trail =
            cx.view.callers.iter().chain(&cx.view.chart).map(|chart| chart.behavior.as_str());
        let open = outline.row_of(&self.tree, trail);
        let open_id = open.map(|row| rows[row].id);
        let has_moved = std::mem::replace(&mut self.scrolled_to, open_id) != open_id;
        // A running agent moves too often for the list to follow it.
        let is_following = cx.view.follows_agent && cx.run.is_moving();
        let wanted = self.to_focus.or(open.filter(|_| has_moved && !is_following));

        // The heading takes the line of the first tree that no scenario reaches.
        let heading = rows
            .iter()
            .position(|row| row.depth == 0 && !outline.behaviors[row.behavior].is_reached);
        let is_below_heading =
            |position: usize| usize::from(heading.is_some_and(|at| at <= position));
        let count = rows.len() + usize::from(heading.is_some());
        let mut to_flip = None;
        ui.spacing_mut().item_spacing.y = 0.0;
        ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW_HEIGHT, count, |ui, lines| {
            if let Some(row) = wanted {
                let down = (row + is_below_heading(row)) as f32 - lines.start as f32;
                let corner = ui.max_rect().min + vec2(0.0, down * ROW_HEIGHT);
                let rect = Rect::from_min_size(corner, vec2(0.0, ROW_HEIGHT));
                ui.scroll_to_rect_animation(rect, None, ScrollAnimation::none());
            }
            for line in lines {
                if heading == Some(line) {
                    widgets::kept_together(ui, ui.available_width(), |ui| {
                        ui.set_min_height(ROW_HEIGHT);
                        ui.label(widgets::heading_text("No scenario reaches"));
                    });
                    continue;
                }
                let position = line - is_below_heading(line);
                let agents = occupants.get(&position).map_or(&[][..], Vec::as_slice);
                let (response, caret) = self.row(cx, ui, outline, position, open, agents);
                if self.to_focus.take_if(|row| *row == position).is_some() {
                    response.request_focus();
                } else if self.act(cx, ui, outline, position, &response, caret) {
                    to_flip = Some(self.tree.rows[position].id);
                }
            }
        });
        if let Some(id) = to_flip {
            if !self.flipped.remove(&id) {
                self.flipped.insert(id);
            }
            self.refresh(outline);
        }
        if to_flip.is_some() || self.to_focus.is_some() {
            ui.ctx().request_repaint();
        }
    }

    /// Shows a row, and gives the area of its caret too.
    fn row(
        &self,
        cx: &Cx,
        ui: &mut Ui,
        outline: &Outline,
        position: usize,
        open: Option<usize>,
        agents: &[AgentView],
    ) -> (Response, Rect) {
        let row = self.tree.rows[position];
        let entry = &outline.behaviors[row.behavior];
        let indent = (INDENT * row.depth as f32).min(MOST_INDENT_SHARE * ui.available_width());
        let variants =
            if entry.variants > 1 { counted(entry.variants, "variant") } else { String::new() };
        let is_open = cx.view.chart.as_ref().is_some_and(|chart| chart.behavior == entry.name);
        let response = Row {
            detail: &variants,
            help: &marks::tooltip(entry, agents),
            margins: [indent + CARET_WIDTH + 2.0, marks::tokens_width(agents)],
            is_bold: row.depth == 0 && entry.is_started,
            is_selected: is_open && open == Some(position),
            ..Row::new(&entry.name)
        }
        .show(ui, row.id);
        ui.ctx().accesskit_node_builder(response.id, |node| {
            node.set_level(row.depth + 1);
            if matches!(row.fold, Fold::Open | Fold::Shut) {
                node.set_expanded(row.fold == Fold::Open);
            }
        });

        let (rect, painter) = (response.rect, ui.painter());
        let caret =
            Rect::from_min_size(rect.min + vec2(indent, 0.0), vec2(CARET_WIDTH, ROW_HEIGHT));
        let glyph = match row.fold {
            Fold::Leaf => "",
            Fold::Open => CARET_DOWN,
            Fold::Shut => CARET_RIGHT,
            Fold::Recursive => ARROW_COUNTER_CLOCKWISE,
        };
        let font = egui::FontId::new(12.0, theme::icons());
        painter.text(caret.center(), Align2::CENTER_CENTER, glyph, font, cx.theme.weak_text);
        let stripe =
            Rect::from_center_size(pos2(caret.right() + 2.5, rect.center().y), vec2(3.0, 13.0));
        marks::paint_stripe(cx, painter, stripe, entry);
        marks::paint_tokens(cx, painter, rect.right_center() - vec2(3.0, 0.0), agents);
        (response, caret)
    }

    /// Acts on a row's clicks and keys. Gives whether it is to open or shut.
    fn act(
        &mut self,
        cx: &mut Cx,
        ui: &Ui,
        outline: &Outline,
        position: usize,
        response: &Response,
        caret: Rect,
    ) -> bool {
        let (row, last) = (self.tree.rows[position], self.tree.rows.len() - 1);
        if response.clicked() {
            let is_on_caret = response.interact_pointer_pos().is_some_and(|at| caret.contains(at));
            if is_on_caret && matches!(row.fold, Fold::Open | Fold::Shut) {
                return true;
            }
            let chart = |behavior: usize| marks::chart_of(cx, &outline.behaviors[behavior]);
            let callers = self.tree.callers(position).into_iter().map(|row| chart(row.behavior));
            let navigation = Navigation::Through(callers.collect(), chart(row.behavior));
            cx.ask(Request::Go(navigation));
        }
        if !response.has_focus() {
            return false;
        }
        let (step, is_pressed) =
            (widgets::arrow_keys(ui, response), |key| ui.input(|input| input.key_pressed(key)));
        self.to_focus = match row.fold {
            Fold::Shut if step.x > 0.0 => return true,
            Fold::Open if step.x < 0.0 => return true,
            Fold::Open if step.x > 0.0 => Some(position + 1),
            _ if step.x < 0.0 => row.parent,
            _ if step.y != 0.0 => Some(position.saturating_add_signed(-step.y as isize).min(last)),
            _ if is_pressed(Key::Home) => Some(0),
            _ if is_pressed(Key::End) => Some(last),
            _ => self.to_focus,
        };
        false
    }
}

//! What stands round the edges of a map: the key, the scale, a message, and the floors.

use egui::{Align, Align2, Button, Color32, Layout, Rect, Sense, Ui, UiBuilder, Vec2, pos2, vec2};
use egui_phosphor::regular::FRAME_CORNERS;

use super::{Camera, MapViewport};
use crate::picture::{MapStyle, round_length_m};
use crate::ui::widgets::{self, Help};

impl MapViewport {
    /// Ends the picture, with the key along the bottom in as many rows as it needs, and the scale on the right.
    pub fn key(&self, entries: impl IntoIterator<Item = (MapStyle, &'static str)>) {
        self.paint_waiting_names();
        let (rect, colour) = (self.rect().shrink(8.0), self.theme.weak_text);
        let length_m = round_length_m(90.0 / self.scale);
        let label = format!("{} m", (length_m * 100.0).round() / 100.0);
        let label =
            self.tag(&label, colour, |size| Align2::RIGHT_BOTTOM.anchor_size(rect.max, size));
        let (y, bar_left) = (label.center().y, label.left() - 2.0 - self.points(length_m));
        self.painter.hline(bar_left..=label.left() - 2.0, y, (1.5, colour));
        let (mut x, mut y) = (rect.left(), y);
        for (style, name) in entries {
            if x + 34.0 + 6.0 * name.len() as f32 > bar_left {
                (x, y) = (rect.left(), y - 19.0);
            }
            let sample = if let MapStyle::Cell(_) = style { 10.0 } else { 20.0 };
            match style {
                MapStyle::Cell(_) => {
                    let square =
                        Rect::from_center_size(pos2(x + sample / 2.0, y), Vec2::splat(sample));
                    self.painter.rect_filled(square, 1, self.fill_of(style));
                }
                _ => self.line(&[pos2(x, y), pos2(x + sample, y)], style),
            }
            x = self
                .tag(name, colour, |size| {
                    Align2::LEFT_CENTER.anchor_size(pos2(x + sample + 2.0, y), size)
                })
                .right()
                + 8.0;
        }
    }

    pub fn message(&self, text: &str, colour: Color32) {
        self.tag(text, colour, |size| {
            Align2::CENTER_TOP.anchor_size(self.rect().center_top() + vec2(0.0, 6.0), size)
        });
    }
}

impl Camera {
    /// Shows the buttons in the top right corner, which fit the map and choose a floor up to the given one.
    pub fn buttons(&mut self, ui: &mut Ui, viewport: &MapViewport, top_floor: u8) {
        self.floor = self.floor.min(top_floor);
        let mut ui = ui.new_child(
            UiBuilder::new()
                .max_rect(viewport.rect().shrink(6.0))
                .layout(Layout::top_down(Align::Max)),
        );
        // It takes drags too, or a press on a button would also begin a stroke on the map.
        ui.scope_builder(UiBuilder::new().sense(Sense::click_and_drag()), |ui| {
            self.column(ui, top_floor)
        });
    }

    fn column(&mut self, ui: &mut Ui, top_floor: u8) {
        const MOST_SHOWN: u8 = 7;
        ui.spacing_mut().item_spacing.y = 3.0;
        if self.chosen.is_some()
            && widgets::icon_button(ui, FRAME_CORNERS, "Show the whole map").clicked()
        {
            self.fit();
        } else if self.chosen.is_none() {
            ui.add_space(25.0);
        }
        let lowest = self.floor.saturating_sub(MOST_SHOWN / 2);
        for floor in (lowest..=top_floor.min(lowest.saturating_add(MOST_SHOWN - 1)))
            .rev()
            .filter(|_| top_floor > 0)
        {
            let name =
                if floor == 0 { "Ground floor".to_owned() } else { format!("Floor {floor}") };
            let button = ui.add(
                Button::new(floor.to_string())
                    .selected(floor == self.floor)
                    .min_size(vec2(24.0, 22.0)),
            );
            widgets::name(&button, &name);
            if button.help(format!("{name}: show what is on it")).clicked() {
                self.floor = floor;
            }
        }
    }
}

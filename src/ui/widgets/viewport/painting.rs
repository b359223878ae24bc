//! Marks as egui's shapes.

use egui::text::LayoutJob;
use egui::{Align, Align2, Color32, FontId, Mesh, Pos2, Rect, Shape, Stroke, Vec2, vec2};

use egui_phosphor::regular as icons;

use super::{MapViewport, Side};
use crate::picture::{Appearance, MapStyle, Mark};
use crate::ui::theme;

/// At this many points to a metre, walls have the widths of their styles. They grow and shrink with the map, within bounds.
const FULL_WEIGHT_SCALE: f64 = 16.0;
/// With fewer points to a metre, there is no room for seams, the swing of doors or the names of markers.
const LEAST_SCALE_FOR_DETAIL: f64 = 9.0;
/// With fewer, markers are left out.
const LEAST_SCALE_FOR_MARKERS: f64 = 1.5;

/// A small thing that stands or lies on a map.
#[derive(Clone, Copy)]
pub enum Fitting {
    Item,
    Device { is_on: bool, is_a_siren: bool },
    Lamp { is_on: bool },
    RoomName,
}

fn colour(rgba: u32) -> Color32 {
    let [red, green, blue, alpha] = rgba.to_be_bytes();
    Color32::from_rgba_unmultiplied(red, green, blue, alpha)
}

impl MapViewport {
    pub fn fill_of(&self, style: MapStyle) -> Color32 {
        colour(style.appearance(self.is_dark).fill)
    }

    pub fn line_colour(&self, style: MapStyle) -> Color32 {
        colour(style.appearance(self.is_dark).line)
    }

    pub fn paint<'m>(&self, marks: impl IntoIterator<Item = &'m Mark>) {
        let placed = |points: &[[f64; 2]]| points.iter().map(|it| self.at(*it)).collect::<Vec<_>>();
        for mark in marks {
            match mark {
                Mark::Strokes(_, MapStyle::Seam)
                | Mark::Line(_, MapStyle::DoorSwing | MapStyle::WallShadow)
                    if self.scale < LEAST_SCALE_FOR_DETAIL => {}
                Mark::RoomName(corner, width_m, name) => {
                    self.room_name(self.at(*corner), self.points(*width_m), name)
                }
                Mark::Shading { origin, spacing_m, columns, light } => {
                    self.shading(*origin, *spacing_m, *columns, light)
                }
                Mark::Credit(credit) => {
                    let corner = self.rect().right_bottom() - vec2(8.0, 28.0);
                    self.tag(credit, self.theme.weak_text, |size| {
                        egui::Align2::RIGHT_BOTTOM.anchor_size(corner, size)
                    });
                }
                Mark::Area(outline, style) => self.area(placed(outline), *style),
                Mark::Line(points, style) => self.line(&placed(points), *style),
                Mark::Strokes(lines, style) => {
                    lines.iter().for_each(|it| self.line(&it.map(|end| self.at(end)), *style))
                }
                Mark::Disc(middle, radius_m, style) => {
                    let Appearance { fill, line, width, .. } = style.appearance(self.is_dark);
                    if !self.rect().expand(self.points(*radius_m)).contains(self.at(*middle)) {
                        continue;
                    }
                    self.painter.circle(
                        self.at(*middle),
                        self.points(*radius_m).max(1.0),
                        colour(fill),
                        (width, colour(line)),
                    );
                }
                Mark::Cells(middles, side_m, style) => {
                    let (mut mesh, size) =
                        (Mesh::default(), Vec2::splat(self.points(*side_m).clamp(1.0, 10.0)));
                    let squares =
                        middles.iter().map(|it| Rect::from_center_size(self.at(*it), size));
                    let fill = self.fill_of(*style);
                    for square in squares.filter(|it| it.intersects(self.rect())) {
                        // Large enough to show that it is not turned with the grid, it is drawn round.
                        if size.x > 4.5 {
                            self.painter.circle_filled(square.center(), size.x * 0.55, fill);
                        } else {
                            mesh.add_colored_rect(square, fill);
                        }
                    }
                    self.painter.add(mesh);
                }
                Mark::Pin(point, caption, style) => self.pin(self.at(*point), caption, *style),
            }
        }
    }

    fn shading(&self, origin: [f64; 2], spacing_m: f64, columns: usize, light: &[f32]) {
        let (mut mesh, corner, step) = (Mesh::default(), self.at(origin), self.points(spacing_m));
        let [sun, shade] = if self.is_dark {
            [Color32::from_rgba_unmultiplied(190, 215, 150, 70), Color32::from_black_alpha(150)]
        } else {
            [Color32::from_white_alpha(190), Color32::from_rgba_unmultiplied(40, 60, 40, 90)]
        };
        for (index, light) in light.iter().enumerate() {
            let (column, row) = (index % columns, index / columns);
            let colour = if *light > 0.0 { sun } else { shade }.gamma_multiply(light.abs());
            mesh.colored_vertex(corner + vec2(column as f32, -(row as f32)) * step, colour);
            if column > 0 && row > 0 {
                let [here, below] = [index, index - columns].map(|it| it as u32);
                mesh.indices.extend([here, here - 1, below, here - 1, below, below - 1]);
            }
        }
        self.painter.add(mesh);
    }

    /// Paints a fitting, with its name if there is room.
    pub fn fitting(&self, at: Pos2, fitting: Fitting, name: &str) {
        let (painter, theme, radius) =
            (&self.painter, self.theme, self.points(0.28).clamp(2.5, 9.0));
        let glyph = |glyph: &str, colour| {
            painter.circle_filled(at, radius * 1.15, theme.panel.gamma_multiply(0.85));
            painter.text(
                at,
                Align2::CENTER_CENTER,
                glyph,
                FontId::new((radius * 1.6).round(), theme::icons()),
                colour,
            );
        };
        match fitting {
            Fitting::Item => {
                let corners = [Vec2::UP, Vec2::RIGHT * 0.8, Vec2::DOWN, Vec2::LEFT * 0.8]
                    .map(|way| at + way * radius * 0.85);
                painter.add(Shape::convex_polygon(
                    corners.into(),
                    Color32::from_rgb(0x6f, 0xd6, 0xf5),
                    (1.0, theme.text),
                ));
            }
            Fitting::Device { is_on, is_a_siren: true } => {
                glyph(icons::BELL_RINGING, if is_on { theme.error } else { theme.weak_text })
            }
            Fitting::Device { is_on: true, .. } => glyph(icons::TOGGLE_RIGHT, theme.good),
            Fitting::Device { is_on: false, .. } => glyph(icons::TOGGLE_LEFT, theme.weak_text),
            Fitting::Lamp { is_on } => {
                glyph(icons::LIGHTBULB, if is_on { theme.live } else { theme.weak_text })
            }
            Fitting::RoomName => glyph(icons::TEXT_T, theme.weak_text),
        }
        if !name.is_empty() && self.scale >= LEAST_SCALE_FOR_DETAIL {
            self.name(
                name,
                Rect::from_center_size(at, Vec2::splat(2.0 * radius + 4.0)),
                Side::Above,
            );
        }
    }

    fn area(&self, mut outline: Vec<Pos2>, style: MapStyle) {
        if !Rect::from_points(&outline).intersects(self.rect()) {
            return;
        }
        self.fill(&outline, self.fill_of(style));
        outline.extend(outline.first().copied());
        self.line(&outline, style);
    }

    /// Fills any polygon. By itself, egui fills only convex ones.
    pub fn fill(&self, outline: &[Pos2], colour: Color32) {
        let mut mesh = Mesh::default();
        outline.iter().for_each(|corner| mesh.colored_vertex(*corner, colour));
        earcut::Earcut::new().earcut(outline.iter().map(|it| [it.x, it.y]), &[], &mut mesh.indices);
        self.painter.add(mesh);
    }

    pub fn line(&self, points: &[Pos2], style: MapStyle) {
        let Appearance { line, width, dash, .. } = style.appearance(self.is_dark);
        let is_built = matches!(
            style,
            MapStyle::Wall(_)
                | MapStyle::LowWall
                | MapStyle::WallShadow
                | MapStyle::Door
                | MapStyle::LockedDoor
                | MapStyle::Window
                | MapStyle::BarredWindow
        );
        let width = width
            * if is_built { (self.scale / FULL_WEIGHT_SCALE).clamp(0.35, 2.4) as f32 } else { 1.0 };
        let stroke = Stroke::new(width, colour(line));
        for ends in points
            .windows(2)
            .filter(|it| line != 0 && Rect::from_points(it).expand(width).intersects(self.rect()))
        {
            match dash {
                // Dashes are made one by one, also where they are out of view.
                Some([on, off]) if ends[0].distance(ends[1]) < 20_000.0 => {
                    self.painter.extend(Shape::dashed_line(ends, stroke, on, off));
                }
                _ => {
                    let cap =
                        (ends[1] - ends[0]).normalized() * if is_built { width / 2.0 } else { 0.0 };
                    // A segment would be moved to whole pixels, and then no longer meet the next.
                    self.painter.line(vec![ends[0] - cap, ends[1] + cap], stroke);
                }
            }
        }
    }

    pub fn pin(&self, at: Pos2, caption: &str, style: MapStyle) {
        let is_a_marker = matches!(style, MapStyle::Marker | MapStyle::Patrol);
        if !self.rect().contains(at) || (is_a_marker && self.scale < LEAST_SCALE_FOR_MARKERS) {
            return;
        }
        let size =
            if is_a_marker { (self.scale / FULL_WEIGHT_SCALE).clamp(0.5, 1.0) as f32 } else { 1.0 };
        let outline: Vec<Pos2> =
            style.symbol().into_iter().map(|offset| at + Vec2::from(offset) * size).collect();
        let Appearance { fill, line, width, .. } = style.appearance(self.is_dark);
        self.fill(&outline, colour(fill));
        self.painter.add(Shape::closed_line(
            outline,
            Stroke::new(width.max(1.0), colour(if line == 0 { fill } else { line })),
        ));
        if !caption.is_empty() && (!is_a_marker || self.scale >= LEAST_SCALE_FOR_DETAIL) {
            self.name(caption, Rect::from_center_size(at, vec2(18.0, 12.0)), Side::Above);
        }
    }

    /// Small text on a plate. `place` is given the plate's size, and may leave it out with `Rect::NOTHING`.
    pub fn tag(&self, text: &str, colour: Color32, place: impl FnOnce(Vec2) -> Rect) -> Rect {
        let mut job = LayoutJob::simple(
            text.to_owned(),
            theme::small_font(),
            colour,
            self.rect().width() - 32.0,
        );
        job.halign = Align::Center;
        let galley = self.painter.layout_job(job);
        let rect = place(galley.size() + vec2(8.0, 2.0));
        if !rect.is_positive() {
            return rect;
        }
        self.painter.rect_filled(rect, 4, self.theme.panel.gamma_multiply(0.8));
        self.painter.galley(rect.center_top() + vec2(0.0, 1.0), galley, colour);
        rect
    }
}

//! Marks as egui's shapes.

use egui::text::LayoutJob;
use egui::{Align, Color32, Mesh, Pos2, Rect, Shape, Stroke, Vec2, vec2};

use super::{MapViewport, Side};
use crate::picture::{Appearance, MapStyle, Mark};
use crate::ui::theme;

/// Walls are drawn thinner below this many points to a metre, or small rooms would be all wall.
const FULL_WEIGHT_SCALE: f64 = 14.0;

fn colour(rgba: u32) -> Color32 {
    let [red, green, blue, alpha] = rgba.to_be_bytes();
    Color32::from_rgba_unmultiplied(red, green, blue, alpha)
}

impl MapViewport {
    pub fn fill_of(&self, style: MapStyle) -> Color32 {
        colour(style.appearance(self.is_dark).fill)
    }

    pub fn paint<'m>(&self, marks: impl IntoIterator<Item = &'m Mark>) {
        let placed = |points: &[[f64; 2]]| points.iter().map(|it| self.at(*it)).collect::<Vec<_>>();
        for mark in marks {
            match mark {
                Mark::Area(outline, style) => self.area(placed(outline), *style),
                Mark::Line(points, style) => self.line(&placed(points), *style),
                Mark::Strokes(lines, style) => {
                    lines.iter().for_each(|it| self.line(&it.map(|end| self.at(end)), *style))
                }
                Mark::Disc(middle, radius_m, style) => {
                    let Appearance { fill, line, width, .. } = style.appearance(self.is_dark);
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
                | MapStyle::Door
                | MapStyle::LockedDoor
                | MapStyle::Window
        );
        let width = width
            * if is_built { (self.scale / FULL_WEIGHT_SCALE).clamp(0.5, 1.0) as f32 } else { 1.0 };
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
        let outline: Vec<Pos2> =
            style.symbol().into_iter().map(|offset| at + Vec2::from(offset)).collect();
        let Appearance { fill, line, width, .. } = style.appearance(self.is_dark);
        self.fill(&outline, colour(fill));
        self.painter.add(Shape::closed_line(
            outline,
            Stroke::new(width.max(1.0), colour(if line == 0 { fill } else { line })),
        ));
        if !caption.is_empty() {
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

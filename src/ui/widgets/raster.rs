//! Fills egui's triangles on the processor, for pictures that are made without a window.

use std::collections::HashMap;

use egui::emath::GuiRounding;
use egui::epaint::{ClippedShape, Primitive, Vertex};
use egui::{Color32, ColorImage, ImageData, Pos2, Rect, TextureId, TexturesDelta};

#[derive(Default)]
pub struct Rasteriser {
    textures: HashMap<TextureId, ColorImage>,
}

impl Rasteriser {
    pub fn take_textures(&mut self, delta: &mut TexturesDelta) {
        for (id, change) in
            delta.set.iter().flat_map(|(id, changes)| changes.iter().map(move |it| (*id, it)))
        {
            let ImageData::Color(patch) = &change.image;
            match (change.pos, self.textures.get_mut(&id)) {
                (Some([left, top]), Some(whole)) => {
                    for (row, pixels) in patch.pixels.chunks(patch.width()).enumerate() {
                        let first = (top + row) * whole.width() + left;
                        whole.pixels[first..][..pixels.len()].copy_from_slice(pixels);
                    }
                }
                _ => _ = self.textures.insert(id, ColorImage::clone(patch)),
            }
        }
        delta.clear();
    }

    /// The picture of one frame, with a pixel to each point.
    pub fn paint(&self, ctx: &egui::Context, shapes: Vec<ClippedShape>) -> ColorImage {
        let screen = ctx.content_rect();
        let mut image =
            ColorImage::filled([screen.width() as usize, screen.height() as usize], Color32::BLACK);
        for clipped in ctx.tessellate(shapes, 1.0) {
            let Primitive::Mesh(mesh) = &clipped.primitive else { continue };
            let Some(texture) = self.textures.get(&mesh.texture_id) else { continue };
            let clip = clipped.clip_rect.round_to_pixels(1.0).intersect(screen);
            for triangle in mesh.triangles() {
                fill(&mut image, clip, triangle.map(|it| mesh.vertices[it as usize]), texture);
            }
        }
        image
    }
}

fn sample(texture: &ColorImage, uv: Pos2) -> Color32 {
    let (x, y) = (uv.x * texture.width() as f32 - 0.5, uv.y * texture.height() as f32 - 0.5);
    let texel = |x: f32, y: f32| {
        texture[((x as usize).min(texture.width() - 1), (y as usize).min(texture.height() - 1))]
    };
    // Just under a power of two, `x + 1.0` rounds up to the texel after the next one.
    let (left, top) = (x.floor(), y.floor());
    let row = |y: f32| texel(left, y).lerp_to_gamma(texel(left + 1.0, y), x - left);
    row(top).lerp_to_gamma(row(top + 1.0), y - top)
}

/// The vertex that lies a share of the way from one to another.
fn between(from: Vertex, to: Vertex, share: f32) -> Vertex {
    Vertex {
        pos: from.pos.lerp(to.pos, share),
        uv: from.uv.lerp(to.uv, share),
        color: from.color.lerp_to_gamma(to.color, share),
    }
}

/// Fills the pixels whose middles are in a triangle. One on an edge belongs to only one of two neighbours.
fn fill(image: &mut ColorImage, clip: Rect, mut corners: [Vertex; 3], texture: &ColorImage) {
    corners.sort_by(|a, b| a.pos.y.total_cmp(&b.pos.y));
    let [top, middle, bottom] = corners;
    let is_textured = top.uv != middle.uv || top.uv != bottom.uv;
    let pixels = |from: f32, to: f32| (from - 0.5).ceil() as usize..(to - 0.5).ceil() as usize;
    for row in pixels(top.pos.y.max(clip.top()), bottom.pos.y.min(clip.bottom())) {
        let y = row as f32 + 0.5;
        let crossing = |from: Vertex, to: Vertex| {
            between(from, to, (y - from.pos.y) / (to.pos.y - from.pos.y))
        };
        let mut ends = [
            crossing(top, bottom),
            if y < middle.pos.y { crossing(top, middle) } else { crossing(middle, bottom) },
        ];
        ends.sort_by(|a, b| a.pos.x.total_cmp(&b.pos.x));
        let ([left, right], width) = (ends, image.width());
        let columns = pixels(left.pos.x.max(clip.left()), right.pos.x.min(clip.right()));
        let Some(span) = image.pixels[row * width..].get_mut(columns.clone()) else { continue };
        if !is_textured && left.color == right.color && left.color.is_opaque() {
            span.fill(left.color);
            continue;
        }
        for (column, pixel) in columns.zip(span) {
            let share = (column as f32 + 0.5 - left.pos.x) / (right.pos.x - left.pos.x);
            let colour = if left.color == right.color {
                left.color
            } else {
                left.color.lerp_to_gamma(right.color, share)
            };
            *pixel = pixel.blend(if is_textured {
                colour * sample(texture, left.uv.lerp(right.uv, share))
            } else {
                colour
            });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Where a glyph lies in the font's texture depends on which frames were drawn before.
    #[test]
    fn a_texel_looks_the_same_wherever_it_lies() {
        for place in 1..255 {
            let mut texture = ColorImage::filled([256, 256], Color32::BLACK);
            texture[(place, place)] = Color32::WHITE;
            let middle = (place as f32 + 0.5) / 256.0;
            for uv in [middle.next_down(), middle, middle.next_up()] {
                assert_eq!(sample(&texture, Pos2::new(uv, uv)), Color32::WHITE, "at {place}");
            }
        }
    }
}

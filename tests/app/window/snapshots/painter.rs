//! Fills egui's triangles on the processor. kittest's own renderer needs wgpu, which takes minutes to build, and a
//! graphics driver, whose pixels differ from one machine to the next.

use std::collections::HashMap;

use egui::emath::GuiRounding;
use egui::epaint::{ImageDelta, Primitive, Vertex};
use egui::{ColorImage, ImageData, Pos2, Rect, TextureId, TexturesDelta, pos2};
use glam::Vec4;
use image::{Rgba, RgbaImage};

#[derive(Default)]
pub struct Painter {
    textures: HashMap<TextureId, ColorImage>,
}

impl Painter {
    fn update(&mut self, id: TextureId, delta: &ImageDelta) {
        let ImageData::Color(patch) = &delta.image;
        let Some([left, top]) = delta.pos else {
            self.textures.insert(id, ColorImage::clone(patch));
            return;
        };
        let whole = self.textures.get_mut(&id).unwrap();
        for (row, pixels) in patch.pixels.chunks(patch.width()).enumerate() {
            let first = (top + row) * whole.width() + left;
            whole.pixels[first..][..pixels.len()].copy_from_slice(pixels);
        }
    }
}

impl egui_kittest::TestRenderer for Painter {
    fn handle_delta(&mut self, delta: &mut TexturesDelta) {
        for (id, changes) in &delta.set {
            changes.iter().for_each(|it| self.update(*id, it));
        }
        delta.clear();
    }

    fn render(
        &mut self,
        ctx: &egui::Context,
        output: &egui::FullOutput,
    ) -> Result<RgbaImage, String> {
        let screen = ctx.content_rect();
        let black = Rgba([0, 0, 0, 255]);
        let mut image = RgbaImage::from_pixel(screen.width() as u32, screen.height() as u32, black);
        for clipped in ctx.tessellate(output.shapes.clone(), 1.0) {
            let Primitive::Mesh(mesh) = &clipped.primitive else { continue };
            let (clip, texture) = (
                clipped.clip_rect.round_to_pixels(1.0).intersect(screen),
                &self.textures[&mesh.texture_id],
            );
            for triangle in mesh.triangles() {
                fill(&mut image, clip, triangle.map(|it| mesh.vertices[it as usize]), texture);
            }
        }
        Ok(image)
    }
}

fn channels(colour: [u8; 4]) -> Vec4 {
    Vec4::from(colour.map(f32::from)) / 255.0
}

fn sample(texture: &ColorImage, uv: Pos2) -> Vec4 {
    let (x, y) = (uv.x * texture.width() as f32 - 0.5, uv.y * texture.height() as f32 - 0.5);
    let texel = |x: f32, y: f32| {
        let at = ((x as usize).min(texture.width() - 1), (y as usize).min(texture.height() - 1));
        channels(texture[at].to_array())
    };
    let row = |y: f32| texel(x, y).lerp(texel(x + 1.0, y), x - x.floor());
    row(y).lerp(row(y + 1.0), y - y.floor())
}

fn fill(image: &mut RgbaImage, clip: Rect, corners: [Vertex; 3], texture: &ColorImage) {
    let [a, b, c] = corners.map(|it| it.pos);
    let area = |p: Pos2, q: Pos2, [x, y]: [f64; 2]| {
        let [px, py, qx, qy] = [p.x, p.y, q.x, q.y].map(f64::from);
        (px - x) * (qy - y) - (py - y) * (qx - x)
    };
    let (whole, bounds) =
        (area(a, b, [c.x.into(), c.y.into()]), Rect::from_points(&[a, b, c]).intersect(clip));
    let colours = corners.map(|it| channels(it.color.to_array()));
    for y in bounds.top() as u32..bounds.bottom().ceil() as u32 {
        for x in bounds.left() as u32..bounds.right().ceil() as u32 {
            // Just off the pixel's middle, so that it lies on no edge that two triangles share.
            let at = [f64::from(x) + 0.500_13, f64::from(y) + 0.500_07];
            let shares =
                [area(b, c, at), area(c, a, at), area(a, b, at)].map(|it| (it / whole) as f32);
            if !shares.iter().all(|it| (0.0..=1.0).contains(it)) {
                continue;
            }
            let uv =
                (0..3).fold(pos2(0.0, 0.0), |sum, it| sum + corners[it].uv.to_vec2() * shares[it]);
            let colour =
                (0..3).map(|it| colours[it] * shares[it]).sum::<Vec4>() * sample(texture, uv);
            let pixel = image.get_pixel_mut(x, y);
            let blend = colour + channels(pixel.0) * (1.0 - colour.w);
            pixel.0 = (blend * 255.0).round().to_array().map(|it| it as u8);
        }
    }
}

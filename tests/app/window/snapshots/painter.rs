//! kittest's own renderer needs wgpu, which takes minutes to build, and a graphics driver, whose pixels differ from one machine to the next.

use image::RgbaImage;
use sandtable::ui::Rasteriser;

#[derive(Default)]
pub struct Painter(Rasteriser);

impl egui_kittest::TestRenderer for Painter {
    fn handle_delta(&mut self, delta: &mut egui::TexturesDelta) {
        self.0.take_textures(delta);
    }

    fn render(
        &mut self,
        ctx: &egui::Context,
        output: &egui::FullOutput,
    ) -> Result<RgbaImage, String> {
        let picture = self.0.paint(ctx, output.shapes.clone());
        let bytes = picture.pixels.iter().flat_map(|pixel| pixel.to_array()).collect();
        Ok(RgbaImage::from_vec(picture.width() as u32, picture.height() as u32, bytes).unwrap())
    }
}

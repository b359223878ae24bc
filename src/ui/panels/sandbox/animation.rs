//! A run as an animated GIF, drawn as the sandbox panel draws it.

use egui::{Color32, ColorImage, Context, FontDefinitions, Pos2, RawInput, Rect, Ui, vec2};
use sandtable_debugger::Debugger;
use sandtable_model::OutputKind;
use sandtable_runtime::AgentId;
use sandtable_sandbox::Sandbox;

use super::SandboxView;
use super::framing::{self, Framer};
use super::painter::{Layers, Painter};
use super::scene::Scene;
use crate::ui::theme;
use crate::ui::widgets::raster::Rasteriser;

const SIZE: [u16; 2] = [720, 540];
const FRAME_S: f64 = 0.1;
/// A longer run is sped up to fit.
const MOST_FRAMES: u64 = 600;
/// How long the last frame stays before it begins again, in hundredths of a second.
const PAUSE: u16 = 200;
/// The comment by which a file is known for one of these.
const SEAL: &[u8] = b"A run in Sandtable";

pub struct Animation {
    debugger: Debugger,
    selected: Option<AgentId>,
    layers: Layers,
    framer: Framer,
    fonts: FontDefinitions,
    theme: egui::Theme,
}

impl Animation {
    pub const KIND: OutputKind = OutputKind {
        name: "an animated picture of a run",
        recognises: |bytes| {
            bytes.starts_with(b"GIF89a") && bytes.windows(SEAL.len()).take(100).any(|it| it == SEAL)
        },
    };

    /// All that has been run, with the layers and the framing that the panel has now.
    pub fn new(
        ctx: &Context,
        debugger: &Debugger,
        selected: Option<AgentId>,
        view: &SandboxView,
    ) -> Self {
        let (fonts, mut framer) =
            (ctx.fonts(|fonts| fonts.definitions().clone()), Framer::default());
        framer.chosen = view.framer.chosen;
        Self {
            debugger: debugger.clone(),
            selected,
            layers: view.painter.layers,
            framer,
            fonts,
            theme: ctx.theme(),
        }
    }

    pub fn gif(self) -> Vec<u8> {
        self.encode().expect("a GIF of this size can be written to memory")
    }

    fn encode(mut self) -> Result<Vec<u8>, gif::EncodingError> {
        let (ctx, mut painter, mut rasteriser) =
            (Context::default(), Painter::default(), Rasteriser::default());
        ctx.set_fonts(self.fonts.clone());
        theme::install(&ctx);
        ctx.set_theme(self.theme);
        painter.layers = self.layers;
        self.debugger.dismiss_ghost();
        let mut encoder = gif::Encoder::new(Vec::new(), SIZE[0], SIZE[1], &[])?;
        encoder.write_raw_extension(gif::Extension::Comment.into(), &[SEAL])?;
        encoder.set_repeat(gif::Repeat::Infinite)?;

        let (last, tick_s) =
            (self.debugger.log().last_tick(), self.debugger.rehearsal().seconds_at(1));
        let usual_step = (FRAME_S / tick_s).round().max(1.0) as u64;
        let speed = last.div_ceil(usual_step * MOST_FRAMES).max(1);
        let screen = Rect::from_min_size(Pos2::ZERO, vec2(SIZE[0].into(), SIZE[1].into()));
        let mut shown = vec![Color32::TRANSPARENT; usize::from(SIZE[0]) * usize::from(SIZE[1])];
        for tick in (0..last).step_by((usual_step * speed) as usize).chain([last]) {
            self.debugger.seek(tick);
            let input = RawInput {
                screen_rect: Some(screen),
                time: Some(tick as f64 * tick_s),
                ..RawInput::default()
            };
            let mut output = ctx.run_ui(input, |ui| self.paint(ui, &mut painter, speed));
            rasteriser.take_textures(&mut output.textures_delta);
            let picture = rasteriser.paint(&ctx, output.shapes);
            let delay = if tick == last {
                PAUSE
            } else {
                (usual_step as f64 * tick_s * 100.0).round() as u16
            };
            encoder.write_frame(&gif::Frame { delay, ..changes(&mut shown, &picture) })?;
        }
        encoder.into_inner()
    }

    fn paint(&mut self, ui: &mut Ui, painter: &mut Painter, speed: u64) {
        let debugger = &self.debugger;
        let Some(world) = debugger.rehearsal().world.shown().downcast::<Sandbox>() else { return };
        let selected = self.selected.and_then(|agent| world.body(agent));
        let centre = selected.map(|body| (body, world.position_before(body, 0.0)));
        let (frame, _) = self.framer.next(world, framing::whole(world), centre, FRAME_S);
        painter.camera.floor = selected.map_or(0, |body| body.position.floor);
        let viewport = &painter.camera.viewport(ui, "Map", frame, &[]);
        let trainee = selected.filter(|_| self.layers.trainee);
        let scene = &Scene { viewport, debugger, world, selected, trainee, lag: 0.0 };
        painter.map(scene, &[]);
        painter.agents(scene);
        let speed = if speed > 1 { format!(", at {speed}×") } else { String::new() };
        let outcome = debugger.rehearsal().outcome().unwrap_or_default();
        viewport.message(
            format!("{:.1} s{speed}  {outcome}", debugger.rehearsal().seconds()).trim(),
            viewport.theme.text,
        );
    }
}

/// A frame that has only the pixels that differ from those that are shown, and lets the others show through.
///
/// A pixel for which one frame's palette had no near colour so gets another chance in the next.
fn changes(shown: &mut [Color32], picture: &ColorImage) -> gif::Frame<'static> {
    const QUANTISER_SPEED: i32 = 10;
    const LEAST_BYTES: usize = 400_000;
    const TOLERANCE: u8 = 3;
    let is_new = |index: usize| {
        let [old, new] = [shown[index], picture.pixels[index]].map(|colour| colour.to_array());
        old.into_iter().zip(new).any(|(old, new)| old.abs_diff(new) > TOLERANCE)
    };
    let changed: Vec<usize> = (0..picture.pixels.len()).filter(|index| is_new(*index)).collect();
    // Only these choose the colours, or the many that show through would take them.
    let mut colours: Vec<u8> =
        changed.iter().flat_map(|index| picture.pixels[*index].to_array()).collect();
    colours.extend(Color32::BLACK.to_array());
    // The quantiser learns too little from a few pixels.
    let colours = colours.repeat(LEAST_BYTES.div_ceil(colours.len()));
    let quantiser = color_quant::NeuQuant::new(QUANTISER_SPEED, u8::MAX.into(), &colours);
    let mut pixels = vec![u8::MAX; picture.pixels.len()];
    for index in changed {
        let nearest = quantiser.index_of(&picture.pixels[index].to_array());
        let [red, green, blue, _] = quantiser.lookup(nearest).unwrap_or_default();
        (pixels[index], shown[index]) = (nearest as u8, Color32::from_rgb(red, green, blue));
    }
    let palette = [quantiser.color_map_rgb(), vec![0; 3]].concat();
    gif::Frame::from_palette_pixels(SIZE[0], SIZE[1], pixels, palette, Some(u8::MAX))
}

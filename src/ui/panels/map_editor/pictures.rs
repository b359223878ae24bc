//! Pictures from outside the project: floor plans to trace over, and height maps.

use std::collections::HashMap;
use std::path::Path;

use egui::{Color32, ColorImage, Rect, TextureHandle, pos2};
use image::DynamicImage;
use sandtable_model::Map;
use sandtable_model::map::Picture;
use sandtable_model::paths::Shown;
use sandtable_project::drafting::relief_from;

use crate::ui::shared::context::Cx;
use crate::ui::widgets::viewport::MapViewport;

const FIRST_WIDTH_M: f64 = 20.0;
const FIRST_HEIGHTS_WIDTH_M: f64 = 100.0;
const FIRST_WHITE_M: f64 = 10.0;
/// Every graphics card takes a texture this large.
const MOST_PIXELS_ACROSS: u32 = 2_048;

/// The textures of the pictures to trace over, so that each file is read once.
#[derive(Default)]
pub struct Pictures(HashMap<String, Result<TextureHandle, String>>);

fn read(path: &Path) -> Result<DynamicImage, String> {
    let bytes = sandtable_exchange::maps::picture_in(path)
        .map_or_else(|| sandtable_model::read_bytes(path), Ok);
    let image =
        bytes.map_err(image::ImageError::IoError).and_then(|bytes| image::load_from_memory(&bytes));
    let cause = |error: image::ImageError| error.to_string().trim_end_matches('.').to_owned();
    image.map_err(|error| {
        format!("{} cannot be read: {}. Choose a PNG or JPEG picture.", path.shown(), cause(error))
    })
}

/// A map with a picture on one floor, in place of any that it had there. One inside the project's
/// folder is named from there, so that it moves with the project.
pub fn picture_to_trace(
    map: &Map,
    path: &Path,
    folder: Option<&Path>,
    floor: u8,
) -> Result<Map, String> {
    read(path)?;
    let inside = folder.and_then(|folder| path.strip_prefix(folder).ok());
    let file = inside.map_or_else(
        || path.to_string_lossy().into_owned(),
        |it| it.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"),
    );
    let mut map = map.clone();
    map.pictures.retain(|it| it.floor != floor);
    map.pictures.push(Picture { file, at: (0.0, 0.0), width: FIRST_WIDTH_M, floor });
    Ok(map)
}

/// A map whose ground is as high as a picture is bright, across its extent if it has one.
pub fn height_map(map: &Map, path: &Path) -> Result<Map, String> {
    let image = read(path)?.into_luma16();
    let (origin, width_m) = map.extent.map_or(((0.0, 0.0), FIRST_HEIGHTS_WIDTH_M), |(a, b)| {
        ((a.0.min(b.0), a.1.min(b.1)), (a.0 - b.0).abs())
    });
    let brightness = |x, y| f64::from(image.get_pixel(x, y).0[0]) / f64::from(u16::MAX);
    let relief =
        relief_from([image.width(), image.height()], brightness, origin, width_m, FIRST_WHITE_M);
    Ok(Map { relief: Some(relief), ..map.clone() })
}

impl Pictures {
    pub fn paint(&mut self, cx: &Cx, viewport: &MapViewport, map: &Map) {
        for Picture { file, at, width, .. } in
            map.pictures.iter().filter(|it| it.floor == viewport.floor)
        {
            let load = || {
                let mut image = read(&cx.session.folder().unwrap_or(Path::new("")).join(file))?;
                if image.width().max(image.height()) > MOST_PIXELS_ACROSS {
                    image = image.thumbnail(MOST_PIXELS_ACROSS, MOST_PIXELS_ACROSS);
                }
                let size = [image.width(), image.height()].map(|it| it as usize);
                Ok(viewport.painter.ctx().load_texture(
                    file,
                    ColorImage::from_rgba_unmultiplied(size, &image.into_rgba8()),
                    Default::default(),
                ))
            };
            match self.0.entry(file.clone()).or_insert_with(load) {
                Ok(texture) => {
                    let far = (at.0 + width, at.1 + width / f64::from(texture.aspect_ratio()));
                    let (area, whole) = (
                        Rect::from_two_pos(viewport.at(*at), viewport.at(far)),
                        Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)),
                    );
                    viewport.painter.image(
                        texture.id(),
                        area,
                        whole,
                        Color32::WHITE.gamma_multiply(0.4),
                    );
                }
                Err(reason) => viewport.message(reason, cx.theme.warning),
            }
            viewport.pin(viewport.at(*at), "picture", crate::picture::MapStyle::Trunk);
        }
    }
}

//! Brings each of Tiled's files into the one form that the `tiled` crate reads safely.
//!
//! That crate reads no JSON, and trusts the sizes in a file. So it is given XML whose tiles have been counted.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::io::{self, Cursor};
use std::path::{Path, PathBuf};

use maud::Render;

use super::element::Element;
use super::tile_data;
use crate::maps::Report;
use crate::maps::reading::{self, Refusal, damaged, refuse};

/// Loads a map with its tilesets and templates. One of those that is missing is reported, and taken as blank.
pub(super) fn load(text: &str, path: &Path, report: &mut Report) -> Result<tiled::Map, Refusal> {
    let mut root = Element::read(text, "map")?;
    if root.name != "map" {
        return refuse(
            format!("it is a {}, and not a map", root.name),
            "Choose the map that Tiled saved.",
        );
    }
    tile_data::check(&mut root)?;
    let (map, read, missing) =
        (root.to_string(), RefCell::new(BTreeSet::new()), RefCell::new(Vec::new()));
    let read_part = |part: &Path| {
        let is_a_template = part.extension().is_some_and(|it| it == "tx" || it == "tj");
        let text = match () {
            () if !read.borrow_mut().insert(PathBuf::from(part)) => {
                Err(damaged("it includes itself"))
            }
            () if part == path => Ok(map.clone()),
            () if !part.is_file() => {
                missing
                    .borrow_mut()
                    .push(part.file_name().unwrap_or_default().to_string_lossy().into_owned());
                let name = part.file_stem().unwrap_or_default().to_string_lossy().render().0;
                let tileset = format!(
                    r#"<tileset name="{name}" tilewidth="1" tileheight="1" tilecount="0" columns="1"></tileset>"#
                );
                Ok(if is_a_template {
                    "<template><object></object></template>".to_owned()
                } else {
                    tileset
                })
            }
            () => reading::text(part)
                .and_then(|text| {
                    Element::read(&text, if is_a_template { "template" } else { "tileset" })
                })
                .map(Element::into_part),
        };
        text.map(Cursor::new).map_err(|refusal| io::Error::other(refusal.cause))
    };
    let loaded = tiled::Loader::with_reader(read_part)
        .load_tmx_map(path)
        .map_err(|error| damaged(format!("Tiled's reader refuses it ({error})")));
    for name in missing.take() {
        report.note(format!(
            "Its file {name} was not found, so what that says of collisions is unknown."
        ));
    }
    loaded
}

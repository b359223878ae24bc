//! Counts the tiles of each layer, however they are packed, and writes them out as plain numbers.

use std::io::Read;

use base64::prelude::{BASE64_STANDARD, Engine};

use super::element::Element;
use crate::maps::reading::{Refusal, damaged, too_many};

/// The most tiles in all layers together.
const MOST_TILES: usize = 4_000_000;
/// No chunk lies further from the origin than this many tiles.
const FURTHEST: i64 = 1_000_000;

pub(super) fn check(map: &mut Element) -> Result<(), Refusal> {
    let count = tiles_in(map);
    if count > MOST_TILES {
        return Err(too_many("tiles in its layers", count, MOST_TILES));
    }
    let is_infinite = map.attribute("infinite") == Some("1");
    unpack_layers(map, is_infinite)
}

fn size_of(element: &Element) -> usize {
    let side = |key| element.attribute(key).and_then(|it| it.parse().ok()).unwrap_or(0_usize);
    side("width").saturating_mul(side("height"))
}

fn tiles_in(element: &Element) -> usize {
    let inner = element.children.iter().map(tiles_in).fold(0, usize::saturating_add);
    if ["layer", "chunk"].contains(&element.name.as_str()) && inner == 0 {
        size_of(element)
    } else {
        inner
    }
}

fn unpack_layers(element: &mut Element, is_infinite: bool) -> Result<(), Refusal> {
    if element.name != "layer" {
        return element.children.iter_mut().try_for_each(|child| unpack_layers(child, is_infinite));
    }
    let (name, size) = (element.attribute("name").unwrap_or_default().to_owned(), size_of(element));
    let refusal = |cause: String| damaged(format!("its layer “{name}” {cause}"));
    element.children.retain(|it| ["data", "properties"].contains(&it.name.as_str()));
    if !is_infinite && element.children.iter().all(|it| it.name != "data") {
        return Err(refusal("has no tiles".into()));
    }
    for data in element.children.iter_mut().filter(|it| it.name == "data") {
        let packing = ["encoding", "compression"]
            .map(|key| data.attribute(key).unwrap_or_default().to_owned());
        data.attributes = vec![("encoding".into(), "csv".into())];
        if !is_infinite {
            unpack(data, &packing, size).map_err(refusal)?;
        }
        for chunk in &mut data.children {
            let is_near = |key| {
                chunk
                    .attribute(key)
                    .and_then(|it| it.parse::<i64>().ok())
                    .is_some_and(|it| (-FURTHEST..FURTHEST).contains(&it))
            };
            if !is_near("x") || !is_near("y") {
                return Err(refusal("has a chunk in no usable place".into()));
            }
            unpack(chunk, &packing, size_of(chunk)).map_err(refusal)?;
        }
    }
    Ok(())
}

/// An error is a clause about the layer.
fn unpack(
    data: &mut Element,
    [encoding, compression]: &[String; 2],
    count: usize,
) -> Result<(), String> {
    let number = |text: &str| {
        text.trim().parse::<u32>().map_err(|_| "has a tile that is no number".to_owned())
    };
    let tiles: Vec<u32> = match encoding.as_str() {
        "csv" => data.text.split(',').map(number).collect::<Result<_, _>>()?,
        "" => data
            .children
            .iter()
            .map(|tile| tile.attribute("gid").map_or(Ok(0), number))
            .collect::<Result<_, _>>()?,
        _ => {
            let packed = BASE64_STANDARD.decode(data.text.split_whitespace().collect::<String>());
            let bytes = packed
                .map_err(std::io::Error::other)
                .and_then(|packed| inflated(&packed, compression, 4 * count));
            let bytes = bytes.map_err(|error| format!("cannot be unpacked ({error})"))?;
            bytes.as_chunks::<4>().0.iter().map(|tile| u32::from_le_bytes(*tile)).collect()
        }
    };
    if tiles.len() != count {
        return Err(format!("does not have the {count} tiles that its size asks for"));
    }
    (data.text, data.children) =
        (tiles.iter().map(u32::to_string).collect::<Vec<_>>().join(","), Vec::new());
    Ok(())
}

/// At most one tile more than is wanted, so that a small file cannot fill the memory.
fn inflated(packed: &[u8], compression: &str, wanted: usize) -> std::io::Result<Vec<u8>> {
    let reader: Box<dyn Read> = match compression {
        "" => Box::new(packed),
        "zlib" => Box::new(flate2::read::ZlibDecoder::new(packed)),
        "gzip" => Box::new(flate2::read::GzDecoder::new(packed)),
        _ => Box::new(
            ruzstd::decoding::StreamingDecoder::new(packed).map_err(std::io::Error::other)?,
        ),
    };
    let mut bytes = Vec::new();
    reader.take(wanted as u64 + 4).read_to_end(&mut bytes).map(|_| bytes)
}

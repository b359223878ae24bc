//! Tiled's XML and JSON.

use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use sandtable_planner::Subject;

use super::*;

const TILES: [u32; 12] = [2, 2, 2, 2, 1, 3, 0x8000_0003, 1, 1, 1, 1, 4];
const TILESET: &str = r#"<tileset name="t" tilewidth="16" tileheight="16" tilecount="4" columns="4">
    <tile id="1"><properties><property name="collides" type="bool" value="true"/></properties></tile>
    <tile id="2"><objectgroup><object id="1" x="0" y="0" width="4" height="16"/></objectgroup></tile></tileset>"#;

fn xml(data: &str, more: &str) -> String {
    format!(
        r#"<map version="1.10" orientation="orthogonal" width="4" height="3" tilewidth="16" tileheight="16">
        <tileset firstgid="1" source="t.tsx"/><layer name="Ground" width="4" height="3">{data}</layer>{more}</map>"#
    )
}

fn csv() -> String {
    format!(r#"<data encoding="csv">{}</data>"#, TILES.map(|it| it.to_string()).join(","))
}

fn read(text: &str, options: ImportOptions) -> Map {
    let files = [("a.tmx", text), ("t.tsx", TILESET)];
    Map {
        source: None,
        ..import_with(&files, &ImportOptions { scale: Some(4.0), ..options }).unwrap().map
    }
}

/// The left and the right of each tile, row by row.
fn solids(map: &Map) -> String {
    let site = checked(map);
    let is_solid = |x: f64, row: u8| {
        site.terrain
            .check_footing(Position::new(x, 10.0 - 4.0 * f64::from(row)), Subject::Goal)
            .is_err()
    };
    let row = |row| {
        (0..8)
            .map(|half| {
                if is_solid(f64::from(half / 2) * 4.0 + 0.5 + f64::from(half % 2) * 3.0, row) {
                    '#'
                } else {
                    '.'
                }
            })
            .collect::<String>()
    };
    [0, 1, 2].map(row).join("/")
}

#[test]
fn tiles_collide_by_their_property_or_their_shape_however_they_are_packed() {
    let plain = read(&xml(&csv(), ""), ImportOptions::default());
    assert_eq!((solids(&plain), plain.obstacles.len()), ("########/..#..#../........".into(), 3));
    let bytes = TILES.map(u32::to_le_bytes).concat();
    let mut zlib = flate2::write::ZlibEncoder::new(Vec::new(), Default::default());
    zlib.write_all(&bytes).unwrap();
    let zstd =
        ruzstd::encoding::compress_to_vec(&bytes[..], ruzstd::encoding::CompressionLevel::Fastest);
    for (compression, packed) in
        [("", bytes.clone()), ("zlib", zlib.finish().unwrap()), ("zstd", zstd)]
    {
        let data = format!(
            r#"<data encoding="base64" compression="{compression}"> {} </data>"#,
            BASE64_STANDARD.encode(packed)
        );
        assert_eq!(read(&xml(&data, ""), ImportOptions::default()), plain);
    }
    let json = format!(
        r#"{{"type": "map", "version": "1.10", "orientation": "orthogonal", "infinite": true, "width": 4, "height": 3, "tilewidth": 16, "tileheight": 16,
        "layers": [{{"type": "group", "name": "All", "layers": [{{"type": "tilelayer", "name": "Ground", "width": 4, "height": 3, "visible": true,
            "chunks": [{{"x": 0, "y": 0, "width": 4, "height": 3, "data": {TILES:?}}}]}}]}}], "tilesets": [{{"firstgid": 1, "source": "t.tsx"}}]}}"#
    );
    assert_eq!(read(&json, ImportOptions::default()), plain);
}

#[test]
fn the_author_chooses_which_layers_and_tiles_are_solid() {
    let chosen = |layers: &[(&str, bool)], tiles: &[(&str, bool)]| {
        let [solid_layers, solid_tiles] = [layers, tiles].map(|all| {
            all.iter().map(|(name, is_solid)| ((*name).to_owned(), *is_solid)).collect()
        });
        ImportOptions { solid_layers, solid_tiles, ..ImportOptions::default() }
    };
    let text = xml(&csv(), "");
    assert_eq!(
        solids(&read(&text, chosen(&[], &[("3", true), ("1", false)]))),
        "......../..#..#../......##"
    );
    assert_eq!(
        solids(&read(&text, chosen(&[("Ground", true)], &[("0", false)]))),
        "########/..####../......##"
    );
    assert!(
        import_with(&[("a.tmx", &text)], &chosen(&[("Grund", true)], &[]))
            .unwrap_err()
            .contains("no layer `Grund`, but has Ground")
    );
    let notes = import("a.tmx", &text).notes;
    assert!(
        notes[0].contains("t.tsx was not found") && notes[1].starts_with("Nothing is solid"),
        "{notes:?}"
    );
}

#[test]
fn objects_become_walls_doors_markers_and_patrols() {
    let objects = r#"<objectgroup name="Walls"><object id="1" x="0" y="40"><polyline points="0,0 16,0"/></object></objectgroup>
        <objectgroup name="Things" offsetx="16"><object id="2" name="spawn" x="8" y="40"><point/></object>
        <object id="3" name="round &amp; round" x="0" y="36"><polyline points="0,0 24,0"/></object>
        <object id="4" name="gate" type="Door" x="32" y="32" width="2" height="8"/><object id="5" x="1" y="1" width="3" height="3"/></objectgroup>"#;
    let map = read(&xml(&csv(), objects), ImportOptions::default());
    checked(&map);
    assert_eq!(
        (map.walls[0].from, map.walls[0].to, map.marker("spawn").unwrap().at),
        ((0.0, 2.0), (4.0, 2.0), (6.0, 2.0))
    );
    assert_eq!(map.patrol("round & round").unwrap().points[1].at, (10.0, 3.0));
    assert_eq!(
        (&*map.doors[0].name, map.doors[0].from, map.doors[0].to),
        ("gate", (12.25, 4.0), (12.25, 2.0))
    );
}

#[test]
fn a_damaged_or_vast_map_is_refused() {
    let good = xml(&csv(), "");
    assert_refused(
        "a.tmx",
        &good.replace(",4<", "<"),
        "its layer “Ground” does not have the 12 tiles",
    );
    assert_refused(
        "a.tmx",
        &good.replace(r#"width="4" height="3">"#, r#"width="90000" height="90000">"#),
        "the most is 4,000,000",
    );
    assert_refused("a.tmx", &good[..150], "not well-formed");
    assert_refused("a.tmx", &good.replace("orthogonal", "hexagonal"), "hexagonal");
    assert_refused("a.tmx", &good.replace("t.tsx", "a.tmx"), "includes itself");
    assert_refused("a.tmx", &"<group>".repeat(100_000), "levels deep");
    assert_refused("a.tmj", "", "it is empty");
}

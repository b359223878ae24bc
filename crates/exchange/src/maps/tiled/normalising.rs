//! Brings each of Tiled's files into the one form that the `tiled` crate reads safely.
//!
//! That crate reads no JSON, and trusts the sizes in a file. So it is given XML whose tiles have been counted.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::io::{self, Cursor};
use std::path::{Path, PathBuf};

use maud::Render;
use serde_json::Value;

use super::tile_data;
use crate::maps::Report;
use crate::maps::reading::{self, Refusal, damaged, json, refuse, xml};

#[derive(Default)]
pub(super) struct Element {
    pub name: String,
    pub attributes: Vec<(String, String)>,
    pub text: String,
    pub children: Vec<Element>,
}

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

impl Element {
    fn read(text: &str, name: &str) -> Result<Self, Refusal> {
        if text.trim_start().starts_with('{') {
            let value = json::<Value>(text)?;
            return Ok(Self::of_json(
                value["type"]
                    .as_str()
                    .filter(|it| ["tileset", "template"].contains(it))
                    .unwrap_or(name),
                &value,
            ));
        }
        Ok(Self::of_xml(xml(text)?.root_element()))
    }

    /// The text of a tileset or a template.
    fn into_part(mut self) -> String {
        let has = |name: &str| self.children.iter().any(|it| it.name == name);
        // The crate would panic at a template that shows a tile of no tileset.
        if self.name == "template" && !has("tileset") {
            self.children
                .iter_mut()
                .for_each(|object| object.attributes.retain(|(key, _)| key != "gid"));
        }
        self.children.sort_by_key(|it| it.name != "tileset");
        self.to_string()
    }

    pub fn attribute(&self, key: &str) -> Option<&str> {
        self.attributes.iter().find(|it| it.0 == key).map(|it| it.1.as_str())
    }

    fn of_xml(node: roxmltree::Node) -> Self {
        Self {
            name: node.tag_name().name().to_owned(),
            attributes: node
                .attributes()
                .map(|it| (it.name().to_owned(), it.value().to_owned()))
                .collect(),
            text: node
                .children()
                .filter_map(|it| it.is_text().then(|| it.text())?)
                .collect::<String>()
                .trim()
                .to_owned(),
            children: node
                .children()
                .filter(|it| it.is_element() && !is_of_no_use(it.tag_name().name()))
                .map(Self::of_xml)
                .collect(),
        }
    }

    fn named(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }

    /// JSON has the XML's attributes under the same names, and its children in lists.
    fn of_json(name: &str, value: &Value) -> Self {
        let mut element = Self::named(name);
        let all = |name: &'static str, list: &Value| {
            items(list).map(|item| Self::of_json(name, item)).collect::<Vec<_>>()
        };
        let word = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        for (key, inner) in value.as_object().into_iter().flatten() {
            match (key.as_str(), inner) {
                ("layers", _) => element.children.extend(items(inner).map(|layer| {
                    let kind = layer["type"]
                        .as_str()
                        .filter(|it| ["objectgroup", "imagelayer", "group"].contains(it));
                    Self::of_json(kind.unwrap_or("layer"), layer)
                })),
                ("tilesets", _) => _ = element.children.splice(..0, all("tileset", inner)),
                ("tileset", _) => element.children.insert(0, Self::of_json(key, inner)),
                ("object" | "objectgroup", _) => element.children.push(Self::of_json(key, inner)),
                ("objects", _) => element.children.extend(all("object", inner)),
                ("tiles", _) => element.children.extend(all("tile", inner)),
                ("properties", _) => {
                    let plain = all("property", inner)
                        .into_iter()
                        .filter(|it| it.attribute("value").is_some());
                    element.children.push(Self { children: plain.collect(), ..Self::named(key) });
                }
                ("polygon" | "polyline", _) => {
                    let points: Vec<String> =
                        items(inner).map(|it| format!("{},{}", it["x"], it["y"])).collect();
                    element.children.push(Self {
                        attributes: vec![("points".into(), points.join(" "))],
                        ..Self::named(key)
                    });
                }
                ("point" | "ellipse" | "capsule", Value::Bool(true)) | ("text", _) => {
                    element.children.push(Self::named(key))
                }
                ("image", _) if value["imagewidth"].is_number() => {
                    let attributes = [
                        ("source", inner),
                        ("width", &value["imagewidth"]),
                        ("height", &value["imageheight"]),
                    ];
                    element.children.push(Self {
                        attributes: attributes.map(|(key, it)| (key.into(), word(it))).into(),
                        ..Self::named(key)
                    });
                }
                ("data" | "chunks", _) => {
                    let text = match inner {
                        Value::String(text) => text.clone(),
                        _ if key == "chunks" => String::new(),
                        _ => items(inner).map(Value::to_string).collect::<Vec<_>>().join(","),
                    };
                    if name == "chunk" {
                        element.text = text;
                        continue;
                    }
                    let attributes =
                        [("encoding", "csv"), ("compression", "")].map(|(key, usual)| {
                            (key.into(), value[key].as_str().unwrap_or(usual).into())
                        });
                    let children = if key == "chunks" { all("chunk", inner) } else { Vec::new() };
                    element.children.push(Self {
                        attributes: attributes.into(),
                        text,
                        children,
                        ..Self::named("data")
                    });
                }
                ("type", _) if !["object", "tile", "property"].contains(&name) => {}
                (_, Value::Bool(holds)) if name != "property" => {
                    element.attributes.push((key.clone(), u8::from(*holds).to_string()))
                }
                (_, Value::Bool(_) | Value::Number(_) | Value::String(_))
                    if key.bytes().all(|it| it.is_ascii_alphabetic()) =>
                {
                    element.attributes.push((key.clone(), word(inner)))
                }
                _ => {}
            }
        }
        element
    }
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn is_of_no_use(name: &str) -> bool {
    ["wangsets", "terraintypes", "animation", "editorsettings"].contains(&name)
}

impl std::fmt::Display for Element {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "<{}", self.name)?;
        self.attributes
            .iter()
            .try_for_each(|(key, value)| write!(f, r#" {key}="{}""#, value.render().0))?;
        if self.text.is_empty() && self.children.is_empty() {
            return f.write_str("/>");
        }
        write!(f, ">{}", self.text.render().0)?;
        self.children.iter().try_for_each(|child| child.fmt(f))?;
        write!(f, "</{}>", self.name)
    }
}

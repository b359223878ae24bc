//! One of Tiled's files as a tree of XML, whether it was saved as XML or as JSON.

use maud::Render;
use serde_json::Value;

use crate::maps::reading::{Refusal, json, xml};

#[derive(Default)]
pub(super) struct Element {
    pub name: String,
    pub attributes: Vec<(String, String)>,
    pub text: String,
    pub children: Vec<Element>,
}

impl Element {
    pub fn read(text: &str, name: &str) -> Result<Self, Refusal> {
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
    pub fn into_part(mut self) -> String {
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
        .completed()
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
        element.completed()
    }

    /// Early versions of Tiled left out the counts of a tileset, which the crate requires.
    fn completed(mut self) -> Self {
        if self.name != "tileset" || self.attribute("source").is_some() {
            return self;
        }
        let image = self.children.iter().find(|it| it.name == "image");
        let [columns, rows] = ["width", "height"].map(|side| {
            let pixels = |of: &Self, key: &str| of.attribute(key)?.parse::<u16>().ok();
            let tile = pixels(&self, &format!("tile{side}"));
            u32::from(image.and_then(|it| pixels(it, side)?.checked_div(tile?)).unwrap_or(0))
        });
        for (key, count) in [("columns", columns.max(1)), ("tilecount", columns * rows)] {
            if self.attribute(key).is_none() {
                self.attributes.push((key.into(), count.to_string()));
            }
        }
        self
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

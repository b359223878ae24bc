//! Our own fonts, and the system's for any script that they lack.

use std::collections::BTreeSet;
use std::sync::Arc;

use damascene_fonts_inter::INTER_VARIABLE;
use damascene_fonts_jetbrains_mono::JETBRAINS_MONO_VARIABLE;
use egui::epaint::text::VariationCoords;
use egui::{Event, FontData, FontDefinitions, FontFamily, FontTweak};
use skrifa::{FontRef, MetadataProvider};

use crate::ui::theme;

pub struct Fonts {
    definitions: FontDefinitions,
    /// The system's fonts. They are read only once a character is missing, because that takes a while.
    system: Option<fontdb::Database>,
    looked_for: BTreeSet<char>,
}

fn has(font: &[u8], index: u32, character: char) -> bool {
    FontRef::from_index(font, index).is_ok_and(|font| {
        font.charmap()
            .map(character)
            .is_some_and(|glyph| font.outline_glyphs().get(glyph).is_some())
    })
}

/// The font with its substitutions hidden, since `!=` must look as it is typed. egui has no switch for them.
fn without_ligatures(font: &[u8]) -> FontData {
    let mut font = font.to_vec();
    // The directory of tables comes first, in records of 16 bytes after a header of 12.
    if let Some(record) = font[12..].chunks_exact_mut(16).find(|record| record.starts_with(b"GSUB"))
    {
        record[3] = b'_';
    }
    FontData::from_owned(font)
}

impl Fonts {
    pub fn install(ctx: &egui::Context) -> Self {
        let mut definitions = FontDefinitions::default();
        definitions.font_data.insert(
            "icons".into(),
            Arc::new(FontData::from_static(egui_phosphor::Variant::Regular.font_bytes())),
        );
        let fallbacks = definitions.families[&FontFamily::Monospace].clone();
        for (family, font, weight) in [
            (FontFamily::Proportional, INTER_VARIABLE, 400.0),
            (theme::bold(), INTER_VARIABLE, 600.0),
            (FontFamily::Monospace, JETBRAINS_MONO_VARIABLE, 400.0),
            (theme::bold_monospace(), JETBRAINS_MONO_VARIABLE, 700.0),
        ] {
            let tweak = FontTweak {
                coords: VariationCoords::new([(b"wght", weight)]),
                ..FontTweak::default()
            };
            definitions
                .font_data
                .insert(family.to_string(), Arc::new(without_ligatures(font).tweak(tweak)));
            definitions
                .families
                .insert(family.clone(), [vec![family.to_string()], fallbacks.clone()].concat());
        }
        // The text fonts have glyphs of their own where the icons lie, so icons are asked for by family.
        definitions.families.insert(theme::icons(), [vec!["icons".into()], fallbacks].concat());
        ctx.set_fonts(definitions.clone());
        Self { definitions, system: None, looked_for: BTreeSet::new() }
    }

    pub fn load_typed_glyphs(&mut self, ctx: &egui::Context) {
        let typed = |event: &Event| match event {
            Event::Text(text) | Event::Paste(text) | Event::Ime(egui::ImeEvent::Commit(text)) => {
                Some(text.clone())
            }
            Event::Ime(egui::ImeEvent::Preedit { text, .. }) => Some(text.clone()),
            _ => None,
        };
        let text: String = ctx.input(|input| input.events.iter().filter_map(typed).collect());
        self.load_glyphs(ctx, &text);
    }

    /// Adds a font of the system's for each character that none of ours has.
    pub fn load_glyphs(&mut self, ctx: &egui::Context, text: &str) {
        for character in text.chars().filter(|character| !character.is_ascii()) {
            let is_covered = |fonts: &Self| {
                let mut ours = fonts.definitions.families[&FontFamily::Monospace]
                    .iter()
                    .map(|name| &fonts.definitions.font_data[name]);
                ours.any(|data| has(&data.font, data.index, character))
            };
            if self.looked_for.insert(character)
                && !is_covered(self)
                && let Some((name, data)) = self.find(character)
            {
                self.definitions.font_data.insert(name.clone(), Arc::new(data));
                self.definitions.families.values_mut().for_each(|family| family.push(name.clone()));
                ctx.set_fonts(self.definitions.clone());
                ctx.request_repaint();
            }
        }
    }

    fn find(&mut self, character: char) -> Option<(String, FontData)> {
        let system = self.system.get_or_insert_with(|| {
            let mut system = fontdb::Database::new();
            system.load_system_fonts();
            system
        });
        let mut faces: Vec<_> = system.faces().collect();
        faces.sort_by_key(|it| {
            (
                it.style != fontdb::Style::Normal,
                it.weight.0.abs_diff(400),
                !it.post_script_name.contains("Sans"),
            )
        });
        faces.into_iter().find_map(|face| {
            let read = |font: &[u8], index| {
                has(font, index, character)
                    .then(|| FontData { index, ..FontData::from_owned(font.to_vec()) })
            };
            Some((face.post_script_name.clone(), system.with_face_data(face.id, read)??))
        })
    }
}

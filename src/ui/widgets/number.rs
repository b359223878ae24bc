//! Reads typed numbers. Nothing is rounded or clamped: what does not fit comes back as the reason why not.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use egui::{Key, TextEdit, Ui};
use sandtable_compiler::{Scope, Type};
use sandtable_model::{Place, Roster};

use super::{Help, name, rejection};
use crate::ui::theme::FIELD_MARGIN;

const DIGIT_WIDTH: f32 = 8.5;
const LEAST_SEED_WIDTH: f32 = 24.0;

/// A type of whole numbers.
pub trait Whole: Copy + Display + FromStr + PartialOrd {
    const ALL: RangeInclusive<Self>;
}

macro_rules! whole {
    ($($ty:ty),*) => {$(
        impl Whole for $ty {
            const ALL: RangeInclusive<Self> = Self::MIN..=Self::MAX;
        }
    )*};
}
whole!(u8, u16, u32, u64, usize);

fn subject(text: &str) -> String {
    if text.is_empty() { "an empty field".to_owned() } else { format!("`{text}`") }
}

/// Reads a number, which may have a decimal comma or be a percentage.
pub fn decimal(text: &str) -> Result<f64, String> {
    if Roster::may_have_thousands(text, ',') {
        let [thousands, decimals] = ["", "."].map(|mark| text.replace(',', mark));
        return Err(format!("`{text}` can be read in two ways. Write {thousands} or {decimals}."));
    }
    Roster::number(text).ok_or_else(|| {
        format!("{} is not a usable number. Write one like 12 or 0.5.", subject(text))
    })
}

pub fn decimal_within(text: &str, range: &RangeInclusive<f64>) -> Result<f64, String> {
    Some(decimal(text)?).filter(|number| range.contains(number)).ok_or_else(|| {
        format!(
            "`{text}` is out of range. Write a number from {} to {}.",
            range.start(),
            range.end()
        )
    })
}

pub fn whole<N: Whole>(text: &str, range: &RangeInclusive<N>) -> Result<N, String> {
    text.parse().ok().filter(|number| range.contains(number)).ok_or_else(|| {
        format!(
            "{} does not fit here. Write a whole number from {} to {}.",
            subject(text),
            range.start(),
            range.end()
        )
    })
}

/// Reads a number, or none from an empty text.
pub fn optional<N>(
    text: &str,
    read: impl FnOnce(&str) -> Result<N, String>,
) -> Result<Option<N>, String> {
    (!text.is_empty()).then(|| read(text)).transpose()
}

/// Refuses an expression with a number that would be truncated or clamped where this type is wanted.
pub fn require_fit(scope: Scope, text: &str, ty: Type) -> Result<(), String> {
    let warning = scope.warnings_of(text, ty, &Place::default()).into_iter().next();
    warning.map_or(Ok(()), |warning| Err(format!("{}. {}", warning.cause, warning.remedy)))
}

/// A field for a number that is no part of the project, such as a seed. Gives the number when its typing ends.
pub fn entry<N>(
    ui: &mut Ui,
    [label, help]: [&str; 2],
    width: f32,
    value: &str,
    read: impl FnOnce(&str) -> Result<N, String>,
) -> Option<N> {
    let id = ui.id().with(label);
    let mut text = rejection::take(ui, id, label, value).unwrap_or_else(|| value.to_owned());
    let field = ui
        .add(TextEdit::singleline(&mut text).id(id).desired_width(width).margin(FIELD_MARGIN))
        .help(help);
    name(&field, label);
    let is_abandoned = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Escape));
    if is_abandoned || text == value {
        return None;
    }
    if !field.has_focus() {
        match read(text.trim()) {
            Ok(number) => return Some(number),
            Err(reason) => rejection::show(ui, &field, &reason),
        }
    }
    rejection::keep(ui, id, label, value, &text);
    None
}

/// The field for a seed, after a few words. It grows with the number.
pub fn seed(ui: &mut Ui, words: &str, texts: [&str; 2], seed: u64) -> Option<u64> {
    let value = seed.to_string();
    let width = (DIGIT_WIDTH * value.len() as f32).max(LEAST_SEED_WIDTH) + FIELD_MARGIN.sum().x;
    let is_mirrored = ui.layout().prefer_right_to_left();
    if !is_mirrored {
        ui.weak(words);
    }
    let typed = entry(ui, texts, width, &value, |text| whole(text, &u64::ALL));
    if is_mirrored {
        ui.weak(words);
    }
    typed
}

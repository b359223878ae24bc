//! The shape of one element, sized to its text.

use glam::Vec2;
use sandtable_model::expression::{last_called_name, parse};
use sandtable_model::{ChoiceBy, Element, ElementId, ElementKind, Point, Variant};

use crate::lettering::Fit;
use crate::text::ADVANCE_EM;
use crate::{Font, Lettering, Line, Rect, Role};

/// Positions are held within this, where an `f32` still resolves fractions of a point.
pub const COORDINATE_LIMIT: i32 = 1_000_000;
const MIN_WIDTH: f32 = 80.0;
const PADDING: Vec2 = Vec2::new(12.0, 9.0);
const CORNER_RADIUS: f32 = 7.0;
const DIAMOND_WIDTH: f32 = 48.0;
/// The room that a sentence leaves for a stripe at its left, and for an envelope or a chevron.
const STRIPE_ROOM: f32 = 6.0;
const SIGN_ROOM: f32 = 18.0;
const MOST_PILL_RADIUS: f32 = 54.0;
const TAG_FONT_SIZE: f32 = 10.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ShapeKind {
    Action,
    Call,
    Compound,
    Each,
    Final,
    Condition,
    Choice,
    Note,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Marks {
    pub initial: bool,
    pub catch: bool,
    pub always: bool,
    /// Whether it is a condition that waits for an event.
    pub event: bool,
}

/// The word `catch` or `always` on a shape's top edge, or the title beside a choice.
#[derive(Clone, Debug, PartialEq)]
pub struct Tag {
    pub rect: Rect,
    pub line: Line,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Shape {
    pub id: ElementId,
    /// Its position among the variant's elements.
    pub element: usize,
    pub kind: ShapeKind,
    pub rect: Rect,
    /// Half the height for a condition, which makes it a pill.
    pub corner_radius: f32,
    pub marks: Marks,
    pub tags: Vec<Tag>,
    pub has_comment: bool,
    pub lines: Vec<Line>,
    /// Whether its sentence leaves room for [signs](Self::signs).
    has_signs: bool,
    choice: Option<ChoiceBy>,
}

impl Shape {
    /// Whether its title stands in for its sentences.
    pub fn is_folded(&self) -> bool {
        self.lines.last().is_some_and(|line| line.text == crate::lettering::FOLDED)
    }

    /// The element's shape, centred on the origin.
    pub(crate) fn new(
        variant: &Variant,
        position: usize,
        is_behavior: &dyn Fn(&str) -> bool,
    ) -> Self {
        let kind = kind_of(&variant.elements[position], is_behavior);
        Self::lettered(variant, position, kind, Lettering::PLAIN, Fit::default())
    }

    /// The same with other lettering.
    pub(crate) fn lettered(
        variant: &Variant,
        position: usize,
        kind: ShapeKind,
        lettering: Lettering,
        fit: Fit,
    ) -> Self {
        let element = &variant.elements[position];
        let is_element = |mark: &Option<ElementId>| mark.as_ref() == Some(&element.id);
        let marks = Marks {
            initial: is_element(&variant.initial),
            catch: is_element(&variant.catch),
            always: is_element(&variant.always),
            event: matches!(&element.kind, ElementKind::Condition(test) if waits_for_an_event(test)),
        };
        let words = [("catch", marks.catch), ("always", marks.always)];
        let words = words.into_iter().filter_map(|(word, is_set)| is_set.then_some(word));

        let block = lettering.of_element(element, kind == ShapeKind::Call, fit);
        let is_a_card = matches!(kind, ShapeKind::Action | ShapeKind::Call | ShapeKind::Compound);
        let [left, right] = match kind {
            _ if !lettering.is_words => [0.0; 2],
            ShapeKind::Call => [STRIPE_ROOM, SIGN_ROOM],
            ShapeKind::Action => [STRIPE_ROOM, 0.0],
            _ => [if marks.event { SIGN_ROOM } else { 0.0 }, 0.0],
        };
        let text_width = block.size().x;
        let mut size = block.size() + 2.0 * PADDING + Vec2::X * (left + right);
        let corner_radius = if kind == ShapeKind::Condition {
            (size.y / 2.0).min(MOST_PILL_RADIUS)
        } else {
            CORNER_RADIUS
        };
        // Text has to clear a pill's round ends, and tags the middle of the top edge.
        let tags_width: f32 = words.clone().map(|word| tag_width(word) + 2.0).sum();
        size.x = (size.x + (corner_radius - 10.0).max(0.0)).max(2.0 * (tags_width + 14.0));
        size.x = (size.x.max(MIN_WIDTH).max(2.0 * corner_radius + 20.0) / 20.0).ceil() * 20.0;
        let rect = Rect::from_centre(Vec2::ZERO, size);
        let is_flush_left = is_a_card && lettering.is_words;
        let mut lines = block
            .into_lines(is_flush_left || matches!(kind, ShapeKind::Compound | ShapeKind::Note));
        let shift = if is_flush_left {
            rect.min.x + PADDING.x + left + text_width / 2.0
        } else {
            left / 2.0
        };
        lines.iter_mut().for_each(|line| line.centre.x += shift);

        let shape = Self {
            id: element.id.clone(),
            element: position,
            kind,
            rect,
            corner_radius,
            marks,
            tags: tags_on(rect, words),
            has_comment: !element.comment.trim().is_empty(),
            lines,
            has_signs: lettering.is_words,
            choice: None,
        };
        match element.kind {
            ElementKind::Choice(by) => shape.into_diamond(by),
            _ => shape,
        }
    }

    /// A choice has one size, and keeps only its title, which stands beside it.
    fn into_diamond(mut self, by: ChoiceBy) -> Self {
        self.rect = Rect::from_centre(Vec2::ZERO, Vec2::splat(DIAMOND_WIDTH));
        self.lines.retain(|line| line.role == Role::Title);
        let mut foot = Vec2::new(0.4, -0.4) * DIAMOND_WIDTH;
        let tag = |line: Line| {
            let rect = Rect::spanning(foot, foot + Vec2::new(line.width().ceil(), -line.height()));
            foot.y = rect.min.y;
            Tag { rect, line: Line { centre: rect.centre(), ..line } }
        };
        self.tags = self.lines.drain(..).rev().map(tag).collect();
        Self { corner_radius: DIAMOND_WIDTH / 2.0, choice: Some(by), ..self }
    }

    /// Its centre, as `Variant::positions` stores it.
    pub fn position(&self) -> Point {
        let centre = self.rect.centre().round();
        Point { x: centre.x as i32, y: centre.y as i32 }
    }

    /// Whether the point is inside the rounded outline or on a tag.
    pub fn contains(&self, point: Vec2) -> bool {
        let core = self.rect.grown(-self.corner_radius);
        (self.rect.contains(point) && core.nearest_to(point).distance(point) <= self.corner_radius)
            || self.tags.iter().any(|tag| tag.rect.contains(point))
    }

    /// The outline of a choice, clockwise from its top.
    pub fn diamond(&self) -> [Vec2; 4] {
        [Vec2::NEG_Y, Vec2::X, Vec2::Y, Vec2::NEG_X]
            .map(|way| self.rect.centre() + way * self.rect.size() / 2.0)
    }

    /// The triangle over a chart's initial node.
    pub fn start_flag(&self) -> [Vec2; 3] {
        let tip = Vec2::new(self.rect.max.x - 18.0, self.rect.min.y - 2.0);
        [(0.0, 0.0), (-6.0, -9.0), (6.0, -9.0)].map(|corner| tip + Vec2::from(corner))
    }

    /// The bar at the left of a card, which has a behavior's colour.
    pub fn stripe(&self) -> Option<Rect> {
        let Rect { min, max } = self.rect;
        let left = min.x + if self.has_signs { 7.0 } else { 4.5 };
        let has_one =
            self.kind == ShapeKind::Call || (self.kind == ShapeKind::Action && self.has_signs);
        has_one.then(|| {
            Rect::spanning(Vec2::new(left, min.y + 8.0), Vec2::new(left + 3.0, max.y - 8.0))
        })
    }

    /// The lines that tell its kind: the bars of a loop, a call's chevron, an event's envelope, and a choice's pips or scores.
    pub fn signs(&self) -> Vec<Vec<Vec2>> {
        let (Rect { min, max }, centre) = (self.rect, self.rect.centre());
        let drawn = |x: f32, lines: &[&[(f32, f32)]]| {
            let placed = |point: &(f32, f32)| Vec2::new(x, centre.y) + Vec2::from(*point);
            lines.iter().map(|line| line.iter().map(placed).collect()).collect()
        };
        match (self.kind, self.choice) {
            (ShapeKind::Each, _) => [min.x + 6.0, max.x - 6.0]
                .map(|x| vec![Vec2::new(x, min.y + 1.0), Vec2::new(x, max.y - 1.0)])
                .into(),
            (ShapeKind::Call, _) if self.has_signs => {
                drawn(max.x - 15.0, &[&[(-2.5, -5.0), (2.5, 0.0), (-2.5, 5.0)]])
            }
            (ShapeKind::Condition, _) if self.has_signs && self.marks.event => drawn(
                min.x + 19.0,
                &[
                    &[(0.0, -5.0), (7.0, -5.0), (7.0, 5.0), (-7.0, 5.0), (-7.0, -5.0), (0.0, -5.0)],
                    &[(-6.5, -4.0), (0.0, 1.0), (6.5, -4.0)],
                ],
            ),
            (_, Some(ChoiceBy::Score)) => drawn(
                centre.x,
                &[
                    &[(-5.0, 6.0), (-5.0, 1.0)],
                    &[(0.0, 6.0), (0.0, -8.0)],
                    &[(5.0, 6.0), (5.0, -3.0)],
                ],
            ),
            (_, Some(ChoiceBy::Chance)) => {
                let pip = |corner: Vec2| {
                    [Vec2::NEG_X, Vec2::X].map(|end| centre.lerp(corner, 0.28) + 1.3 * end).into()
                };
                self.diamond().map(pip).into()
            }
            _ => Vec::new(),
        }
    }

    /// The room for text within its outline.
    pub(crate) fn inner_width(&self) -> f32 {
        self.rect.size().x - 2.0 * PADDING.x - (self.corner_radius - 10.0).max(0.0)
    }

    /// Its own rectangle and those of its tags.
    pub(crate) fn rects(&self) -> impl Iterator<Item = Rect> {
        std::iter::once(self.rect).chain(self.tags.iter().map(|tag| tag.rect))
    }

    pub(crate) fn footprint(&self) -> Rect {
        self.rects().fold(self.rect, Rect::union)
    }

    pub(crate) fn move_to(&mut self, centre: Vec2) {
        let by = centre - self.rect.centre();
        self.rect = self.rect.moved(by);
        for tag in &mut self.tags {
            tag.rect = tag.rect.moved(by);
            tag.line.centre += by;
        }
        for line in &mut self.lines {
            line.centre += by;
        }
    }
}

pub(crate) fn on_canvas(point: Point) -> Vec2 {
    let limited = |value: i32| value.clamp(-COORDINATE_LIMIT, COORDINATE_LIMIT) as f32;
    Vec2::new(limited(point.x), limited(point.y))
}

fn kind_of(element: &Element, is_behavior: &dyn Fn(&str) -> bool) -> ShapeKind {
    match &element.kind {
        ElementKind::Node(text)
            if last_called_name(text).is_some_and(|name| is_behavior(&name)) =>
        {
            ShapeKind::Call
        }
        ElementKind::Node(_) => ShapeKind::Action,
        ElementKind::Compound(_) => ShapeKind::Compound,
        ElementKind::Each(_) => ShapeKind::Each,
        ElementKind::Choice(_) => ShapeKind::Choice,
        ElementKind::Final(_) => ShapeKind::Final,
        ElementKind::Condition(_) => ShapeKind::Condition,
        ElementKind::Note(_) => ShapeKind::Note,
    }
}

fn waits_for_an_event(test: &str) -> bool {
    let mut waits = false;
    if let Some(Ok(test)) = test.contains("On").then(|| parse(test)) {
        test.visit(&mut |part| waits |= part.as_call().is_some_and(|call| call.name.text == "On"));
    }
    waits
}

fn tag_width(word: &str) -> f32 {
    (word.len() as f32 * ADVANCE_EM * TAG_FONT_SIZE).round() + 8.0
}

fn tags_on<'a>(shape: Rect, words: impl Iterator<Item = &'a str>) -> Vec<Tag> {
    let mut min = shape.min + Vec2::new(4.0, -10.0);
    let tag = |word: &str| {
        let rect = Rect { min, max: min + Vec2::new(tag_width(word), 14.0) };
        min.x = rect.max.x + 2.0;
        Tag { rect, line: Line::plain(word, rect.centre(), Font::monospace(TAG_FONT_SIZE)) }
    };
    words.map(tag).collect()
}

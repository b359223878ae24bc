//! The shape of one element, sized to its text.

use glam::Vec2;
use sandtable_model::expression::last_called_name;
use sandtable_model::{Element, ElementId, ElementKind, Point, Variant};

use crate::text::ADVANCE_EM;
use crate::{Font, Lettering, Line, Rect};

/// Positions are held within this, where an `f32` still resolves fractions of a point.
pub const COORDINATE_LIMIT: i32 = 1_000_000;
const MIN_WIDTH: f32 = 80.0;
const PADDING: Vec2 = Vec2::new(12.0, 9.0);
const CORNER_RADIUS: f32 = 5.0;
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
}

/// The word `catch` or `always` on a shape's top edge.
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
}

impl Shape {
    /// The element's shape, centred on the origin.
    pub(crate) fn new(
        variant: &Variant,
        position: usize,
        is_behavior: &dyn Fn(&str) -> bool,
    ) -> Self {
        let kind = kind_of(&variant.elements[position], is_behavior);
        Self::lettered(variant, position, kind, Lettering::PLAIN, 0.0)
    }

    /// The same with other lettering, whose sentences are wrapped at `width`.
    pub(crate) fn lettered(
        variant: &Variant,
        position: usize,
        kind: ShapeKind,
        lettering: Lettering,
        width: f32,
    ) -> Self {
        let element = &variant.elements[position];
        let is_element = |mark: &Option<ElementId>| mark.as_ref() == Some(&element.id);
        let marks = Marks {
            initial: is_element(&variant.initial),
            catch: is_element(&variant.catch),
            always: is_element(&variant.always),
        };
        let words = [("catch", marks.catch), ("always", marks.always)];
        let words = words.into_iter().filter_map(|(word, is_set)| is_set.then_some(word));

        let block = lettering.of_element(element, kind == ShapeKind::Call, width);
        let mut size = block.size() + 2.0 * PADDING;
        let corner_radius = if matches!(kind, ShapeKind::Condition | ShapeKind::Choice) {
            (size.y / 2.0).min(MOST_PILL_RADIUS)
        } else {
            CORNER_RADIUS
        };
        // Text has to clear a pill's round ends, and tags the middle of the top edge.
        let tags_width: f32 = words.clone().map(|word| tag_width(word) + 2.0).sum();
        size.x = (size.x + (corner_radius - 10.0).max(0.0)).max(2.0 * (tags_width + 14.0));
        size.x = (size.x.max(MIN_WIDTH).max(2.0 * corner_radius + 20.0) / 20.0).ceil() * 20.0;
        let rect = Rect::from_centre(Vec2::ZERO, size);

        Self {
            id: element.id.clone(),
            element: position,
            kind,
            rect,
            corner_radius,
            marks,
            tags: tags_on(rect, words),
            has_comment: !element.comment.trim().is_empty(),
            lines: block.into_lines(matches!(kind, ShapeKind::Compound | ShapeKind::Note)),
        }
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

    /// The outline of a choice, clockwise from its left tip.
    pub fn hexagon(&self) -> [Vec2; 6] {
        let (Rect { min, max }, inset, middle) =
            (self.rect, 0.7 * self.corner_radius, self.rect.centre().y);
        [
            (min.x, middle),
            (min.x + inset, min.y),
            (max.x - inset, min.y),
            (max.x, middle),
            (max.x - inset, max.y),
            (min.x + inset, max.y),
        ]
        .map(Vec2::from)
    }

    /// The two bars inside the sides of an Each node, as on a flow chart's box for a loop.
    pub fn side_bars(&self) -> [[Vec2; 2]; 2] {
        let Rect { min, max } = self.rect;
        [min.x + 6.0, max.x - 6.0].map(|x| [Vec2::new(x, min.y + 1.0), Vec2::new(x, max.y - 1.0)])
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

//! What is written on shapes and connectors: formulas, or sentences.

use sandtable_model::sentence::Span;
use sandtable_model::{Connector, Element, ElementKind};

use crate::text::{Block, Style};

/// The width of a connector's label in words, in points.
const LABEL_WIDTH: f32 = 170.0;

#[derive(Clone, Copy)]
pub struct Lettering<'a> {
    /// The spans for a text, given whether it is a condition's.
    pub spans: &'a dyn Fn(&str, bool) -> Vec<Span>,
    /// Whether those are sentences, and not the text itself in colours.
    pub is_words: bool,
}

impl Lettering<'_> {
    /// Formulas with no colours. Positions are worked out with these, so that they hold in every view.
    pub const PLAIN: Lettering<'static> =
        Lettering { spans: &|text, _| vec![Span::plain(text)], is_words: false };

    fn push(self, block: &mut Block, texts: &[String], is_test: bool, style: Style, width: f32) {
        let style = if self.is_words { style.for_words(width) } else { style };
        block.push(texts.iter().map(|text| (self.spans)(text, is_test)), style);
    }

    /// An element's text. Sentences are wrapped at `width`.
    pub(crate) fn of_element(self, element: &Element, is_call: bool, width: f32) -> Block {
        let mut block = Block::default();
        block.push_plain([element.title.as_str()], Style::TITLE);
        let has_a_title = !block.is_empty();
        self.push(&mut block, &element.bindings, false, Style::BINDINGS, width);
        let main = Style::MAIN.bold_if(is_call && !has_a_title);
        let prose = |style: Style| if self.is_words { style.for_words(width) } else { style };
        match &element.kind {
            ElementKind::Node(text) => {
                self.push(&mut block, std::slice::from_ref(text), false, main, width)
            }
            ElementKind::Condition(text) => {
                self.push(&mut block, std::slice::from_ref(text), true, main, width)
            }
            ElementKind::Compound(steps) => {
                self.push(&mut block, steps, false, Style::STEPS, width)
            }
            ElementKind::Final if has_a_title => {}
            ElementKind::Final => block.push_plain(["Done"], prose(main)),
            ElementKind::Note(text) => block.push_plain(text.lines(), prose(Style::NOTE)),
        }
        if block.is_empty() {
            block.push_plain(["(empty)"], prose(Style::PLACEHOLDER));
        }
        block
    }

    pub(crate) fn of_connector(self, connector: &Connector) -> Block {
        let mut block = Block::default();
        block.push_plain([connector.title.as_str()], Style::CONNECTOR_TITLE);
        self.push(&mut block, &connector.bindings, false, Style::LABEL, LABEL_WIDTH);
        block
    }
}

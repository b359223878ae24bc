//! What is written on shapes and connectors: formulas, or sentences.

use sandtable_model::sentence::{Span, Tone, words_of};
use sandtable_model::{ChoiceBy, Connector, Each, Element, ElementKind};

use crate::text::{Block, Style};

/// The width of a connector's label in words, in points.
const LABEL_WIDTH: f32 = 170.0;
/// The most characters that are shown under a title, with arithmetic and without.
const LONGEST_CALCULATION: usize = 50;
const LONGEST_SUBTITLE: usize = 80;
/// What stands under the title in their place.
pub(crate) const FOLDED: &str = "details…";

/// A connector's part in the choice that it leaves.
#[derive(Clone, Copy)]
pub(crate) struct Branch {
    pub by: ChoiceBy,
    /// Its chance while every path is open, if all the weights are plain numbers.
    pub share: Option<f64>,
}

/// How a sentence is fitted into the room round its shape.
#[derive(Clone, Copy, Default)]
pub(crate) struct Fit {
    pub width: f32,
    pub is_headed: bool,
}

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

    /// An element's text. Sentences are wrapped at `width`, and that of a call has a heading if `is_headed`.
    pub(crate) fn of_element(
        self,
        element: &Element,
        is_call: bool,
        Fit { width, is_headed }: Fit,
    ) -> Block {
        let mut block = Block::default();
        block.push_plain([element.title.as_str()], Style::TITLE);
        let has_a_title = !block.is_empty();
        if has_a_title && self.is_words && self.is_too_long(element) {
            block.push_plain([FOLDED], Style::MAIN.as_subtitle().for_words(width));
            return block;
        }
        self.push(&mut block, &element.bindings, false, Style::BINDINGS, width);
        let under_the_title =
            |style: Style| if has_a_title && self.is_words { style.as_subtitle() } else { style };
        let main = under_the_title(Style::MAIN.bold_if(is_call && !has_a_title));
        let prose = |style: Style| if self.is_words { style.for_words(width) } else { style };
        match &element.kind {
            ElementKind::Node(text) if has_a_title && self.is_words && text == "None()" => {}
            ElementKind::Node(text)
                if self.is_words
                    && is_headed
                    && is_call
                    && !has_a_title
                    && element.bindings.is_empty()
                    && let Some(parts) = with_a_heading((self.spans)(text, false)) =>
            {
                block.push_headed(parts, prose(main))
            }
            ElementKind::Node(text) => {
                self.push(&mut block, std::slice::from_ref(text), false, main, width)
            }
            ElementKind::Condition(text) => {
                self.push(&mut block, std::slice::from_ref(text), true, main, width)
            }
            ElementKind::Compound(steps) => {
                self.push(&mut block, steps, false, under_the_title(Style::STEPS), width)
            }
            ElementKind::Each(each) => {
                block.push(self.of_each(each).into_iter(), prose(main));
                block.push_plain([each.options().as_str()], prose(Style::BINDINGS));
            }
            ElementKind::Final(outcome) if has_a_title && outcome.is_empty() => {}
            ElementKind::Final(_) | ElementKind::Choice(_) => {
                block.push_plain([element.label().as_str()], prose(main))
            }
            ElementKind::Note(text) => block.push_plain(text.lines(), prose(Style::NOTE)),
        }
        let prompt = match element.kind {
            ElementKind::Node(_) if self.is_words => Some("do nothing"),
            ElementKind::Condition(_) if self.is_words => Some("if what?"),
            _ => None,
        };
        match prompt {
            _ if !block.is_empty() => {}
            Some(words) => {
                block = Block::default();
                block.push([empty_slot(words)].into_iter(), prose(main));
            }
            None => block.push_plain(["(empty)"], prose(Style::PLACEHOLDER)),
        }
        block
    }

    /// Whether its sentences are more than anybody would read aloud after a title.
    fn is_too_long(self, element: &Element) -> bool {
        let is_test =
            |text: &String| matches!(&element.kind, ElementKind::Condition(test) if test == text);
        let said: String =
            element.texts().map(|it| Span::joined(&(self.spans)(it, is_test(it)))).collect();
        let has_arithmetic =
            [" + ", " − ", " × ", " ÷ ", " modulo ", ", else "].iter().any(|it| said.contains(it));
        !matches!(element.kind, ElementKind::Each(_))
            && said.chars().count()
                > if has_arithmetic { LONGEST_CALCULATION } else { LONGEST_SUBTITLE }
    }

    /// An Each node's two texts. One that is still empty has words to click on.
    fn of_each(self, each: &Each) -> [Vec<Span>; 2] {
        let or_prompt = |text: &str, prompt: &str| match text.trim().is_empty() {
            true => empty_slot(prompt),
            false => (self.spans)(text, false),
        };
        let item = match self.is_words {
            true => Span { tone: Tone::Slot, ..Span::plain(&words_of(&each.item)) },
            false => Span::plain(&each.item),
        };
        let opening = [Span::plain("for each "), item, Span::plain(" of ")];
        [
            opening.into_iter().chain(self.as_a_slot(or_prompt(&each.of, "which list?"))).collect(),
            or_prompt(&each.body, "do what?"),
        ]
    }

    /// In words, a value that follows the chart's own words has the colour of a slot.
    fn as_a_slot(self, spans: Vec<Span>) -> impl Iterator<Item = Span> {
        let is_words = self.is_words;
        spans
            .into_iter()
            .map(move |span| if is_words { Span { tone: Tone::Slot, ..span } } else { span })
    }

    /// A connector's label, given the choice that it leaves, and how many outcomes of its node come before its own.
    pub(crate) fn of_connector(
        self,
        connector: &Connector,
        choice: Option<Branch>,
        outcomes_before: usize,
    ) -> Block {
        let mut block = Block::default();
        block.push_plain([connector.title.as_str()], Style::CONNECTOR_TITLE);
        if !connector.on.is_empty() {
            let text = if self.is_words { words_of(&connector.on) } else { connector.on.clone() };
            let tone = if connector.on == "Failed" {
                Tone::Failure
            } else {
                Tone::Outcome(outcomes_before)
            };
            block.push_toned(&text, tone, Style::CONNECTOR_TITLE);
        }
        let share = choice.and_then(|it| it.share);
        if let Some(share) = share.filter(|_| self.is_words) {
            let (text, weight) = (format!("{:.0}%", 100.0 * share), &connector.weight);
            if weight.is_empty() {
                block.push_plain([text.as_str()], Style::CONNECTOR_TITLE);
            } else {
                let slot = Span { text, tone: Tone::Slot, source: Some(0..weight.len()) };
                block.push([vec![slot]].into_iter(), Style::CONNECTOR_TITLE);
            }
        } else if !connector.weight.is_empty() {
            let is_a_score = choice.is_some_and(|it| it.by == ChoiceBy::Score);
            let spans = [Span::plain(if is_a_score { "score " } else { "weight " })]
                .into_iter()
                .chain(self.as_a_slot((self.spans)(&connector.weight, false)))
                .chain(share.map(|share| Span::plain(&format!(" ({:.0}%)", 100.0 * share))));
            let style =
                if self.is_words { Style::LABEL.for_words(LABEL_WIDTH) } else { Style::LABEL };
            block.push([spans.collect()].into_iter(), style);
        }
        self.push(&mut block, &connector.bindings, false, Style::LABEL, LABEL_WIDTH);
        block
    }
}

/// Words to click on, for a text that is still empty.
fn empty_slot(prompt: &str) -> Vec<Span> {
    vec![Span { text: prompt.to_owned(), tone: Tone::Slot, source: Some(0..0) }]
}

/// A call's sentence cut before its first slot, as in "Hide" and "from the threat". One of several calls is not cut.
fn with_a_heading(mut spans: Vec<Span>) -> Option<[Vec<Span>; 2]> {
    const LINKS: [&str; 17] = [
        "a", "along", "at", "behind", "by", "for", "from", "in", "into", "of", "on", "round",
        "the", "to", "toward", "with", "within",
    ];
    let opening = spans
        .first()
        .filter(|first| first.tone == Tone::Plain && first.text.starts_with(char::is_uppercase))?;
    let mut words: Vec<&str> = opening.text.split_whitespace().collect();
    while words.len() > 1 && words.last().is_some_and(|word| LINKS.contains(word)) {
        words.pop();
    }
    let heading = Span { text: words.join(" "), ..opening.clone() };
    spans[0].text = spans[0].text.strip_prefix(&heading.text)?.to_owned();
    let first = spans.iter_mut().find(|span| !span.text.is_empty());
    first
        .into_iter()
        .for_each(|span| span.text = span.text.trim_start_matches([':', ',']).to_owned());
    spans.iter().all(|span| span.source.is_some()).then_some([vec![heading], spans])
}

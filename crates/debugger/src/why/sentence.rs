//! Plain words, of which some lead somewhere.

use std::fmt;

use sandtable_compiler::{Symbols, words};
use sandtable_model::Project;

use crate::Part;
use sandtable_rehearsal::{Explanation, Landmark};

/// Joins words, phrases and sentences.
macro_rules! say {
    ($($part:expr),* $(,)?) => {
        Sentence([$(Sentence::from($part).0),*].concat())
    };
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sentence(pub Vec<Phrase>);

#[derive(Clone, Debug, PartialEq)]
pub struct Phrase {
    pub text: String,
    /// Whether it is the author's own text.
    pub is_code: bool,
    pub link: Option<Link>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Link {
    Part(Part),
    Chart { behavior: String, variant: usize },
    Tick(u64),
    Landmark(Landmark),
}

impl Sentence {
    /// The same with each formula as the chart says it in words, in quotation marks.
    pub fn in_words(&self, project: &Project, symbols: &Symbols) -> Self {
        let said = |phrase: &Phrase| {
            let words = match &phrase.link {
                _ if !phrase.is_code => return phrase.clone(),
                Some(Link::Part(part)) if part.label(project) == phrase.text => {
                    part.in_words(project, symbols)
                }
                _ => words::in_words(symbols, &phrase.text, false),
            };
            Phrase { text: format!("“{words}”"), is_code: false, link: phrase.link.clone() }
        };
        Self(self.0.iter().map(said).collect())
    }

    pub(super) fn code(text: &str, link: Option<Link>) -> Self {
        let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
        Self(vec![Phrase { text, is_code: true, link }])
    }

    pub(super) fn link(text: String, link: Link) -> Self {
        Self(vec![Phrase { text, is_code: false, link: Some(link) }])
    }

    pub(super) fn explaining(Explanation { clause, landmark }: &Explanation) -> Self {
        Self(vec![Phrase {
            text: clause.clone(),
            is_code: false,
            link: landmark.clone().map(Link::Landmark),
        }])
    }

    pub(super) fn join(parts: impl IntoIterator<Item = Self>, joint: &str) -> Self {
        parts.into_iter().reduce(|all, next| say![all, joint, next]).unwrap_or_default()
    }
}

impl<T: Into<String>> From<T> for Sentence {
    fn from(text: T) -> Self {
        Self(vec![Phrase { text: text.into(), is_code: false, link: None }])
    }
}

impl fmt::Display for Sentence {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|Phrase { text, is_code, .. }| match is_code {
            true => write!(f, "`{text}`"),
            false => f.write_str(text),
        })
    }
}

//! The kinds of file in a project. The word that a file opens with says which it is.

use ron::error::SpannedResult;

use crate::scenario::Numbers;
use crate::{Behavior, Catalog, Descriptors, Globals, Manifest, Map, Population, Scenario};

/// One of the types that a [`Document`] can hold.
pub trait DocumentKind: Clone + Into<Document> {
    fn of(document: &Document) -> Option<&Self>;
}

macro_rules! documents {
    ($($kind:ident = $word:literal),*) => {
        #[derive(Clone, Debug, PartialEq)]
        #[allow(clippy::large_enum_variant, reason = "each is kept behind an Arc")]
        pub enum Document {
            $($kind($kind)),*
        }

        impl Document {
            pub(crate) const WORDS: &[&str] = &[$($word),*];

            pub(crate) fn word(&self) -> &'static str {
                match self {
                    $(Self::$kind(_) => $word),*
                }
            }

            pub(crate) fn from_ron(word: &str, options: &ron::Options, text: &str) -> Option<SpannedResult<Self>> {
                match word {
                    $($word => Some(options.from_str(text).map(Self::$kind)),)*
                    _ => None,
                }
            }

            pub(crate) fn to_ron(&self, options: &ron::Options) -> ron::Result<String> {
                match self {
                    $(Self::$kind(inner) => options.to_string(inner)),*
                }
            }
        }

        $(
            impl From<$kind> for Document {
                fn from(inner: $kind) -> Self {
                    Self::$kind(inner)
                }
            }

            impl DocumentKind for $kind {
                fn of(document: &Document) -> Option<&Self> {
                    if let Document::$kind(inner) = document { Some(inner) } else { None }
                }
            }
        )*
    };
}

documents!(
    Manifest = "Project",
    Behavior = "Behavior",
    Catalog = "Catalog",
    Descriptors = "Descriptors",
    Globals = "Globals",
    Population = "Population",
    Map = "Map",
    Scenario = "Scenario",
    Numbers = "Numbers"
);

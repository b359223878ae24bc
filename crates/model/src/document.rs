//! The kinds of file in a project. The word that a file opens with says which it is.

use ron::error::SpannedResult;

use crate::cases::{Case, Casebook};
use crate::experiment::Experiment;
use crate::scenario::Numbers;
use crate::{
    Behavior, Catalog, Descriptors, Globals, Manifest, Map, Population, Roster, Scenario, StandIns,
};

/// One of the types that a [`Document`] can hold.
pub trait DocumentKind: Clone + Into<Document> {
    const EXTENSION: &str;
    fn of(document: &Document) -> Option<&Self>;
}

macro_rules! documents {
    ($($kind:ident = $word:literal),*) => {
        #[derive(Clone, Debug, PartialEq)]
        #[allow(clippy::large_enum_variant, reason = "each is kept behind an Arc")]
        pub enum Document {
            $($kind($kind),)*
            /// The one kind that is CSV and not RON.
            Roster(Roster),
        }

        impl Document {
            pub(crate) const WORDS: &[&str] = &[$($word),*];

            pub(crate) fn from_ron(word: &str, options: &ron::Options, text: &str) -> Option<SpannedResult<Self>> {
                match word {
                    $($word => Some(options.from_str(text).map(Self::$kind)),)*
                    _ => None,
                }
            }

            /// Its text, with the comments of the one that it was read from.
            pub(crate) fn write(&self, original: &str) -> String {
                match self {
                    $(Self::$kind(inner) => crate::text::write($word, inner, original),)*
                    Self::Roster(roster) => roster.to_csv(),
                }
            }
        }

        kinds!($($kind = "ron",)* Roster = "csv");
    };
}

macro_rules! kinds {
    ($($kind:ident = $extension:literal),*) => {
        $(
            impl From<$kind> for Document {
                fn from(inner: $kind) -> Self {
                    Self::$kind(inner)
                }
            }

            impl DocumentKind for $kind {
                const EXTENSION: &str = $extension;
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
    Casebook = "Casebook",
    Case = "Case",
    Population = "Population",
    Map = "Map",
    Scenario = "Scenario",
    Experiment = "Experiment",
    Numbers = "Numbers",
    StandIns = "StandIns"
);

//! The ids of a chart's parts. Each is unique within its variant, stays the same through every edit, and is stored as a text.
//!
//! An id compares equal to its text, but not to an id of another kind. So a search that takes
//! `impl PartialEq<ElementId>` can be given a literal, and never a connector's id.

use std::borrow::Borrow;
use std::fmt;
use std::ops::Deref;

use serde::{Deserialize, Serialize};

macro_rules! id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[serde(transparent)]
        pub struct $name(String);

        impl $name {
            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl Deref for $name {
            type Target = str;

            fn deref(&self) -> &str {
                &self.0
            }
        }

        impl Borrow<str> for $name {
            fn borrow(&self) -> &str {
                &self.0
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                self.0.fmt(f)
            }
        }

        impl<Text: Into<String>> From<Text> for $name {
            fn from(text: Text) -> Self {
                Self(text.into())
            }
        }

        impl From<&$name> for $name {
            fn from(id: &Self) -> Self {
                id.clone()
            }
        }

        impl PartialEq<&str> for $name {
            fn eq(&self, text: &&str) -> bool {
                self.0 == *text
            }
        }

        impl PartialEq<$name> for str {
            fn eq(&self, id: &$name) -> bool {
                *self == id.0
            }
        }
    };
}

id! {
    /// The id of a node, a condition or a note.
    ElementId
}

id! {
    /// The id of a connector.
    ConnectorId
}

id! {
    /// The id of an element or of a connector, as a trace or a breakpoint has it, without saying which.
    PartId
}

impl PartialEq<ElementId> for PartId {
    fn eq(&self, id: &ElementId) -> bool {
        self.0 == id.0
    }
}

impl PartialEq<ConnectorId> for PartId {
    fn eq(&self, id: &ConnectorId) -> bool {
        self.0 == id.0
    }
}

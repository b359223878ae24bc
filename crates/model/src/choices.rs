//! Plain enums that files hold by name, and that forms and catalogs list.

pub trait Choices: Copy + PartialEq + 'static {
    /// The first is the default.
    const ALL: &[Self];
    const NAMES: &[&str];

    fn index(self) -> usize;

    fn name(self) -> &'static str {
        Self::NAMES[self.index()]
    }
}

macro_rules! choices {
    ($($kind:ident: $first:ident $(, $other:ident)*;)*) => {$(
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
        #[derive(serde::Serialize, serde::Deserialize)]
        pub enum $kind {
            #[default]
            $first,
            $($other),*
        }

        impl $crate::Choices for $kind {
            const ALL: &[Self] = &[Self::$first $(, Self::$other)*];
            const NAMES: &[&str] = &[stringify!($first) $(, stringify!($other))*];

            fn index(self) -> usize {
                self as usize
            }
        }
    )*};
}

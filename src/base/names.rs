//! The names of things, as types, so that one kind cannot be passed for another.

/// A name that reads, compares and serializes as its text.
macro_rules! name_type {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
        pub struct $name(Box<str>);

        impl $name {
            pub fn new(text: impl Into<Box<str>>) -> Self {
                Self(text.into())
            }

            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl std::ops::Deref for $name {
            type Target = str;

            fn deref(&self) -> &str {
                &self.0
            }
        }

        impl std::borrow::Borrow<str> for $name {
            fn borrow(&self) -> &str {
                &self.0
            }
        }

        impl AsRef<str> for $name {
            fn as_ref(&self) -> &str {
                &self.0
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                out.write_str(&self.0)
            }
        }
    };
}

name_type! {
    /// What a role is called by: a zeta role's normalised `id`, or a card's name.
    RoleId
}

name_type! {
    /// A tool as a role file spells it. No such tool need exist.
    ToolName
}

/// A file of a project. It stays the same while the file is edited.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileId(pub usize);

/// A standard reasoning effort. The numbers are the weights by which the nearest one is chosen (zeta.effort.weights).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum EffortLevel {
    Off = 0,
    Minimal = 1,
    Low = 2,
    Medium = 3,
    High = 4,
    ExtraHigh = 6,
    Max = 7,
}

impl EffortLevel {
    pub fn distance_to(self, other: Self) -> u8 {
        (self as u8).abs_diff(other as u8)
    }
}

//! What a file is, beside its text.

/// The three that git knows.
#[doc(hidden)]
#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Mode {
    Plain,
    Executable,
    /// Its text is the path that it leads to.
    Link,
}

impl Mode {
    pub(crate) fn octal(self) -> &'static str {
        match self {
            Self::Plain => "100644",
            Self::Executable => "100755",
            Self::Link => "120000",
        }
    }
}

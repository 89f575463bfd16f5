//! Whose cards a root holds.

/// The folders of a project whose `agents` a host reads.
pub const LAYOUTS: [&str; 6] = [".claude", ".agents", ".cursor", ".zcode", ".qoder", ".github"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Origin {
    pub source: String,
    pub suite: String,
    pub is_user: bool,
}

impl Origin {
    pub fn user() -> Self {
        Self { source: "user".to_owned(), suite: "user".to_owned(), is_user: true }
    }

    /// From the root's path as it is shown, so that names do not depend on where a checkout is.
    pub fn of(root: &str) -> Self {
        let mut above = root.rsplit('/').filter(|part| !["", ".", ".."].contains(part)).peekable();
        above.next_if_eq(&"agents");
        let (source, suite) = match above.next() {
            Some(layout) if LAYOUTS.contains(&layout) => {
                ("native", format!("{}-native", layout.trim_start_matches('.')))
            }
            suite => (above.next().unwrap_or("local"), suite.unwrap_or("project").to_owned()),
        };
        Self { source: source.to_owned(), suite, is_user: false }
    }
}

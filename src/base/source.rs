//! A file's text, and positions in it.

use std::ops::Range;
use std::sync::OnceLock;

/// A range of bytes in a [`Source`]'s text.
pub type Span = Range<usize>;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Encoding {
    #[default]
    Utf8,
    Utf8Bom,
    Utf16Le,
    Utf16Be,
}

#[derive(Clone, Debug, Default)]
pub struct Source {
    pub path: String,
    pub text: String,
    pub encoding: Encoding,
    /// Some bytes did not decode, and `text` has U+FFFD in their place.
    pub malformed: bool,
    /// A dump can hold keys, so no diagnostic may quote its lines.
    pub is_secret: bool,
    line_starts: OnceLock<Vec<usize>>,
}

/// A line and a column, counted from 1, in characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    /// From 1.
    pub line: usize,
    /// From 1.
    pub column: usize,
}

impl Source {
    pub fn new(path: impl Into<String>, text: impl Into<String>) -> Self {
        Self { path: path.into(), text: text.into(), ..Self::default() }
    }

    pub fn decode(path: impl Into<String>, bytes: &[u8]) -> Self {
        let (text, encoding, malformed) = encoding_rs::UTF_8.decode(bytes);
        let encoding = match encoding.name() {
            "UTF-16LE" => Encoding::Utf16Le,
            "UTF-16BE" => Encoding::Utf16Be,
            _ if bytes.starts_with("\u{FEFF}".as_bytes()) => Encoding::Utf8Bom,
            _ => Encoding::Utf8,
        };
        Self { encoding, malformed, ..Self::new(path, text) }
    }

    /// The bytes that [`Source::decode`] reads as this text.
    pub fn encode(&self) -> Vec<u8> {
        let units = || std::iter::once(0xFEFF).chain(self.text.encode_utf16());
        match self.encoding {
            Encoding::Utf8 => self.text.clone().into_bytes(),
            Encoding::Utf8Bom => format!("\u{FEFF}{}", self.text).into_bytes(),
            Encoding::Utf16Le => units().flat_map(u16::to_le_bytes).collect(),
            Encoding::Utf16Be => units().flat_map(u16::to_be_bytes).collect(),
        }
    }

    /// Where the file stops being text, if it does.
    pub fn first_bad_byte(&self) -> Option<usize> {
        let replaced = || self.text.find('\u{FFFD}').filter(|_| self.malformed);
        memchr::memchr(0, self.text.as_bytes()).or_else(|| self.malformed.then(replaced)?)
    }

    pub fn slice(&self, span: &Span) -> &str {
        self.text.get(span.clone()).unwrap_or_default()
    }

    pub fn position(&self, offset: usize) -> Position {
        let starts =
            self.line_starts.get_or_init(|| lines(&self.text, 0..self.text.len()).map(|line| line.start).collect());
        let line = starts.partition_point(|&start| start <= offset).max(1);
        let start = starts.get(line - 1).copied().unwrap_or_default();
        Position { line, column: self.slice(&(start..offset)).chars().count() + 1 }
    }

    /// The line that holds `offset`, without its line end.
    pub fn line_at(&self, offset: usize) -> Span {
        let bytes = self.text.as_bytes();
        let (before, after) = bytes.split_at(offset.min(bytes.len()));
        let start = memchr::memrchr2(b'\n', b'\r', before).map_or(0, |at| at + 1);
        start..before.len() + memchr::memchr2(b'\n', b'\r', after).unwrap_or(after.len())
    }

    /// The line end that the file uses first, for text that is added to it.
    pub fn line_end(&self) -> &'static str {
        let rest = self.slice(&(self.line_at(0).end..self.text.len()));
        ["\r\n", "\r"].into_iter().find(|end| rest.starts_with(end)).unwrap_or("\n")
    }
}

/// The lines within a span, without their ends: LF, CRLF or CR.
pub fn lines(text: &str, within: Span) -> impl Iterator<Item = Span> {
    let mut next = Some(within.start);
    std::iter::from_fn(move || {
        let start = next?;
        let rest = text.as_bytes().get(start..within.end)?;
        let length = memchr::memchr2(b'\n', b'\r', rest);
        next = length.map(|at| start + at + if rest.get(at..at + 2) == Some(b"\r\n") { 2 } else { 1 });
        Some(start..start + length.unwrap_or(rest.len()))
    })
}

/// A value, and where it was written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Located<T> {
    pub value: T,
    pub span: Span,
}

impl<T> Located<T> {
    pub fn new(value: T, span: Span) -> Self {
        Self { value, span }
    }
}

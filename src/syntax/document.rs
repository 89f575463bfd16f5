//! A role file of any format: frontmatter entries and a body.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::OnceLock;

use super::envelope::{Declaration, Fence, declarations};
use super::node::{Entry, Value};
use super::repair;
use super::yaml::{self, Reader};
use crate::base::diagnostic::{Diagnostic, Fix, codes};
use crate::base::source::{Source, Span};
use crate::base::splice::Splice;

#[derive(Debug, Default)]
pub struct Document {
    pub fence: Option<Fence>,
    /// Those that could be read, when there are faults.
    pub entries: Vec<Entry>,
    pub comments: Vec<Span>,
    /// All that follows the closing fence's line.
    pub body: Span,
    /// A key that is not in `entries` is truly absent, not lost in a fault.
    pub is_complete: bool,
    /// Where each key first stands, for a file with too many to search.
    index: OnceLock<HashMap<String, usize>>,
}

impl Document {
    /// The document of a format that has no frontmatter, such as TOML.
    pub fn of_entries(entries: Vec<Entry>, body: Span) -> Self {
        Self { entries, body, is_complete: true, ..Self::default() }
    }

    /// Always returns a document, with the faults of its syntax beside it.
    pub fn parse(source: &Source) -> (Self, Vec<Diagnostic>) {
        let fence = Fence::find(&source.text);
        let end = source.text.len();
        let mut document = Self { fence: fence.clone(), body: end..end, ..Self::default() };
        if let Some(fault) = source.encoding_fault() {
            return (document, vec![fault]);
        }
        let Some(fence) = fence else {
            return (Self { body: 0..end, is_complete: true, ..document }, Vec::new());
        };
        let Some(closing) = &fence.closing else {
            let fault = codes::UNCLOSED_FRONTMATTER.at(fence.opening(), "the frontmatter has no closing `---` line");
            return (document, vec![repair::overlong_fence(source, &fence).unwrap_or(fault)]);
        };
        document.body = closing.end..end;
        let faults = document.read_frontmatter(source, &fence);
        (document, faults)
    }

    fn read_frontmatter(&mut self, source: &Source, fence: &Fence) -> Vec<Diagnostic> {
        let not_a_mapping = |span, kind| {
            codes::INVALID_FRONTMATTER.at(span, format!("the frontmatter is {kind}, not `key: value` lines"))
        };
        let error = match yaml::parse(&source.text, fence.frontmatter.clone(), Reader::Frontmatter) {
            Ok(yaml) => match yaml.root.value {
                Value::Map(entries) => {
                    (self.entries, self.comments, self.is_complete) = (entries, yaml.comments, true);
                    return yaml.duplicate_keys;
                }
                Value::Text(_) if self.loose_declarations(source).next().is_some() => {
                    not_a_mapping(yaml.root.span, "text")
                }
                _ => return vec![not_a_mapping(fence.opening(), yaml.root.kind())],
            },
            Err(error) if error.code == codes::LIMIT_EXCEEDED => return vec![error],
            Err(error) => error,
        };
        if let Some(fault) = repair::overlong_fence(source, fence) {
            return vec![fault];
        }
        let (entries, faults) = repair::recover(source, fence.frontmatter.clone(), error);
        self.is_complete = faults.iter().all(|fault| fault.fix.is_some());
        self.entries = entries;
        faults
    }

    pub fn get(&self, key: &str) -> Option<&Entry> {
        const SEARCHED: usize = 64;
        if self.entries.len() <= SEARCHED {
            return self.entries.iter().find(|entry| entry.key == key);
        }
        let index = || self.entries.iter().enumerate().rev().map(|(at, entry)| (entry.key.clone(), at)).collect();
        self.entries.get(*self.index.get_or_init(index).get(key)?)
    }

    /// Where the frontmatter ends, or would start.
    pub fn head_end(&self) -> usize {
        self.fence.as_ref().and_then(|fence| fence.closing.as_ref()).map_or(0, |closing| closing.end)
    }

    /// The dashes of the closing fence.
    pub fn closing(&self) -> Option<Span> {
        self.fence.as_ref()?.closing.as_ref().map(|line| line.start..line.start + "---".len())
    }

    /// What keeps a host from seeing the opening fence, though a person sees it, and the fix.
    pub fn fence_damage(&self, source: &Source) -> Option<(&'static str, Fix)> {
        let fence = self.fence.as_ref()?;
        let mut splice = Splice::replace(fence.lead.clone(), "").and(fence.padding.clone(), "");
        let only_re_encodes = fence.lead.is_empty() && fence.padding.is_empty();
        let damage = if source.line_end() == "\r" {
            let lone = |at: &usize| !fence.lead.contains(at) && source.text.as_bytes().get(at + 1) != Some(&b'\n');
            splice = memchr::memchr_iter(b'\r', source.text.as_bytes())
                .filter(lone)
                .fold(splice, |splice, at| splice.and(at..at + 1, "\n"));
            "has lines that end in a lone carriage return"
        } else if !fence.lead.is_empty() {
            "has blank space before its opening `---`"
        } else if !fence.padding.is_empty() {
            "has blank space after its opening `---`"
        } else {
            return None;
        };
        let fix = if only_re_encodes { Fix::always_safe } else { Fix::safe };
        Some((damage, fix("save it as the host reads it", splice)))
    }

    /// A place to point at for something that the frontmatter lacks.
    pub fn opening(&self) -> Span {
        self.fence.as_ref().map_or(0..0, Fence::opening)
    }

    /// The body without the blank space around it.
    pub fn persona_span(&self, source: &Source) -> Span {
        let body = source.slice(&self.body);
        let start = self.body.end - body.trim_start().len();
        start..start + body.trim().len()
    }

    /// The `key: value` lines of the frontmatter, or of the top of a file that has none.
    pub fn loose_declarations<'a>(&self, source: &'a Source) -> impl Iterator<Item = Declaration> + use<'a> {
        const TOP_LINES: usize = 40;
        let (span, most) = match &self.fence {
            Some(Fence { frontmatter, closing: Some(_), .. }) => (frontmatter.clone(), usize::MAX),
            _ => (0..source.text.len(), TOP_LINES),
        };
        declarations(&source.text, span).take(most).filter_map(|(_, declaration)| declaration)
    }

    /// A persona has LF line ends, however its file was saved.
    pub fn persona_text(written: &str) -> Cow<'_, str> {
        if written.contains('\r') { written.replace("\r\n", "\n").replace('\r', "\n").into() } else { written.into() }
    }
}

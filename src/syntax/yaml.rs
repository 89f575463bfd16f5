//! YAML 1.2 core, with spans and `!!js`, within rolec's limits.

use std::collections::{BTreeSet, HashMap};

use granit_parser::{ErrorKind, Event, Parser, ScalarStyle, ScanError, StructureStyle, Tag};

use super::aliases::Aliases;
use super::layout::Layout;
use super::node::{Entry, Node, Value};
use super::scalar;
use crate::base::diagnostic::{Diagnostic, codes};
use crate::base::limits::{ALIAS_BUDGET, NESTING, NODE_COST};
use crate::base::source::Span;
use crate::base::text::quoted;

/// Frontmatter is read by the npm package `yaml`, and presets by js-yaml.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reader {
    Frontmatter,
    Preset,
}

#[derive(Debug)]
pub struct Yaml {
    pub root: Node,
    pub comments: Vec<Span>,
    /// These leave the rest of the tree usable.
    pub duplicate_keys: Vec<Diagnostic>,
}

/// Parses `text[within]`. Spans count from the start of `text`.
pub fn parse(text: &str, within: Span, reader: Reader) -> Result<Yaml, Diagnostic> {
    let mut builder = Builder {
        text,
        offset: within.start,
        reader,
        open: Vec::new(),
        anchors: HashMap::new(),
        aliases: Aliases::default(),
        copied: 0,
        root: None,
        comments: Vec::new(),
        duplicate_keys: Vec::new(),
    };
    let is_frontmatter = reader == Reader::Frontmatter;
    let mut layout = is_frontmatter.then(|| Layout::new(text, within.clone())).transpose()?;
    let options = granit_parser::options! { max_buffered_comment_events: usize::MAX };
    for next in Parser::new_from_str_with_options(text.get(within.clone()).unwrap_or_default(), options) {
        let (event, span) = next.map_err(|error| builder.scan_error(&error))?;
        let span = span.byte_range().unwrap_or_default();
        let span = within.start + span.start..within.start + span.end;
        if let Some(layout) = &mut layout {
            layout.check(&event, &span)?;
        }
        builder.take(event, span)?;
    }
    if is_frontmatter {
        builder.aliases.check()?;
    }
    let root = builder.root.unwrap_or(Node::new(Value::Null, within.start..within.start));
    Ok(Yaml { root, comments: builder.comments, duplicate_keys: builder.duplicate_keys })
}

/// A node, and what a copy of it costs.
#[derive(Clone)]
struct Measured {
    node: Node,
    cost: usize,
    height: usize,
}

struct Collection {
    is_map: bool,
    is_flow: bool,
    start: usize,
    anchor: usize,
    children: Vec<Node>,
    cost: usize,
    height: usize,
}

struct Builder<'a> {
    text: &'a str,
    offset: usize,
    reader: Reader,
    open: Vec<Collection>,
    anchors: HashMap<usize, Measured>,
    aliases: Aliases,
    copied: usize,
    root: Option<Node>,
    comments: Vec<Span>,
    duplicate_keys: Vec<Diagnostic>,
}

impl Builder<'_> {
    fn take(&mut self, event: Event<'_>, span: Span) -> Result<(), Diagnostic> {
        match event {
            Event::Comment { .. } => self.comments.push(span),
            Event::DocumentStart { .. } if self.root.is_some() => {
                return Err(invalid("a second YAML document starts here", span));
            }
            Event::Scalar { value, style, anchor_id, tag, .. } => {
                let cost = NODE_COST + value.len();
                let is_plain = matches!(style, ScalarStyle::Plain { .. });
                let node = self.scalar(value.into_owned(), is_plain, tag.as_deref(), span)?;
                self.finish(Measured { node, cost, height: 0 }, anchor_id)?;
            }
            Event::Alias { anchor_id, .. } => {
                let anchored = self.anchors.get(&anchor_id);
                let mut copy = anchored.cloned().ok_or_else(|| invalid("an alias refers to itself", span.clone()))?;
                self.charge(&copy, &span)?;
                self.aliases.add_alias(anchor_id, span.clone());
                copy.node.span = span;
                copy.node.is_plain = false;
                self.finish(copy, 0)?;
            }
            Event::SequenceStart { style, anchor_id, tag, .. } => {
                self.begin(false, style, anchor_id, tag.as_deref(), span)?
            }
            Event::MappingStart { style, anchor_id, tag, .. } => {
                self.begin(true, style, anchor_id, tag.as_deref(), span)?
            }
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => self.end(&span)?,
            _ => {}
        }
        Ok(())
    }

    fn scalar(&self, text: String, is_plain: bool, tag: Option<&Tag>, span: Span) -> Result<Node, Diagnostic> {
        let written = self.text.get(span.clone()).unwrap_or_default();
        let span = span.start..span.start + written.trim_end_matches([' ', '\t', '\n', '\r']).len();
        // The parser spells a missing value `~`.
        let is_missing = is_plain && span.is_empty();
        let text = if is_missing { String::new() } else { text };
        let value = match tag.map(Tag::original).as_deref() {
            None if is_plain => scalar::resolve(text, self.reader),
            Some("!") if is_missing && self.reader == Reader::Preset => Value::Null,
            None | Some("!!str" | "!") => Value::Text(text),
            Some("!!js") if self.reader == Reader::Preset && is_missing => return Err(misfit("!!js", span)),
            Some("!!js") if self.reader == Reader::Preset => Value::Js(text),
            Some("!!null") if text.is_empty() && !is_missing => return Err(misfit("!!null", span)),
            Some(tag @ ("!!null" | "!!bool" | "!!int" | "!!float")) => {
                scalar::resolve_as(tag, text, self.reader).ok_or_else(|| misfit(tag, span.clone()))?
            }
            Some(_) => return Err(unknown_tag(span)),
        };
        Ok(Node { value, span, is_plain: is_plain && tag.is_none() })
    }

    fn begin(
        &mut self,
        is_map: bool,
        style: StructureStyle,
        anchor: usize,
        tag: Option<&Tag>,
        span: Span,
    ) -> Result<(), Diagnostic> {
        match (tag.map(Tag::original).as_deref(), is_map) {
            (None, _) | (Some("!!map"), true) | (Some("!!seq"), false) => {}
            (Some(tag @ ("!!map" | "!!seq")), _) => return Err(misfit(tag, span)),
            _ => return Err(unknown_tag(span)),
        }
        if self.open.len() >= NESTING {
            return Err(too_deep(span));
        }
        let is_flow = matches!(style, StructureStyle::Flow);
        // Room for a role's keys and values saves growing twice.
        let (start, children) = (span.start, Vec::with_capacity(if self.open.is_empty() { 12 } else { 0 }));
        self.open.push(Collection { is_map, is_flow, start, anchor, children, cost: NODE_COST, height: 0 });
        Ok(())
    }

    fn end(&mut self, closing: &Span) -> Result<(), Diagnostic> {
        let Some(collection) = self.open.pop() else { return Ok(()) };
        let last_end = collection.children.iter().map(|child| child.span.end).max();
        let end = if collection.is_flow { closing.start + closing.len().min(1) } else { last_end.unwrap_or(0) };
        let span = collection.start..end.max(collection.start);
        if collection.anchor != 0 {
            self.aliases.add_collection(collection.anchor, span.clone());
        }
        let value = if collection.is_map {
            Value::Map(self.pair_up(collection.children)?)
        } else {
            Value::List(collection.children)
        };
        let node = Node::new(value, span);
        self.finish(Measured { node, cost: collection.cost, height: collection.height + 1 }, collection.anchor)
    }

    fn pair_up(&mut self, children: Vec<Node>) -> Result<Vec<Entry>, Diagnostic> {
        let mut entries = Vec::with_capacity(children.len() / 2);
        let mut children = children.into_iter();
        while let (Some(key), Some(node)) = (children.next(), children.next()) {
            let text = match key.value {
                Value::Text(text) => text,
                Value::Number(text) => scalar::printed(&text),
                Value::Bool(value) => value.to_string(),
                Value::Null if self.reader == Reader::Preset => "null".to_owned(),
                Value::Null => String::new(),
                _ => return Err(invalid("a key is not text", key.span)),
            };
            entries.push(Entry { key: text, key_span: key.span, node });
        }
        self.duplicate_keys.extend(duplicate_keys(&entries));
        Ok(entries)
    }

    fn finish(&mut self, measured: Measured, anchor: usize) -> Result<(), Diagnostic> {
        if anchor != 0 {
            self.charge(&measured, &measured.node.span)?;
            self.anchors.insert(anchor, measured.clone());
        }
        match self.open.last_mut() {
            Some(parent) => {
                parent.cost += measured.cost;
                parent.height = parent.height.max(measured.height);
                parent.children.push(measured.node);
            }
            None => self.root = Some(measured.node),
        }
        Ok(())
    }

    fn charge(&mut self, copy: &Measured, span: &Span) -> Result<(), Diagnostic> {
        self.copied += copy.cost;
        if self.copied > ALIAS_BUDGET {
            let message = format!("YAML aliases expand past the limit of {} MiB", ALIAS_BUDGET >> 20);
            return Err(codes::LIMIT_EXCEEDED.at(span.clone(), message));
        }
        if self.open.len() + copy.height > NESTING { Err(too_deep(span.clone())) } else { Ok(()) }
    }

    fn scan_error(&self, error: &ScanError) -> Diagnostic {
        let at = self.offset + error.marker().byte_offset().unwrap_or_default();
        match error.kind() {
            ErrorKind::RecursionLimitExceeded => too_deep(at..at),
            _ => invalid(&error.info(), at..at),
        }
    }
}

pub(super) fn duplicate_keys(entries: &[Entry]) -> Vec<Diagnostic> {
    let mut seen = BTreeSet::new();
    let repeated = entries.iter().filter(|entry| !seen.insert(entry.key.as_str()));
    repeated
        .map(|entry| {
            codes::DUPLICATE_KEY.at(entry.key_span.clone(), format!("the key {} appears twice", quoted(&entry.key)))
        })
        .collect()
}

pub(super) fn invalid(reason: &str, span: Span) -> Diagnostic {
    codes::INVALID_YAML.at(span, format!("invalid YAML: {reason}"))
}

/// The message leaves out the tag, which in a dump may be a secret that starts with `!`.
fn unknown_tag(span: Span) -> Diagnostic {
    invalid("this value starts with a `!` tag that has no meaning here", span)
}

fn misfit(tag: &str, span: Span) -> Diagnostic {
    invalid(&format!("this value is not of the type that its tag `{tag}` names"), span)
}

fn too_deep(span: Span) -> Diagnostic {
    codes::LIMIT_EXCEEDED.at(span, format!("YAML nests deeper than the limit of {NESTING}"))
}

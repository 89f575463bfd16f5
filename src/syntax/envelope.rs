//! The fences of a role file, and its lines as their author meant them.

use pest::Parser;

use crate::base::source::{Span, lines};

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/envelope.pest"]
struct Grammar;

#[derive(Clone, Debug, Default)]
pub struct Fence {
    /// Blank space before the opening `---`.
    pub lead: Span,
    /// Blank space after it.
    pub padding: Span,
    pub frontmatter: Span,
    /// The closing line with its line end, unless the frontmatter never closes.
    pub closing: Option<Span>,
}

impl Fence {
    pub fn find(text: &str) -> Option<Self> {
        let mut fence = Self::default();
        for pair in Grammar::parse(Rule::envelope, text).ok()?.flatten() {
            let span = pair.as_span().start()..pair.as_span().end();
            match pair.as_rule() {
                Rule::no_fence => return None,
                Rule::lead => fence.lead = span,
                Rule::padding => fence.padding = span,
                Rule::frontmatter => fence.frontmatter = span,
                Rule::closing => fence.closing = Some(span),
                _ => {}
            }
        }
        Some(fence)
    }

    pub fn opening(&self) -> Span {
        self.lead.end..self.padding.end
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Separator {
    Colon,
    /// A colon with no plain space after it.
    Tight,
    /// `=`, or a full-width colon.
    False,
}

/// A line that reads as `key: value` to a person, whatever YAML makes of it.
#[derive(Clone, Debug)]
pub struct Declaration {
    pub key: Span,
    pub separator: Separator,
    pub separator_span: Span,
    pub value: Span,
}

#[derive(Clone, Debug)]
pub enum LineKind {
    Empty,
    Comment,
    Declaration(Declaration),
    Prose,
}

#[derive(Clone, Debug)]
pub struct Line {
    pub span: Span,
    pub is_indented: bool,
    pub kind: LineKind,
}

impl Line {
    pub fn parse(text: &str, span: Span) -> Self {
        let content = text.get(span.clone()).unwrap_or_default();
        let mut line = Self { span: span.clone(), is_indented: false, kind: LineKind::Prose };
        let (mut key, mut value_start) = (0..0, 0);
        for pair in Grammar::parse(Rule::line, content).into_iter().flat_map(|pairs| pairs.flatten()) {
            let at = span.start + pair.as_span().start()..span.start + pair.as_span().end();
            let mut declare = |separator| {
                let value = value_start..(span.start + content.trim_end().len()).max(value_start);
                let (key, separator_span) = (key.clone(), at.clone());
                line.kind = LineKind::Declaration(Declaration { key, separator, separator_span, value });
            };
            match pair.as_rule() {
                Rule::colon => declare(Separator::Colon),
                Rule::tight_colon => declare(Separator::Tight),
                Rule::false_colon => declare(Separator::False),
                Rule::line => value_start = at.end,
                Rule::indent => line.is_indented = !at.is_empty(),
                Rule::empty => line.kind = LineKind::Empty,
                Rule::comment => line.kind = LineKind::Comment,
                Rule::key => key = at,
                _ => {}
            }
        }
        line
    }
}

pub fn read_lines(text: &str, within: Span) -> impl Iterator<Item = Line> {
    lines(text, within).map(|span| Line::parse(text, span))
}

/// Each line of a span that is not blank, with its declaration if it is one.
pub fn declarations(text: &str, within: Span) -> impl Iterator<Item = (Span, Option<Declaration>)> {
    read_lines(text, within).filter_map(|line| match line.kind {
        LineKind::Empty => None,
        LineKind::Declaration(declaration) => Some((line.span, Some(declaration))),
        LineKind::Comment | LineKind::Prose => Some((line.span, None)),
    })
}

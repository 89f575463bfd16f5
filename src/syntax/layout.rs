//! Refuses frontmatter that granit-parser reads, but that the hosts' parser, the npm package
//! `yaml`, refuses or reads another way. `tests/yaml/differential.mjs` compares the two.
//!
//! This is no second reader. It follows the parser's events, and looks at how each was written.

use granit_parser::{Event, ScalarStyle, StructureStyle};

use super::yaml::invalid;
use crate::base::diagnostic::Diagnostic;
use crate::base::source::{Span, lines};

const BLANKS: [char; 2] = [' ', '\t'];
const LINE_ENDS: [char; 2] = ['\n', '\r'];

/// YAML's limit is 1024 characters up to the colon, and `yaml` counts some characters twice.
pub const LONGEST_KEY: usize = 1000;

const TAB: &str = "this line is indented with a tab";

pub struct Layout<'a> {
    text: &'a str,
    within: Span,
    open: Vec<Collection>,
    /// Where the last scalar, alias or bracket ended.
    read_to: usize,
    last: Last,
}

/// What was read last, where that makes `yaml` stricter about the lines after it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Last {
    /// A tab on an empty line after this counts as indentation.
    BlockText,
    /// Likewise.
    MissingValue,
    /// The value of a key in brackets. A comment on the next line must be indented.
    BracketedValue,
    Other,
}

struct Collection {
    is_map: bool,
    is_flow: bool,
    start: usize,
    /// The column of its keys or dashes. In brackets, that of the nearest ones outside, if any.
    depth: Option<usize>,
    children: usize,
}

impl Collection {
    /// Its latest child is a key.
    fn is_at_key(&self) -> bool {
        self.is_map && self.children % 2 == 1
    }
}

impl<'a> Layout<'a> {
    pub fn new(text: &'a str, within: Span) -> Result<Self, Diagnostic> {
        let layout = Self { text, read_to: within.start, within, open: Vec::new(), last: Last::Other };
        layout.check_line_ends()?;
        Ok(layout)
    }

    pub fn check(&mut self, event: &Event<'_>, span: &Span) -> Result<(), Diagnostic> {
        match event {
            Event::DocumentStart { explicit: true, .. } => {
                Err(invalid("this `---` starts a YAML document inside the frontmatter", span.clone()))
            }
            Event::Comment { .. } if self.before(span.start).ends_with(|last| !BLANKS.contains(&last)) => {
                Err(invalid("this comment needs a space before its `#`", span.clone()))
            }
            Event::Scalar { style, value, .. } => self.scalar(style, value, span),
            Event::Alias { .. } => {
                self.child(span)?;
                self.advance(span)?;
                self.note_value_end();
                Ok(())
            }
            Event::SequenceStart { style, .. } => self.begin(false, style, span),
            Event::MappingStart { style, .. } => self.begin(true, style, span),
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => self.end(span),
            Event::DocumentEnd { .. } if self.slice(span) == "..." => self.advance(span),
            Event::StreamEnd { .. } => self.advance(&(self.within.end..self.within.end)),
            _ => Ok(()),
        }
    }

    fn slice(&self, span: &Span) -> &'a str {
        self.text.get(span.clone()).unwrap_or_default()
    }

    /// What stands before a place on its line.
    fn before(&self, at: usize) -> &'a str {
        self.slice(&(self.within.start..at)).rsplit(LINE_ENDS).next().unwrap_or_default()
    }

    /// The lines that start inside a span, with their text up to its end.
    fn later_lines(&self, span: Span) -> impl Iterator<Item = (Span, &'a str)> {
        let skipped = usize::from(span.start != self.within.start);
        lines(self.text, span).skip(skipped).map(|line| (line.clone(), self.slice(&line)))
    }

    fn depth(&self) -> Option<usize> {
        self.open.last()?.depth
    }

    fn is_in_flow(&self) -> bool {
        self.open.last().is_some_and(|parent| parent.is_flow)
    }

    /// `yaml` takes a lone CR for text, so a key after one may vanish into a comment.
    fn check_line_ends(&self) -> Result<(), Diagnostic> {
        let bytes = self.text.as_bytes();
        let is_lone = |at: &usize| bytes.get(*at) == Some(&b'\r') && bytes.get(at + 1) != Some(&b'\n');
        let lone = memchr::memchr_iter(b'\r', self.slice(&self.within).as_bytes())
            .map(|at| self.within.start + at)
            .find(is_lone);
        let Some(at) = lone else { return Ok(()) };
        // Where every line ends so, the host sees no frontmatter at all, which has its own warning.
        let first_end = self.text.find(LINE_ENDS).unwrap_or_default();
        if is_lone(&first_end) && !self.slice(&self.within).contains('\n') {
            return Ok(());
        }
        Err(invalid("this line ends in a carriage return with no line feed", at..at))
    }

    /// Checks what stands between the last token and this one, and moves past it. That is blank
    /// space, comments, anchors, tags, and marks such as `-` and `:`.
    fn advance(&mut self, token: &Span) -> Result<(), Diagnostic> {
        let gap = self.read_to..token.start.max(self.read_to);
        self.read_to = self.read_to.max(token.end);
        let last = std::mem::replace(&mut self.last, Last::Other);
        if last == Last::BracketedValue {
            self.check_comment_after(&gap)?;
        }
        if !self.slice(&gap).contains(['\t', '.', '?', '\u{FEFF}']) {
            return Ok(());
        }
        for (index, line) in lines(self.text, gap.clone()).enumerate() {
            let content = self.slice(&line);
            let marks = before_comment(content);
            if marks.split([' ', '\t', ':', ',']).any(|mark| mark == "?") {
                return Err(invalid("this key starts with `?`; write it as `key: value`", line));
            }
            if marks.contains('\u{FEFF}') {
                return Err(invalid("this line holds a byte-order mark (U+FEFF)", line));
            }
            let is_whole_line = index > 0 || gap.start == self.within.start || last == Last::BlockText;
            if !is_whole_line || self.is_in_flow() {
                continue;
            }
            if content.starts_with("...") {
                return Err(invalid("this `...` ends an empty YAML document", line));
            }
            let is_empty = is_blank(marks) && (line.end < gap.end || gap.end == self.within.end);
            let lead = marks.get(..marks.len() - marks.trim_start_matches([' ', '\t', '-']).len()).unwrap_or_default();
            // A tab may part a dash from its value, but not from an anchor or a tag.
            let indents = has_tab_indent(lead) || lead.contains('\t') && marks.contains(['&', '!']);
            if indents && (last != Last::Other || !is_empty) {
                return Err(invalid(TAB, line));
            }
        }
        Ok(())
    }

    fn note_value_end(&mut self) {
        if self.open.last().is_some_and(|parent| parent.is_flow && parent.is_map && !parent.is_at_key()) {
            self.last = Last::BracketedValue;
        }
    }

    fn check_comment_after(&self, gap: &Span) -> Result<(), Diagnostic> {
        let mut lines = lines(self.text, gap.clone());
        let has_comma = lines.next().is_some_and(|rest| before_comment(self.slice(&rest)).contains(','));
        match lines.next().filter(|line| !has_comma && self.slice(line).starts_with('#')) {
            Some(line) => Err(invalid("this comment stands in brackets, but is not indented", line)),
            None => Ok(()),
        }
    }

    /// Counts a node as the next child of its parent, and checks it if it is a key.
    fn child(&mut self, span: &Span) -> Result<(), Diagnostic> {
        let Some(parent) = self.open.last_mut() else { return Ok(()) };
        parent.children += 1;
        if !parent.is_at_key() {
            return Ok(());
        }
        if span.is_empty() {
            return Err(invalid("a key is missing here", span.clone()));
        }
        let rest = self.slice(&(span.end..self.within.end));
        let padding = rest.len() - rest.trim_start_matches(BLANKS).len();
        let lead = self.slice(&(self.read_to..span.start)).rsplit(LINE_ENDS).next().unwrap_or_default();
        if lead.len() + span.len() + padding > LONGEST_KEY {
            return Err(invalid(&format!("this key is longer than {LONGEST_KEY} bytes"), span.clone()));
        }
        Ok(())
    }

    fn scalar(&mut self, style: &ScalarStyle, value: &str, span: &Span) -> Result<(), Diagnostic> {
        self.child(span)?;
        let is_block = matches!(style, ScalarStyle::Literal { .. } | ScalarStyle::Folded { .. });
        if span.is_empty() && !is_block {
            if self.open.last().is_some_and(|parent| parent.is_flow && !parent.is_map) {
                return Err(invalid("this item has an anchor or a tag, but no value", span.clone()));
            }
            self.last = if self.last == Last::Other { Last::MissingValue } else { self.last };
            return Ok(());
        }
        if self.is_in_flow() && self.slice(span) == "?" {
            return Err(invalid("a `?` in brackets needs quotes", span.clone()));
        }
        if is_block || matches!(style, ScalarStyle::Plain { .. }) {
            self.check_comments_before(span)?;
        }
        if is_block {
            return self.block_text(value, span);
        }
        self.advance(span)?;
        self.note_value_end();
        self.wrapped_text(matches!(style, ScalarStyle::DoubleQuoted { .. }), span)
    }

    /// Between a key and its text, a comment such as `#note` at the start of a line makes `yaml`
    /// forget the key's depth, so that the text swallows the lines after it.
    fn check_comments_before(&self, text: &Span) -> Result<(), Diagnostic> {
        let is_value = |parent: &&Collection| !parent.is_flow && !parent.is_at_key();
        let Some(depth) = self.open.last().filter(is_value).and_then(|parent| parent.depth) else { return Ok(()) };
        let mut misleading = None;
        for (line, content) in self.later_lines(self.read_to..text.start) {
            if content.trim_start().starts_with('-') {
                // A dash sets the depth again.
                misleading = None;
            } else if is_blank(before_comment(content)) && indent(content) <= depth {
                // For an empty line, `yaml` looks at the start of the next one.
                let second = self.text.as_bytes().get(line.start + indent(content) + 1);
                let is_tight = second.is_some_and(|second| !b" \t\r\n".contains(second));
                misleading = is_tight.then_some(line).or(misleading);
            }
        }
        misleading.map_or(Ok(()), |line| Err(invalid("this comment stands before a value, but is not indented", line)))
    }

    /// Plain or quoted text. Each further line must be deeper than the key, or hold only spaces.
    fn wrapped_text(&self, has_escapes: bool, span: &Span) -> Result<(), Diagnostic> {
        let mut follows_escape = false;
        for (index, line) in lines(self.text, span.clone()).enumerate() {
            let content = self.slice(&line);
            if index > 0 && indent(content) < content.len() {
                self.check_depth(&line)?;
            }
            // `yaml` reads a space here, and the parser a line break.
            if follows_escape && is_blank(content) {
                return Err(invalid("this blank line follows a line that ends in `\\`", line));
            }
            follows_escape = has_escapes && (content.len() - content.trim_end_matches('\\').len()) % 2 == 1;
        }
        Ok(())
    }

    /// `|` or `>` text. Its span runs from its first character to whatever follows it.
    fn block_text(&mut self, value: &str, span: &Span) -> Result<(), Diagnostic> {
        let gap = self.slice(&(self.read_to..span.start));
        let mut marks = gap.split(LINE_ENDS).flat_map(|line| before_comment(line).split(BLANKS));
        let names_depth = marks.any(|mark| mark.starts_with(['|', '>']) && mark.contains(char::is_numeric));
        let last_line = value.trim_end_matches('\n').rsplit('\n').next().unwrap_or_default();
        // `yaml` drops such a line, and the parser keeps it.
        if names_depth && !last_line.is_empty() && indent(last_line) == last_line.len() {
            return Err(invalid(
                "this text has a digit after its `|` or `>`, and ends in a line of spaces",
                span.clone(),
            ));
        }
        self.advance(span)?;
        self.read_to = span.end - self.before(span.end).len().min(span.len());
        self.last = Last::BlockText;
        Ok(())
    }

    fn check_depth(&self, line: &Span) -> Result<(), Diagnostic> {
        let content = self.slice(line);
        if self.depth().is_none_or(|depth| indent(content) > depth) {
            return Ok(());
        }
        let reason = match content.trim_start_matches(' ').chars().next() {
            Some('\t') => TAB.to_owned(),
            Some(odd) if odd.is_whitespace() => {
                format!("this line is indented with U+{:04X}, which is not a plain space", u32::from(odd))
            }
            _ => "this line continues the value above, but is not indented".to_owned(),
        };
        Err(invalid(&reason, line.clone()))
    }

    fn begin(&mut self, is_map: bool, style: &StructureStyle, span: &Span) -> Result<(), Diagnostic> {
        if let Some(parent) = self.open.last_mut() {
            parent.children += 1;
        }
        let is_flow = matches!(style, StructureStyle::Flow);
        let depth = if is_flow {
            if self.slice(span).starts_with(['[', '{']) {
                let mut words = self.slice(&(self.read_to..span.start)).rsplit([' ', '\t', '\n', '\r', ',']);
                if words.next().is_some_and(|word| word.contains(['&', '!'])) {
                    return Err(invalid("this bracket needs a space before it", span.start..span.start + 1));
                }
                self.advance(&(span.start..span.start + 1))?;
            }
            self.depth()
        } else {
            Some(self.block_depth(is_map, span.start)?)
        };
        self.open.push(Collection { is_map, is_flow, start: span.start, depth, children: 0 });
        Ok(())
    }

    /// The column of the keys or dashes of a collection without brackets.
    fn block_depth(&self, is_map: bool, start: usize) -> Result<usize, Diagnostic> {
        let before = self.before(start);
        // For a list that is level with its key, the parser points past the first dash.
        let is_level = !is_map
            && self.open.last().is_some_and(|parent| parent.is_map)
            && self.later_lines(self.read_to..start).any(|(_, line)| line.trim_start().starts_with('-'));
        if is_level {
            return Ok(self.depth().unwrap_or_default());
        }
        let line = start - before.len()..start;
        if before.contains('\t') { Err(invalid(TAB, line)) } else { Ok(before.len()) }
    }

    /// Lines in brackets must be deeper than the key, except for comments and a last bracket.
    fn end(&mut self, closing: &Span) -> Result<(), Diagnostic> {
        let is_bracket = self.is_in_flow() && self.slice(closing).starts_with([']', '}']);
        if is_bracket {
            self.advance(&(closing.start..closing.start + 1))?;
        }
        let closed = self.open.pop();
        if is_bracket {
            self.note_value_end();
        }
        let Some(collection) = closed.filter(|_| is_bracket && !self.is_in_flow()) else { return Ok(()) };
        for line in lines(self.text, collection.start..closing.start + 1).skip(1) {
            let content = self.slice(&line);
            let is_last_bracket =
                self.depth().is_some_and(|depth| line.start + depth == closing.start && indent(content) == depth);
            if !is_last_bracket && !is_blank(before_comment(content)) {
                self.check_depth(&line)?;
            }
        }
        Ok(())
    }
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start_matches(' ').len()
}

/// For a line that holds no text of a value.
fn before_comment(line: &str) -> &str {
    let starts_comment = |at: &usize| *at == 0 || line.get(..*at).is_some_and(|before| before.ends_with(BLANKS));
    line.match_indices('#').map(|(at, _)| at).find(starts_comment).and_then(|at| line.get(..at)).unwrap_or(line)
}

fn has_tab_indent(line: &str) -> bool {
    line.trim_start_matches(' ').starts_with('\t')
}

fn is_blank(line: &str) -> bool {
    line.trim_start_matches(BLANKS).is_empty()
}

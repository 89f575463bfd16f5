//! Frontmatter that is not YAML: one diagnostic for each entry at fault, and the rest still read.

mod text;

use std::collections::HashSet;

use text::{unindented_text, unquoted_text};

use super::declaration::{ToolPattern, is_list_shaped, tool_list, tool_pattern};
use super::envelope::{Declaration, Fence, Line, LineKind, Separator, read_lines};
use super::keys;
use super::keys::RestrictionKey;
use super::node::{Entry, Node, Value};
use super::yaml::{self, Reader};
use crate::base::diagnostic::{Diagnostic, Fix, codes};
use crate::base::source::{Source, Span, lines};
use crate::base::splice::Splice;
use crate::base::text::quoted;

/// The entries that can be read, and a diagnostic for each that cannot.
pub fn recover(source: &Source, frontmatter: Span, first_error: Diagnostic) -> (Vec<Entry>, Vec<Diagnostic>) {
    let lines: Vec<Line> = read_lines(&source.text, frontmatter).collect();
    let (mut entries, mut faults) = (Vec::new(), Vec::new());
    let chunks = chunks(source, &lines);
    let whole = WholeFrontmatter::of(source, &lines, &chunks);
    for chunk in &chunks {
        match chunk.read(source) {
            Ok(read) => entries.extend(read),
            Err(error) => {
                let (entry, fault) = chunk.diagnose(source, &whole, error);
                entries.extend(entry);
                faults.extend(fault);
            }
        }
    }
    if faults.is_empty() {
        faults.push(first_error);
    }
    faults.extend(yaml::duplicate_keys(&entries));
    (entries, faults)
}

/// A line of four or more dashes below sound frontmatter, which was meant as the closing fence.
pub fn overlong_fence(source: &Source, fence: &Fence) -> Option<Diagnostic> {
    let end = if fence.closing.is_some() { fence.frontmatter.end } else { source.text.len() };
    let is_dashes = |text: &str| text.len() > "---".len() && text.bytes().all(|byte| byte == b'-');
    let line =
        lines(&source.text, fence.frontmatter.start..end).find(|line| is_dashes(source.slice(line).trim_end()))?;
    let above = yaml::parse(&source.text, fence.frontmatter.start..line.start, Reader::Frontmatter).ok()?;
    // With fields below it, the line may be a rule drawn inside the frontmatter.
    let is_field = |line: Line| head(&line).is_some_and(|head| keys::is_field(source.slice(&head.key)));
    let has_fields_below = || read_lines(&source.text, line.end..end).any(is_field);
    let is_misplaced = above.root.entries().is_empty() || fence.closing.is_some() && has_fields_below();
    let fix = if above.root.get("allow").is_some() { Fix::always_safe } else { Fix::safe };
    let fix = fix("shorten it to `---`", Splice::replace(line.clone(), "---").closing_frontmatter());
    let fault = codes::UNCLOSED_FRONTMATTER.at(line.clone(), "a closing fence has exactly three dashes");
    (!is_misplaced).then(|| fault.fix(fix.only_safe_if(!has_fields_below())))
}

/// What the repair of one entry needs to know of the others.
struct WholeFrontmatter<'a> {
    anchors: HashSet<&'a str>,
    has_tool_list: bool,
}

impl<'a> WholeFrontmatter<'a> {
    fn of(source: &'a Source, lines: &[Line], chunks: &[Chunk<'_>]) -> Self {
        let after_ampersands = lines.iter().flat_map(|line| source.slice(&line.span).split('&').skip(1));
        let is_tool_list = |chunk: &Chunk<'_>| {
            let key = chunk.lines.first().and_then(head).map(|head| source.slice(&head.key));
            let is_every_tool = |name| tool_pattern(name) == ToolPattern::Every;
            matches!(key, Some("allow" | "tools")) && !tool_list(source.slice(&chunk.span())).any(is_every_tool)
        };
        Self {
            anchors: after_ampersands.filter_map(|rest| rest.split([' ', '\t']).next()).collect(),
            has_tool_list: chunks.iter().any(is_tool_list),
        }
    }
}

/// The lines that the author meant as one entry.
struct Chunk<'a> {
    lines: &'a [Line],
}

fn chunks<'a>(source: &Source, lines: &'a [Line]) -> Vec<Chunk<'a>> {
    let starts_field = |line: &Line| head(line).is_some_and(|head| keys::is_field(source.slice(&head.key)));
    let starts_entry = |line: &Line| head(line).is_some_and(|head| head.separator == Separator::Colon);
    let mut chunks = Vec::new();
    for field in lines.chunk_by(|_, next| !starts_field(next)) {
        // Up to the last stray line, a line such as `user: how many?` is text and not a key.
        let is_stray = |line: &Line| !line.is_indented && is_content(line) && !starts_entry(line);
        let holds_text = field.first().and_then(head).is_some_and(|head| keys::is_prose(source.slice(&head.key)));
        let text_end =
            field.iter().rev().find(|line| is_stray(line)).filter(|_| holds_text).map_or(0, |line| line.span.end);
        for lines in field.chunk_by(|_, next| next.span.start < text_end || !starts_entry(next)) {
            let first = lines.iter().position(is_content).unwrap_or(lines.len());
            let last = lines.iter().rposition(is_content).unwrap_or(0);
            chunks.extend(lines.get(first..=last).filter(|lines| !lines.is_empty()).map(|lines| Chunk { lines }));
        }
    }
    chunks
}

fn head(line: &Line) -> Option<&Declaration> {
    match &line.kind {
        LineKind::Declaration(declaration) if !line.is_indented => Some(declaration),
        _ => None,
    }
}

fn is_content(line: &Line) -> bool {
    !matches!(line.kind, LineKind::Empty | LineKind::Comment)
}

impl Chunk<'_> {
    fn span(&self) -> Span {
        self.lines.first().map_or(0, |line| line.span.start)..self.lines.last().map_or(0, |line| line.span.end)
    }

    fn read(&self, source: &Source) -> Result<Vec<Entry>, Diagnostic> {
        match yaml::parse(&source.text, self.span(), Reader::Frontmatter)?.root.value {
            Value::Map(entries) => Ok(entries),
            _ => Err(yaml::invalid("this is not a `key: value` line", self.span())),
        }
    }

    fn diagnose(
        &self,
        source: &Source,
        whole: &WholeFrontmatter<'_>,
        error: Diagnostic,
    ) -> (Option<Entry>, Option<Diagnostic>) {
        let Some((head, rest)) = self.lines.split_first().and_then(|(first, rest)| Some((head(first)?, rest))) else {
            let marker = self.lines.iter().find(|line| is_conflict_marker(source.slice(&line.span)));
            return (None, Some(marker.map_or(error, conflict_marker)));
        };
        let key = source.slice(&head.key);
        let written = source.slice(&head.value);
        let mut node = Node::new(Value::Unreadable, head.value.start..self.span().end.max(head.value.start));
        let starts_plainly = !written.is_empty() && !written.starts_with(['"', '\'', '|', '>', '&']);
        let hides_field = rest.iter().find_map(|line| match &line.kind {
            LineKind::Declaration(inner) if keys::is_field(source.slice(&inner.key)) => Some(inner),
            _ => None,
        });
        let is_anchored = |name: &str| !name.is_empty() && whole.anchors.contains(name);
        let fault = if let Some(marker) = self.lines.iter().find(|line| is_conflict_marker(source.slice(&line.span))) {
            Some(conflict_marker(marker))
        } else if head.separator != Separator::Colon {
            Some(missing_space(source, head))
        } else if written.strip_prefix('*').is_some_and(is_anchored) {
            // Its anchor is in another entry, which this reading cannot see.
            None
        } else if written == "*" && rest.is_empty() {
            node = Node::new(Value::Text(written.to_owned()), head.value.clone());
            let fix = Fix::always_safe("quote it", Splice::replace(head.value.clone(), "\"*\"").changing(key));
            Some(yaml::invalid("a bare `*` starts an alias", head.value.clone()).help("write `\"*\"`").fix(fix))
        } else if let Some(inner) = hides_field.filter(|_| !written.is_empty()) {
            let reason =
                format!("{} is indented, so it is read as part of {}", quoted(source.slice(&inner.key)), quoted(key));
            Some(yaml::invalid(&reason, inner.key.clone()).help("start the key at the beginning of its line"))
        } else if let Some(word) = rest.iter().find_map(|line| restriction_without_colon(source, line)) {
            // No fix, since making text of this line would bury it.
            let reason = format!("{} is not followed by a colon and a space", quoted(source.slice(&word)));
            Some(yaml::invalid(&reason, word).help("write `key: value`, or reword the line if it is text"))
        } else if !keys::is_prose(key) || !starts_plainly && !rest.is_empty() || written.is_empty() {
            Some(error)
        } else if let Some(stray) = rest.iter().find(|line| !line.is_indented && is_content(line)) {
            Some(unindented_text(source, head, rest, stray, whole))
        } else {
            let (text, fault) = unquoted_text(source, head, rest, error, whole);
            node = text;
            Some(fault)
        };
        (Some(Entry { key: key.to_owned(), key_span: head.key.clone(), node }), fault)
    }
}

fn is_conflict_marker(line: &str) -> bool {
    ["<<<<<<< ", "||||||| ", ">>>>>>> "].iter().any(|marker| line.starts_with(marker)) || line == "======="
}

fn conflict_marker(line: &Line) -> Diagnostic {
    yaml::invalid("this line is a merge conflict marker", line.span.clone()).help("resolve the conflict")
}

/// The key of a line such as `allow [read]`.
fn restriction_without_colon(source: &Source, line: &Line) -> Option<Span> {
    let text = source.slice(&line.span).trim_start();
    let is_key = |word: &str| word.starts_with(char::is_lowercase) && !word.contains(':') && is_plain_restriction(word);
    let word = text.split([' ', '\t', ';', '[']).next().filter(|word| is_key(word))?;
    let start = line.span.end - text.len();
    // An indented line of wrapped text can start with `tools` too.
    let is_field = !line.is_indented || is_list_shaped(text.get(word.len()..)?.trim_start());
    is_field.then(|| start..start + word.len())
}

/// A restriction key, other than those that are everyday words, such as `deep` and `hooks`.
fn is_plain_restriction(word: &str) -> bool {
    use RestrictionKey::{Disabled, Except, Mode, Only};
    matches!(keys::restriction_key(word), Some(Only | Except | Mode | Disabled))
}

fn missing_space(source: &Source, head: &Declaration) -> Diagnostic {
    let key = source.slice(&head.key);
    let problem = if head.separator == Separator::Tight {
        "needs a space after its colon"
    } else {
        "needs a plain colon and a space after it"
    };
    let before = source.slice(&(head.key.end..head.separator_span.start));
    let start = head.key.end + before.trim_end().len();
    let fix = if (key, source.slice(&head.value)) == ("disabled", "true") { Fix::always_safe } else { Fix::safe };
    codes::MISSING_SPACE
        .at(head.separator_span.clone(), format!("{} {problem}", quoted(key)))
        .help(format!("write {}", quoted(&format!("{key}: {}", source.slice(&head.value)))))
        .fix(fix("put `: ` after the key", Splice::replace(start..head.value.start, ": ").changing(key)))
}

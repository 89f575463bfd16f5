//! Frontmatter that is not YAML: one diagnostic for each entry at fault, and the rest still read.

use std::collections::HashSet;

use super::declaration::{is_list_shaped, is_setting};
use super::envelope::{Declaration, Fence, Line, LineKind, Separator, read_lines};
use super::keys::RestrictionKey;
use super::node::{Entry, Node, Value};
use super::yaml::{self, Reader};
use super::{keys, quote};
use crate::base::diagnostic::{Diagnostic, Fix, codes};
use crate::base::source::{Source, Span, lines};
use crate::base::splice::Splice;
use crate::base::text::quoted;

/// The entries that can be read, and a diagnostic for each that cannot.
pub fn recover(source: &Source, frontmatter: Span, first_error: Diagnostic) -> (Vec<Entry>, Vec<Diagnostic>) {
    let lines: Vec<Line> = read_lines(&source.text, frontmatter).collect();
    let (mut entries, mut faults) = (Vec::new(), Vec::new());
    let anchors = lines.iter().flat_map(|line| source.slice(&line.span).split('&').skip(1));
    let anchors: HashSet<_> = anchors.filter_map(|rest| rest.split([' ', '\t']).next()).collect();
    for chunk in chunks(source, &lines) {
        match chunk.read(source) {
            Ok(read) => entries.extend(read),
            Err(error) => {
                let (entry, fault) = chunk.diagnose(source, &anchors, error);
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
        anchors: &HashSet<&str>,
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
        let is_anchored = |name: &str| !name.is_empty() && anchors.contains(name);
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
            Some(unindented_text(source, head, rest, stray))
        } else {
            let (span, text) = intended_text(source, head, rest);
            let mut fault = unquoted(source, key, &span, &text, error);
            if let Some(line) = possible_field(source, rest) {
                fault = may_be_indented_field(source, line, fault);
            }
            // Where the fault is in the key, quotes around the value would be added again on every run.
            let mended = [
                source.slice(&(self.span().start..span.start)),
                &quote::quoted(&text),
                source.slice(&(span.end..self.span().end)),
            ]
            .concat();
            if yaml::parse(&mended, 0..mended.len(), Reader::Frontmatter).is_err() {
                fault.fix = None;
            }
            node = Node::new(Value::Text(text), span);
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

/// Quoting would join this line to the text above it, so only its author can say whether it is text.
fn may_be_indented_field(source: &Source, line: &Line, mut fault: Diagnostic) -> Diagnostic {
    let number = source.position(line.span.start).line;
    let fix = fault.fix.take().map(|fix| Fix::clone(&fix).only_safe_if(false));
    fault
        .help(format!("if line {number} is a field, start it at the beginning of the line, or else quote the text"))
        .fix(fix)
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

fn unindented_text(source: &Source, head: &Declaration, rest: &[Line], stray: &Line) -> Diagnostic {
    let key = source.slice(&head.key);
    let mut splice = Splice::insert(head.value.start, format!("|-{}  ", source.line_end())).changing(key);
    for line in rest.iter().filter(|line| !line.span.is_empty()) {
        splice = splice.and(line.span.start..line.span.start, "  ");
    }
    codes::UNINDENTED_TEXT
        .at(stray.span.clone(), format!("the text of {} goes on without indentation", quoted(key)))
        .fix(Fix::safe("make the text a block scalar", splice).only_safe_if(possible_field(source, rest).is_none()))
}

/// A line that may be a mistyped field, and that no safe fix may make part of a text.
///
/// That is any line that reads as a setting, or has no indentation, unless it is inside tags such as `<example>`.
fn possible_field<'a>(source: &Source, lines: &'a [Line]) -> Option<&'a Line> {
    let (mut open_tags, mut first_in_open_tag) = (0_usize, None);
    for line in lines {
        let text = source.slice(&line.span).trim();
        let tags = text.split('<').skip(1).filter_map(|rest| Some(rest.split_once('>')?.0));
        let (was_open, mut has_tag) = (open_tags > 0, false);
        for tag in tags.filter(|tag| tag.trim_start_matches('/').chars().all(char::is_alphabetic)) {
            open_tags = if tag.starts_with('/') { open_tags.saturating_sub(1) } else { open_tags + 1 };
            has_tag = true;
        }
        let parts = text.split_once(": ").or_else(|| Some((text.strip_suffix(':')?, "")));
        let holds_setting =
            parts.is_some_and(|(key, value)| is_setting(key.trim_start_matches(['-', ' ']), value.trim()));
        let is_text = text.is_empty() || has_tag && text.starts_with('<') || line.is_indented && !holds_setting;
        if !is_text && !was_open {
            return Some(line);
        }
        first_in_open_tag = first_in_open_tag.or((!is_text).then_some(line)).filter(|_| open_tags > 0);
    }
    // A tag that is never closed encloses nothing.
    first_in_open_tag
}

/// The value as its author saw it, folded as YAML would fold it, less a closing comment.
fn intended_text(source: &Source, head: &Declaration, rest: &[Line]) -> (Span, String) {
    let whole = head.value.start..rest.last().map_or(source.line_at(head.value.start).end, |line| line.span.end);
    let last_line = rest.last().map_or(whole.start, |line| line.span.start);
    let end = source.slice(&(last_line..whole.end)).find(" # ").map_or(whole.end, |at| last_line + at);
    let span = whole.start..whole.start + source.slice(&(whole.start..end)).trim_ascii_end().len();
    let mut text = String::new();
    for line in lines(&source.text, span.clone()) {
        match source.slice(&line).trim() {
            "" => text.push('\n'),
            words if text.is_empty() || text.ends_with('\n') => text.push_str(words),
            words => text.extend([" ", words]),
        }
    }
    (span, text)
}

fn unquoted(source: &Source, key: &str, span: &Span, text: &str, error: Diagnostic) -> Diagnostic {
    let written = source.slice(span);
    let splice = Splice::replace(span.clone(), quote::quoted(text)).changing(key);
    let ends_key =
        |at: &usize| written.get(at + 1..).is_none_or(|rest| rest.is_empty() || rest.starts_with(char::is_whitespace));
    // An opening quote or bracket may be half of a pair, so only its author can say what is text.
    if written.starts_with(['"', '\'', '[', '{', '|', '>']) {
        return error
            .help("close the quote or bracket, or put the whole text in quotes")
            .fix(Fix::risky("quote the text", splice));
    }
    let fault = match written.match_indices(':').map(|(at, _)| at).find(ends_key) {
        Some(at) => {
            let message = format!("the text of {} holds a colon that YAML reads as the end of a key", quoted(key));
            codes::UNQUOTED_COLON.at(span.start + at..span.start + at + 1, message)
        }
        None => error.help("put the text in quotes"),
    };
    match field_run_into(text) {
        Some(field) => fault
            .help(format!("start {} on a line of its own if it is a field, or else quote the text", quoted(field)))
            .fix(Fix::risky("quote the text", splice)),
        None => fault.fix(Fix::always_safe("quote the text", splice)),
    }
}

/// The key in a text such as `Reviews. allow: [read]`, which may have lost a line break.
fn field_run_into(text: &str) -> Option<&str> {
    let parts: Vec<_> = text.split(": ").collect();
    parts.iter().zip(parts.iter().skip(1)).enumerate().find_map(|(index, (before, after))| {
        let (sentence, key) = before.rsplit_once(' ')?;
        // The last word before a further colon is the next key.
        let is_last = index + 2 == parts.len();
        let value = if is_last { after } else { after.rsplit_once(' ').map_or(*after, |(value, _)| value) };
        // `tools` is an everyday word too, as in "Explains Unix tools: grep, sed".
        let is_key = is_plain_restriction(key)
            && (!key.eq_ignore_ascii_case("tools") || !sentence.ends_with(char::is_alphanumeric));
        (is_key && is_setting(key, value)).then_some(key)
    })
}

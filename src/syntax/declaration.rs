//! Typed readings of the small languages in `grammar/declarations.pest`.

use pest::Parser;
use pest::iterators::Pair;

use crate::base::names::{EffortLevel, RoleId};

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/declarations.pest"]
struct Grammar;

/// The parts that an entry rule matched. Every entry rule is total, so parsing cannot fail.
fn parts(rule: Rule, text: &str) -> impl Iterator<Item = Pair<'_, Rule>> {
    Grammar::parse(rule, text).into_iter().flatten().flat_map(Pair::into_inner)
}

fn first(rule: Rule, text: &str) -> Option<(Rule, &str)> {
    parts(rule, text).next().map(|pair| (pair.as_rule(), pair.as_str()))
}

fn matches(rule: Rule, text: &str, part: Rule) -> bool {
    first(rule, text).is_some_and(|(found, _)| found == part)
}

fn texts(rule: Rule, text: &str, part: Rule) -> impl Iterator<Item = &str> {
    parts(rule, text).filter(move |pair| pair.as_rule() == part).map(|pair| pair.as_str())
}

/// The id that a spelling stands for, if it is one.
pub fn role_id(spelling: &str) -> Option<RoleId> {
    let id = spelling.trim().to_lowercase().replace('_', "-");
    is_slug(&id).then(|| RoleId::new(id))
}

fn is_slug(text: &str) -> bool {
    matches(Rule::id, text, Rule::slug)
}

pub fn is_command_name(text: &str) -> bool {
    matches(Rule::command, text, Rule::command_name)
}

/// The provider and model of `provider/model`.
pub fn exact_route(text: &str) -> Option<(&str, &str)> {
    let mut parts = text.contains('/').then(|| parts(Rule::route, text))?;
    Some((parts.next()?.as_str(), parts.next()?.as_str()))
}

/// The standard level that a word names, in any case.
pub fn effort_level(text: &str) -> Option<EffortLevel> {
    Some(match first(Rule::effort, text)?.0 {
        Rule::off => EffortLevel::Off,
        Rule::minimal => EffortLevel::Minimal,
        Rule::low => EffortLevel::Low,
        Rule::medium => EffortLevel::Medium,
        Rule::high => EffortLevel::High,
        Rule::xhigh => EffortLevel::ExtraHigh,
        Rule::max => EffortLevel::Max,
        _ => return None,
    })
}

/// The shape of an item in a list of tools.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ToolPattern<'a> {
    /// `*` or `all`.
    Every,
    Mcp {
        server: &'a str,
    },
    Plain,
    /// `Bash(git diff:*)`.
    WithArguments {
        tool: &'a str,
    },
    Glob,
}

pub fn tool_pattern(text: &str) -> ToolPattern<'_> {
    let mut parts = parts(Rule::tool, text);
    match (parts.next().map(|pair| (pair.as_rule(), pair.as_str())), parts.next()) {
        (Some((Rule::every_tool, _)), _) => ToolPattern::Every,
        (Some((Rule::mcp_server, server)), _) => ToolPattern::Mcp { server },
        (Some((Rule::tool_name, tool)), Some(_)) => ToolPattern::WithArguments { tool },
        (Some((Rule::tool_glob, _)), _) => ToolPattern::Glob,
        _ => ToolPattern::Plain,
    }
}

pub fn tool_list(text: &str) -> impl Iterator<Item = &str> {
    texts(Rule::tool_list, text, Rule::list_item)
}

pub fn is_list_shaped(text: &str) -> bool {
    matches(Rule::list_shape, text, Rule::list_like)
}

/// A line or a value up to its ` #` comment.
pub fn without_comment(text: &str) -> &str {
    text.split_once(" #").map_or(text, |(before, _)| before)
}

/// Whether a key is written as the word of a heading is: `Tools` or `TOOLS`.
pub fn is_heading(key: &str) -> bool {
    let is_capitalised = key.starts_with(char::is_uppercase) && key.chars().skip(1).all(char::is_lowercase);
    is_capitalised || key.chars().all(char::is_uppercase)
}

/// Whether `key: value` reads as a setting rather than as prose. The value may be empty, and follow on later lines.
///
/// `Tools: Python, Docker` is prose, so after a heading only a boolean or a list in brackets counts.
pub fn is_setting(key: &str, value: &str) -> bool {
    if is_heading(key) {
        let is_boolean = ["true", "false"].iter().any(|word| value.eq_ignore_ascii_case(word));
        return is_boolean || value.starts_with('[') && value.ends_with(']');
    }
    is_list_shaped(value)
}

#[derive(Clone, Copy, Debug)]
pub enum Reference<'a> {
    Variable(&'a str),
    Spaced { variable: &'a str, length: usize },
    Malformed,
}

/// Reads the template reference that `text` starts with.
pub fn reference(text: &str) -> Reference<'_> {
    match parts(Rule::reference, text).next() {
        Some(pair) if pair.as_rule() == Rule::variable => Reference::Variable(pair.as_str()),
        Some(pair) if pair.as_rule() == Rule::spaced_reference => {
            Reference::Spaced { length: pair.as_span().end(), variable: pair.into_inner().as_str() }
        }
        _ => Reference::Malformed,
    }
}

/// A `!!js` comparison of `process.platform` with a name.
#[derive(Clone, Copy, Debug)]
pub struct PlatformGuard<'a> {
    is_equality: bool,
    platform: &'a str,
}

impl<'a> PlatformGuard<'a> {
    pub fn parse(expression: &'a str) -> Option<Self> {
        let mut parts = parts(Rule::condition, expression);
        Some(Self { is_equality: parts.next()?.as_rule() == Rule::is, platform: parts.next()?.as_str() })
    }

    pub fn holds_on(self, platform: &str) -> bool {
        (self.platform == platform) == self.is_equality
    }
}

pub fn relative_assets(expression: &str) -> impl Iterator<Item = &str> {
    texts(Rule::assets, expression, Rule::asset)
}

/// The preset that a role preset was made from.
pub fn original_preset(id: &str) -> Option<&str> {
    texts(Rule::preset_id, id, Rule::original).next()
}

#[derive(Debug)]
pub enum Directive<'a> {
    Ignore(Vec<&'a str>),
    Malformed,
}

pub fn directive(comment: &str) -> Option<Directive<'_>> {
    match first(Rule::directive, comment)?.0 {
        Rule::slug => Some(Directive::Ignore(texts(Rule::directive, comment, Rule::slug).collect())),
        Rule::bad_directive => Some(Directive::Malformed),
        _ => None,
    }
}

pub fn is_yaml_number(text: &str, reader: super::yaml::Reader) -> bool {
    text.starts_with(|first: char| first.is_ascii_digit() || "+-.".contains(first))
        && match reader {
            super::yaml::Reader::Frontmatter => matches(Rule::scalar, text, Rule::core_number),
            super::yaml::Reader::Preset => matches(Rule::js_scalar, text, Rule::js_number),
        }
}

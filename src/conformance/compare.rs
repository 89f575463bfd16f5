//! The protocol's rules of comparison.

use serde::Serialize;
use serde_json::{Value as Json, json};

use super::expected::Answer;
use super::operation::{SETS, WHOLE};
use super::protocol::{Object, Reply};

/// One place where a reply departs from an answer. A side that has nothing there is None, which is not null.
#[derive(Debug, PartialEq, Serialize)]
pub struct Difference {
    /// Such as `rows.kept[2].id`, or `tools[]` for an item of a set.
    pub field: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expected: Option<Json>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub actual: Option<Json>,
}

impl Difference {
    fn new(field: &str, expected: Option<&Json>, actual: Option<&Json>) -> Self {
        Self { field: field.to_owned(), expected: expected.cloned(), actual: actual.cloned() }
    }
}

/// How the reply departs from the nearest of the answers. Empty when one of them matches.
pub fn differences(answers: &[Answer], reply: &Reply, compare_codes: bool) -> Vec<Difference> {
    let compared = answers.iter().map(|answer| (answer.status != reply.status, against(answer, reply, compare_codes)));
    compared
        .min_by_key(|(wrong_status, found)| (*wrong_status, found.len()))
        .map(|(_, found)| found)
        .unwrap_or_default()
}

fn against(answer: &Answer, reply: &Reply, compare_codes: bool) -> Vec<Difference> {
    if answer.status != reply.status {
        return vec![Difference::new("status", Some(&json!(answer.status)), Some(&json!(reply.status)))];
    }
    let nothing = Object::new();
    let output = reply.output.as_ref().unwrap_or(&nothing);
    let mut found = objects("", &answer.output, output, false);
    for (pieces, wanted, rule) in [(&answer.contains, true, "must contain"), (&answer.omits, false, "must omit")] {
        for (field, pieces) in pieces {
            let actual = output.get(field);
            // A text that is missing omits everything, and must not pass for that.
            let holds = |piece: &str| actual.and_then(Json::as_str).is_some_and(|text| text.contains(piece) == wanted);
            let broken: Vec<_> = pieces.iter().filter(|piece| !holds(piece)).collect();
            if !broken.is_empty() {
                found.push(Difference::new(&format!("{field} ({rule})"), Some(&json!(broken)), actual));
            }
        }
    }
    let codes = reply.codes.as_deref().unwrap_or_default();
    if compare_codes && !answer.codes.iter().all(|code| codes.contains(code)) {
        found.push(Difference::new("codes (must include)", Some(&json!(answer.codes)), Some(&json!(codes))));
    }
    found
}

fn values(field: &str, expected: Option<&Json>, actual: Option<&Json>, whole: bool) -> Vec<Difference> {
    let whole = whole || WHOLE.contains(&field);
    match (expected, actual) {
        (Some(Json::Object(expected)), Some(Json::Object(actual))) => objects(field, expected, actual, whole),
        (Some(Json::Array(expected)), Some(Json::Array(actual))) if SETS.contains(&field) => {
            sets(&format!("{field}[]"), expected, actual, whole)
        }
        (Some(Json::Array(expected)), Some(Json::Array(actual))) => (0..expected.len().max(actual.len()))
            .flat_map(|at| values(&format!("{field}[{at}]"), expected.get(at), actual.get(at), whole))
            .collect(),
        // Some languages cannot write 1.0 and 1 differently.
        (Some(Json::Number(expected)), Some(Json::Number(actual))) if expected.as_f64() == actual.as_f64() => {
            Vec::new()
        }
        _ if expected == actual => Vec::new(),
        _ => vec![Difference::new(field, expected, actual)],
    }
}

fn objects(field: &str, expected: &Object, actual: &Object, whole: bool) -> Vec<Difference> {
    let unlisted = actual.keys().filter(|key| whole && !expected.contains_key(*key));
    let compare = |key: &String| {
        let field = if field.is_empty() { key.clone() } else { format!("{field}.{key}") };
        values(&field, expected.get(key), actual.get(key), whole)
    };
    expected.keys().chain(unlisted).flat_map(compare).collect()
}

/// Each item is matched once, so a repeated item is a difference.
fn sets(field: &str, expected: &[Json], actual: &[Json], whole: bool) -> Vec<Difference> {
    let mut unmatched: Vec<_> = actual.iter().collect();
    let mut found = Vec::new();
    for item in expected {
        match unmatched.iter().position(|other| values(field, Some(item), Some(other), whole).is_empty()) {
            Some(at) => drop(unmatched.remove(at)),
            None => found.push(Difference::new(field, Some(item), None)),
        }
    }
    found.extend(unmatched.into_iter().map(|item| Difference::new(field, None, Some(item))));
    found
}

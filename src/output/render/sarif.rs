//! SARIF 2.1.0, for code scanning.

use std::collections::BTreeMap;

use percent_encoding::{AsciiSet, utf8_percent_encode};
use serde_json::{Value as Json, json};

use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::dialect::Dialect;
use crate::base::text::NOT_IN_NAME;

const NOT_IN_PATH: &AsciiSet = &NOT_IN_NAME.remove(b'/');

pub fn log(diagnostics: &[&Diagnostic], dialects: &[Dialect], path_of: &dyn Fn(&str) -> String) -> Json {
    let codes: BTreeMap<_, _> = diagnostics.iter().map(|diagnostic| (diagnostic.code(), diagnostic.code)).collect();
    let mut run = json!({
        "tool": {"driver": {"name": "rolec", "version": env!("CARGO_PKG_VERSION"), "rules": codes.into_values().map(rule).collect::<Json>()}},
        "columnKind": "unicodeCodePoints",
        "properties": {"dialects": dialects},
    });
    // `json!` would copy the results, of which there may be very many.
    run.as_object_mut()
        .map(|run| run.insert("results".to_owned(), diagnostics.iter().map(|found| result(found, path_of)).collect()));
    let head = [("$schema", "https://json.schemastore.org/sarif-2.1.0.json".into()), ("version", "2.1.0".into())];
    head.into_iter().chain([("runs", Json::Array(vec![run]))]).collect()
}

fn rule(code: &Code) -> Json {
    json!({
        "id": code.name,
        "shortDescription": {"text": code.cause},
        "help": {"text": code.help},
        "defaultConfiguration": {"level": code.severity.name()},
    })
}

fn result(diagnostic: &Diagnostic, path_of: &dyn Fn(&str) -> String) -> Json {
    let location = |file| {
        let uri = utf8_percent_encode(&path_of(file), NOT_IN_PATH).to_string();
        let region = diagnostic.positions().map_or_else(
            || json!({"startLine": 1}),
            |(start, end)| json!({"startLine": start.line, "startColumn": start.column, "endLine": end.line, "endColumn": end.column}),
        );
        json!({"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}})
    };
    // In a message, braces hold arguments and square brackets hold links.
    let text = format!("{}; {}", diagnostic.message, diagnostic.cure());
    let text = text.replace('{', "{{").replace('}', "}}").replace("](", "\\](");
    json!({
        "ruleId": diagnostic.code(),
        "level": diagnostic.severity.name(),
        "message": {"text": text},
        "locations": diagnostic.file().map(location).into_iter().collect::<Json>(),
    })
}

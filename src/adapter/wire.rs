//! The lines of the adapter protocol.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::{cards, roles, upkeep};
use crate::base::diagnostic::Diagnostic;
use crate::base::dialect::Dialect;

pub const PROTOCOL: u32 = 1;

/// One line, in either direction. `spec/protocol.md` lists the fields of each op's `output`.
#[derive(JsonSchema)]
#[serde(untagged)]
pub enum Line {
    Hello(Hello),
    Greeting(Greeting),
    Request(Box<Request>),
    Reply(Reply),
}

/// The runner's first line.
#[derive(JsonSchema)]
#[expect(dead_code, reason = "only its `op` is read")]
pub struct Hello {
    #[schemars(extend("const" = "hello"))]
    op: String,
    protocol: u32,
}

/// The adapter's first line.
#[derive(Serialize, JsonSchema)]
pub struct Greeting {
    pub protocol: u32,
    pub name: &'static str,
    pub version: &'static str,
    pub dialects: Vec<Dialect>,
    pub features: Vec<&'static str>,
}

#[derive(Deserialize, JsonSchema)]
pub struct Request {
    #[expect(dead_code, reason = "it is read first, so that a faulty request gets it back too")]
    seq: u64,
    pub dialect: Dialect,
    #[serde(flatten)]
    pub op: Op,
}

#[derive(Deserialize, JsonSchema)]
#[serde(tag = "op", content = "input", rename_all = "lowercase")]
pub enum Op {
    Roster(roles::Folders),
    Resolve(Box<roles::Resolve>),
    Tool(roles::InMode),
    Call(roles::ToolCall),
    Visibility(roles::Visibility),
    Commands(roles::Folders),
    Command(roles::TypedLine),
    Reuse(Steps<upkeep::ReuseStep>),
    Upkeep(Steps<upkeep::UpkeepStep>),
    Names(cards::Names),
    Catalog(roles::InMode),
    Publish(cards::Publish),
    Surface(cards::Standing),
    Members(Steps<cards::MemberStep>),
    Edit(cards::Edit),
    Choices(cards::Choices),
}

#[derive(Deserialize, JsonSchema)]
#[schemars(rename = "{T}s")]
pub struct Steps<T> {
    pub steps: Vec<T>,
}

#[derive(Serialize, JsonSchema)]
pub struct Reply {
    pub seq: Option<u64>,
    #[serde(flatten)]
    pub answer: Answer,
}

#[derive(Serialize, JsonSchema)]
pub struct Answer {
    status: Status,
    #[serde(skip_serializing_if = "Option::is_none")]
    output: Option<Json>,
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<String>,
    #[serde(default)]
    codes: Vec<&'static str>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Status {
    Ok,
    Rejected,
    Unsupported,
}

impl Answer {
    pub fn ok(output: impl Serialize) -> Self {
        Self { status: Status::Ok, output: Some(serde_json::json!(output)), message: None, codes: Vec::new() }
    }

    pub fn rejected(message: impl Into<String>) -> Self {
        Self { status: Status::Rejected, output: None, message: Some(message.into()), codes: Vec::new() }
    }

    pub fn unsupported(message: String) -> Self {
        Self { status: Status::Unsupported, ..Self::rejected(message) }
    }

    pub fn with<'a>(mut self, diagnostics: impl IntoIterator<Item = &'a Diagnostic>) -> Self {
        self.codes.extend(diagnostics.into_iter().map(Diagnostic::code));
        self
    }
}

impl From<Diagnostic> for Answer {
    fn from(error: Diagnostic) -> Self {
        Self::rejected(error.message()).with([&error])
    }
}

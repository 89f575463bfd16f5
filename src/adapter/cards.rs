//! The agent-plugins ops that need no folder.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::roles::ToolCall;
use super::wire::Answer;
use crate::base::source::Source;
use crate::formats::cards::edits::{self, Owner};
use crate::formats::cards::members::Team;
use crate::formats::cards::modes::{self, Agent, Service};
use crate::formats::cards::publish::{Publication, Published, Snapshot, publication};
use crate::host::Host;
use crate::resolve::roster::by_path::{self, Claim};
use crate::syntax::Document;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Standing {
    agent: Agent,
    services: Vec<Service>,
}

#[derive(Deserialize, JsonSchema)]
pub struct Names {
    cards: Vec<Named>,
}

#[derive(Deserialize, JsonSchema)]
struct Named {
    identity: String,
    source: String,
    suite: String,
    base: String,
}

#[derive(Deserialize, JsonSchema)]
pub struct Publish {
    #[serde(flatten)]
    current: Snapshot,
    #[serde(default = "crate::base::text::yes")]
    complete: bool,
    #[serde(default)]
    history: Vec<Published>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(tag = "do", rename_all = "kebab-case")]
pub enum MemberStep {
    Card(Member),
    RemoveCard,
    Create { name: String },
    Resume { name: String },
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Member {
    persona: Option<String>,
    provider: Option<String>,
    model: Option<String>,
    effort: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
pub struct Edit {
    source: Owner,
    text: String,
    #[serde(default)]
    edits: Vec<KeyValue>,
}

#[derive(Deserialize, JsonSchema)]
struct KeyValue {
    key: String,
    value: String,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Choices {
    host: Host,
    provider: Option<String>,
    model: Option<String>,
    effort: Option<String>,
}

pub fn call(ToolCall { standing, tool, background, name, members, .. }: &ToolCall) -> Result<Answer, Answer> {
    let reuses_name = name.as_ref().is_some_and(|name| members.contains(name));
    let outcome = modes::call(standing.agent, &standing.services, tool, *background, reuses_name);
    outcome.map(Answer::ok).ok_or_else(|| Answer::rejected("the call is refused"))
}

pub fn surface(standing: &Standing) -> Answer {
    Answer::ok(modes::shown(standing.agent, &standing.services))
}

pub fn names(input: &Names) -> Answer {
    let claims =
        input.cards.iter().map(|Named { identity, source, suite, base }| Claim { identity, source, suite, base });
    Answer::ok(json!({"names": by_path::names(&claims.collect::<Vec<_>>())}))
}

pub fn publish(Publish { current, complete, history }: Publish) -> Answer {
    let publish = publication(complete.then_some(&current), &history);
    let names = (publish != Publication::None)
        .then(|| current.in_order().into_iter().map(|entry| &entry.name).collect::<Vec<_>>());
    Answer::ok(json!({"publish": publish, "names": names}))
}

pub fn members(steps: Vec<MemberStep>) -> Result<Answer, Answer> {
    let (mut team, mut card) = (Team::default(), None);
    for step in steps {
        match step {
            MemberStep::Card(role) => card = Some(role),
            MemberStep::RemoveCard => card = None,
            MemberStep::Create { name } => {
                card.as_ref()
                    .and_then(|role| team.create(&name, role))
                    .ok_or_else(|| Answer::rejected("no such role, or the name is used"))?;
            }
            MemberStep::Resume { name } => _ = team.resume(&name).ok_or_else(|| Answer::rejected("no such member"))?,
        }
    }
    Ok(Answer::ok(json!({"members": team.members()})))
}

pub fn edit(input: &Edit) -> Result<Answer, Answer> {
    let card = Source::decode("", input.text.as_bytes());
    let card = input
        .edits
        .iter()
        .try_fold(card, |card, KeyValue { key, value }| edits::edit(&card, input.source, key, value))?;
    let (document, _) = Document::parse(&card);
    let frontmatter: serde_json::Map<_, _> =
        document.entries.iter().map(|entry| (entry.key.clone(), entry.node.to_json())).collect();
    Ok(Answer::ok(
        json!({"text": String::from_utf8_lossy(&card.encode()), "frontmatter": frontmatter, "body": card.slice(&document.body)}),
    ))
}

pub fn choices(Choices { host, provider, model, effort }: &Choices) -> Answer {
    Answer::ok(
        json!({"efforts": edits::effort_choices(host, provider.as_deref(), model.as_deref(), effort.as_deref())}),
    )
}

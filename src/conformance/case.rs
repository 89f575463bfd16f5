//! One case: a question for a host, and the answers that the specification allows.

use std::collections::BTreeMap;
use std::path::{Component, Path};

use clap::ValueEnum;
use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::clause::{Clause, Level};
use super::expected::Answer;
use super::library::Library;
use super::operation::{FOLDERS, Operation};
use super::protocol::Object;
use super::tree::Tree;
use crate::base::dialect::Dialect;
use crate::base::failure::Failure;
use crate::base::text::{printable, quoted};

pub const CASE_FILE: &str = "case.toml";
pub const EXPECTED_FILE: &str = "expected.json";
/// Only an export has it.
pub const REQUEST_FILE: &str = "request.json";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct CaseFile {
    about: String,
    clauses: Vec<String>,
    op: String,
    feature: String,
    twin: Option<String>,
    #[serde(default)]
    symlinks: BTreeMap<String, String>,
    #[serde(default)]
    fixtures: BTreeMap<String, String>,
    #[serde(default)]
    input: Object,
}

#[derive(Debug)]
pub struct Case {
    /// `dialect/topic/name`.
    pub name: String,
    pub about: String,
    pub clauses: Vec<Clause>,
    pub level: Level,
    pub feature: String,
    /// The whole name of the accepted neighbour of a refusal.
    pub twin: Option<String>,
    pub answers: Vec<Answer>,
    pub(super) dialect: Dialect,
    /// The case's folder, with `case.toml` and `expected.json`.
    pub(super) files: Tree,
    pub(super) symlinks: BTreeMap<String, String>,
    op: String,
    /// With the fixtures merged in.
    input: Object,
}

impl Case {
    pub(super) fn load(name: &str, files: Tree, library: &Library) -> Result<Self, Failure> {
        Self::parse(name, files, library)
            .map_err(|fault| Failure::new(format!("case {} is malformed: {}", quoted(name), printable(&fault))))
    }

    fn parse(name: &str, mut files: Tree, library: &Library) -> Result<Self, String> {
        files.remove(REQUEST_FILE);
        let bytes = |file: &str| files.get(file).ok_or_else(|| format!("it has no `{file}`"));
        let file: CaseFile =
            toml::from_slice(bytes(CASE_FILE)?).map_err(|error| format!("`{CASE_FILE}`: {}", error.message()))?;
        let dialect = name.split('/').next().unwrap_or_default();
        let dialect = Dialect::from_str(dialect, false).map_err(|_| format!("{} is no dialect", quoted(dialect)))?;
        let operation = Operation::find(dialect, &file.op, &file.feature).ok_or_else(|| {
            format!("{dialect} has no op {} in the feature {}", quoted(&file.op), quoted(&file.feature))
        })?;
        let answers = Answer::parse_all(bytes(EXPECTED_FILE)?, operation)
            .map_err(|fault| format!("`{EXPECTED_FILE}`: {fault}"))?;
        let clauses = file.clauses.iter().map(|id| library.clause(id).cloned()).collect::<Result<Vec<_>, _>>()?;
        let level = clauses.iter().map(|clause| clause.level).max().ok_or("it cites no clause")?;
        let input = library.merge_fixtures(&file.fixtures, file.input)?;
        if let Some(key) = input.keys().find(|key| !operation.takes(key)) {
            return Err(format!("{} is not an input of {}", quoted(key), quoted(&file.op)));
        }
        let twin = file.twin.zip(name.rsplit_once('/')).map(|(twin, (topic, _))| format!("{topic}/{twin}"));
        let CaseFile { about, op, feature, symlinks, .. } = file;
        let name = name.to_owned();
        let case = Self { name, about, clauses, level, feature, twin, answers, dialect, files, symlinks, op, input };
        case.check_paths().map(|()| case)
    }

    /// Nothing is laid outside the scratch folder, and a slip in a folder's name does not pass for an empty one.
    fn check_paths(&self) -> Result<(), String> {
        let is_plain = |link: &str| Path::new(link).components().all(|part| matches!(part, Component::Normal(_)));
        let is_below_link =
            |link: &str| self.symlinks.keys().any(|other| other != link && Path::new(link).starts_with(other));
        if let Some(link) = self.symlinks.keys().find(|link| !is_plain(link) || is_below_link(link)) {
            return Err(format!("the link {} is not inside the case", quoted(link)));
        }
        let exists = |folder: &str| {
            self.files.keys().chain(self.symlinks.keys()).any(|path| Path::new(path).starts_with(folder))
        };
        match folders(&mut self.input.clone()).find(|folder| !folder.as_str().is_some_and(exists)) {
            Some(folder) => Err(format!("it has no folder {folder}")),
            None => Ok(()),
        }
    }

    /// The request, with `prefix` before each of the case's folders.
    pub(super) fn request(&self, seq: u64, prefix: &str) -> Json {
        let mut input = self.input.clone();
        for folder in folders(&mut input) {
            if let Json::String(path) = folder {
                path.insert_str(0, prefix);
            }
        }
        json!({ "op": self.op, "seq": seq, "dialect": self.dialect, "input": input })
    }
}

fn folders(input: &mut Object) -> impl Iterator<Item = &mut Json> {
    input.iter_mut().filter(|(key, _)| FOLDERS.contains(&key.as_str())).flat_map(|(_, value)| match value {
        Json::Array(paths) => paths.as_mut_slice(),
        path => std::slice::from_mut(path),
    })
}

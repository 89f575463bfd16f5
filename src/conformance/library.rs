//! What cases refer to by name: clauses and fixtures.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::Value as Json;

use super::case::Case;
use super::clause::Clause;
use super::protocol::Object;
use super::tree::{self, Tree};
use crate::base::failure::Failure;
use crate::base::text::quoted;

pub struct Library {
    pub clauses: Vec<Clause>,
    /// By `<input>/<name>.json`.
    fixtures: BTreeMap<String, Json>,
}

impl Library {
    pub fn embedded() -> Result<Self, Failure> {
        let mut library = Self { clauses: Clause::all(&tree::spec())?, fixtures: BTreeMap::new() };
        library.add_fixtures(tree::fixtures())?;
        Ok(library)
    }

    /// The one case in `folder`.
    pub fn case(&self, name: &str, folder: &Path) -> Result<Case, Failure> {
        Case::load(name, tree::read(folder)?, self)
    }

    pub(super) fn add_fixtures(&mut self, files: Tree) -> Result<(), Failure> {
        for (path, bytes) in files.into_iter().filter(|(path, _)| path.ends_with(".json")) {
            let fixture = serde_json::from_slice(&bytes)
                .map_err(|error| Failure::new(format!("fixture {} is malformed: {error}", quoted(&path))))?;
            self.fixtures.insert(path, fixture);
        }
        Ok(())
    }

    pub(super) fn clause(&self, id: &str) -> Result<&Clause, String> {
        self.clauses.iter().find(|clause| clause.id == id).ok_or_else(|| format!("there is no clause {}", quoted(id)))
    }

    /// The inputs of a case: its fixtures, with each key that the case gives in place of the fixture's.
    pub(super) fn merge_fixtures(&self, names: &BTreeMap<String, String>, mut input: Object) -> Result<Object, String> {
        for (key, name) in names {
            let path = format!("{key}/{name}.json");
            let fixture = self.fixtures.get(&path).ok_or_else(|| format!("there is no fixture {}", quoted(&path)))?;
            let mut merged = fixture.clone();
            match (&mut merged, input.shift_remove(key)) {
                (Json::Object(merged), Some(Json::Object(own))) => merged.extend(own),
                (_, Some(_)) => return Err(format!("{} has a fixture, so it must be a table", quoted(key))),
                (_, None) => {}
            }
            input.insert(key.clone(), merged);
        }
        Ok(input)
    }
}

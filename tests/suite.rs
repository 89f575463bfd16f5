//! The specification and its cases hold each other up.

#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]
#![allow(clippy::disallowed_methods, reason = "tests are no part of the core")]

use std::collections::BTreeSet;

use rolec::conformance::{Case, Level, Library, Suite};

/// Loading fails on a malformed case, such as one that cites no clause or an unknown one.
fn suite() -> Suite {
    Suite::embedded().unwrap()
}

fn cites(case: &Case, id: &str) -> bool {
    case.clauses.iter().any(|clause| clause.id == id)
}

#[track_caller]
fn assert_none(what: &str, found: impl IntoIterator<Item = impl AsRef<str>>) {
    let found: Vec<_> = found.into_iter().map(|name| name.as_ref().to_owned()).collect();
    assert!(found.is_empty(), "{what}:\n  {}", found.join("\n  "));
}

#[test]
fn every_case_is_well_formed_and_embedded_byte_for_byte() {
    let on_disk = Suite::read("conformance/cases".as_ref()).unwrap();
    assert_eq!(suite().digest(), on_disk.digest());
}

#[test]
fn clause_ids_are_unique() {
    let mut seen = BTreeSet::new();
    let ids = Library::embedded().unwrap().clauses.into_iter().map(|clause| clause.id);
    assert_none("clause ids that are used twice", ids.filter(|id| !seen.insert(id.clone())));
}

#[test]
fn every_clause_has_a_case() {
    let cases = suite().cases;
    let ids = Library::embedded().unwrap().clauses.into_iter().map(|clause| clause.id);
    assert_none("clauses that no case cites", ids.filter(|id| !cases.iter().any(|case| cites(case, id))));
}

/// Otherwise a host could break the clause and still pass without `--strict`.
#[test]
fn every_must_clause_has_a_must_case() {
    let cases: Vec<_> = suite().cases.into_iter().filter(|case| case.level == Level::Must).collect();
    let clauses = Library::embedded().unwrap().clauses.into_iter().filter(|clause| clause.level == Level::Must);
    let unguarded = clauses.map(|clause| clause.id).filter(|id| !cases.iter().any(|case| cites(case, id)));
    assert_none("`must` clauses with no `must` case", unguarded);
}

/// Otherwise a host could pass a refusal for the wrong reason.
#[test]
fn every_refusal_has_an_accepted_twin() {
    let suite = suite();
    let is_refusal = |case: &Case| case.answers.iter().all(|answer| answer.is_refusal());
    let lacks_twin = |case: &&Case| match &case.twin {
        Some(twin) => suite.case(twin).is_none_or(is_refusal),
        None => is_refusal(case),
    };
    assert_none("cases with no accepted twin", suite.cases.iter().filter(lacks_twin).map(|case| &case.name));
}

#[test]
fn a_case_cites_only_its_own_dialect() {
    let strays = |case: &Case| {
        let (dialect, _) = case.name.split_once('/').unwrap();
        case.clauses.iter().any(|clause| !clause.id.starts_with(&format!("{dialect}.")))
    };
    assert_none("cases that cite another dialect", suite().cases.into_iter().filter(strays).map(|case| case.name));
}

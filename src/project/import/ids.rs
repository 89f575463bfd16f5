//! Ids for imported roles: valid, distinct, and the same on every run.

use std::collections::{HashMap, HashSet};

use heck::ToKebabCase;

use crate::base::names::RoleId;
use crate::role::root::{shipped_files, stem};
use crate::syntax::declaration::role_id;

/// An id is a file's name too, and a slash command's.
const LONGEST: usize = 64;
const NAMELESS: &str = "role";

/// From the agent's name, or from its file's when the name is not in the letters of an id.
pub fn wanted(name: Option<&str>, file_name: &str) -> RoleId {
    let stem = file_name.rsplit_once('.').map_or(file_name, |(stem, _)| stem).trim_end_matches(".agent");
    let names = || name.into_iter().chain([stem]);
    let kebab = |text: &str| role_id(&text.to_kebab_case());
    let ascii_part = |text: &str| kebab(&text.replace(|letter: char| !letter.is_ascii(), " "));
    let id = names().find_map(|text| role_id(text).or_else(|| kebab(text))).or_else(|| names().find_map(ascii_part));
    RoleId::new(id.as_deref().unwrap_or(NAMELESS).chars().take(LONGEST).collect::<String>())
}

/// One id for each wanted one, with the reason where it differs. The first to want an id gets it.
pub fn assign(wanted: &[&str]) -> Vec<(String, Option<&'static str>)> {
    let shipped: HashSet<_> = shipped_files().map(|(name, _)| stem(name)).collect();
    // A made-up id must not be one that a later file asks for by name.
    let mut taken: HashSet<String> = wanted.iter().map(|&id| id.to_owned()).collect();
    let mut served = HashSet::new();
    // Counting on from the last number keeps thousands of equal names linear.
    let mut last_numbers: HashMap<String, usize> = HashMap::new();
    let mut choose = |id: &'_ str, is_first: bool| {
        let (base, reason) = match () {
            () if shipped.contains(id) => (format!("{id}-imported"), "would override a shipped role"),
            () if id == "readme" => (format!("{id}-imported"), "would be taken for a README"),
            () if is_first => return (id.to_owned(), None),
            () => (id.to_owned(), "belongs to an earlier file"),
        };
        let number = last_numbers.entry(base.clone()).or_insert(1);
        let mut free = base.clone();
        while !taken.insert(free.clone()) {
            *number += 1;
            free = format!("{base}-{number}");
        }
        (free, Some(reason))
    };
    wanted.iter().map(|id| choose(id, served.insert(id))).collect()
}

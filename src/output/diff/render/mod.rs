//! A report for people: roles that changed alike stand together, and widenings come first.

mod markdown;
mod text;
mod wording;

use std::collections::HashMap;
use std::sync::Arc;

pub use markdown::markdown;
pub use text::text;

use super::change::Change;
use super::report::{Report, Weight};
use crate::base::text::counted;

/// A report is folded past this many sections.
const SECTIONS_SHOWN: usize = 50;

/// The order of the fields is that of a report.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Section<'a> {
    weight: Weight,
    /// None for the policy and the parents.
    roles: Vec<String>,
    changes: &'a [Arc<Change>],
}

fn sections(report: &Report) -> Vec<Section<'_>> {
    let mut alike: HashMap<&[Arc<Change>], Vec<String>> = HashMap::new();
    for entry in &report.entries {
        let name = if report.names_parents { format!("{}@{}", entry.role, entry.parent) } else { entry.role.clone() };
        alike.entry(&entry.changes).or_default().push(name);
    }
    let general = (!report.general.is_empty()).then_some((report.general.as_slice(), Vec::new()));
    let section = |(changes, roles)| Section { weight: Weight::of(changes), roles, changes };
    let mut sections: Vec<_> = general.into_iter().chain(alike).map(section).collect();
    sections.sort();
    sections
}

/// "2 roles widened, 1 role changed", or "No differences".
fn tally(sections: &[Section<'_>]) -> String {
    let general = sections.iter().filter(|section| section.roles.is_empty());
    let general = general.map(|section| format!("Settings {}", wording::verdict(section.weight)));
    let roles = sections.chunk_by(|left, right| left.weight == right.weight).filter_map(|alike| {
        let count = Some(alike.iter().map(|section| section.roles.len()).sum()).filter(|&count| count > 0)?;
        Some(format!("{} {}", counted(count, "role"), wording::verdict(alike.first()?.weight)))
    });
    let parts: Vec<_> = general.chain(roles).collect();
    if parts.is_empty() { "No differences".to_owned() } else { parts.join(", ") }
}

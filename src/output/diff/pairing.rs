//! Which parent and role of one side stands for which of the other.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use super::change::{Change, ChangeKind, names};
use super::grant::ReachDifference;
use super::report::{Changes, Entry, Report, shared};
use super::role::{self, Role};
use super::side::{Roster, Side};
use super::{grant, host, policy, rows, unseen};
use crate::base::parallel;

/// Absent when roles that a side has no manifests for differ, so that nothing can be proved of them.
pub fn compare(mut old: Side, new: Side) -> Option<Report> {
    let mut general = policy::changes(&old.policy, &new.policy);
    general.extend(host::changes(&old.host, &new.host, |tool| new.may_hold(tool)));
    general.extend(follow_renamed_parent(&mut old, &new));
    let parents = Change::of_names(ChangeKind::Parent, "", &names(old.rosters.keys()), &names(new.rosters.keys()));
    general.extend(parents.map(Change::widens_by_gain));

    let has_new_parent = new.rosters.keys().any(|id| !old.rosters.contains_key(id));
    let known: HashSet<_> = old.roles().filter(|_| has_new_parent).map(|role| role.name.clone()).collect();
    let mut report = Report { general: shared(general), names_parents: new.rosters.len() > 1, ..Report::default() };
    for (id, mut after) in new.rosters {
        let Some(mut before) = old.rosters.remove(&id) else {
            // Under a new parent, report only new roles.
            let arrivals: Vec<_> = after.roles.iter().filter(|role| !known.contains(&role.name)).collect();
            report.entries.extend(parallel::map(&arrivals, |role| Entry::new(role, &id, arrival(role))));
            continue;
        };
        report.unseen = report.unseen.max(unseen::set_aside(&mut before, &mut after)?);
        report.entries.extend(entries(&id, &before, &after));
    }
    report.entries.sort_by(|left, right| (&left.role, &left.parent).cmp(&(&right.role, &right.parent)));
    Some(report)
}

/// With one parent on each side, that is the one that roles run under, whatever it is called.
fn follow_renamed_parent(old: &mut Side, new: &Side) -> Option<Change> {
    let now = new.rosters.keys().next().filter(|_| old.rosters.len() == 1 && new.rosters.len() == 1)?;
    let (was, roster) = old.rosters.pop_first()?;
    old.rosters.insert(now.clone(), roster);
    Change::of_value(ChangeKind::Parent, "", Some(&was), Some(now))
}

type Pair<'a> = (Option<&'a Role>, Option<&'a Role>);

/// By name and dialect, and then by name alone, for a role that went over to the other dialect.
fn pairs<'a>(old: &'a Roster, new: &'a Roster) -> Vec<Pair<'a>> {
    let mut by_key: BTreeMap<_, Pair<'a>> = old.roles.iter().map(|role| (role.key(), (Some(role), None))).collect();
    new.roles.iter().for_each(|role| by_key.entry(role.key()).or_default().1 = Some(role));
    let mut pairs: Vec<_> = by_key.into_values().collect();
    pairs.dedup_by(|later, earlier| match (*earlier, *later) {
        ((Some(old), None), (None, Some(new))) | ((None, Some(new)), (Some(old), None)) if old.name == new.name => {
            *earlier = (Some(old), Some(new));
            true
        }
        _ => false,
    });
    pairs
}

fn entries(parent: &str, old: &Roster, new: &Roster) -> Vec<Entry> {
    let pairs = pairs(old, new);
    let key = |before: &Role, after: &Role| (before.grant.digest, after.grant.digest);
    let kept = pairs.iter().filter_map(|&(before, after)| before.zip(after));
    let distinct: HashMap<_, _> = kept.map(|(before, after)| (key(before, after), (before, after))).collect();
    let reach_key = |before: &Role, after: &Role| (before.grant.reach.digest, after.grant.reach.digest);
    let reaches: HashMap<_, _> = distinct.values().map(|&pair| (reach_key(pair.0, pair.1), pair)).collect();
    let differences = parallel::map(&Vec::from_iter(reaches), |&(key, (before, after))| {
        (key, ReachDifference::between(&before.grant.grant.reach, &after.grant.grant.reach))
    });
    let differences: HashMap<_, _> = differences.into_iter().collect();
    let has_same_rows = old.rows == new.rows;
    let by_grants = parallel::map(&Vec::from_iter(distinct), |&(key, (before, after))| {
        if key.0 == key.1 && has_same_rows {
            return (key, Changes::new());
        }
        #[expect(clippy::indexing_slicing, reason = "`differences` has the reaches of each pair of grants")]
        let difference = &differences[&reach_key(before, after)];
        let (before, after) = (&before.grant.grant, &after.grant.grant);
        let rows = rows::changes((&old.rows, before), (&new.rows, after));
        (key, shared(grant::changes(before, after, difference).into_iter().chain(rows)))
    });
    let by_grants: HashMap<_, _> = by_grants.into_iter().collect();
    let entries = parallel::map(&pairs, |&pair| {
        let (role, changes) = match pair {
            (Some(before), Some(after)) => {
                let own = role::changes(before, after).into_iter().map(Arc::new);
                (after, by_grants.get(&key(before, after)).into_iter().flatten().cloned().chain(own).collect())
            }
            (Some(before), None) => (before, shared([Change::new(ChangeKind::RemovedRole, "no longer serves")])),
            (None, after) => (after?, arrival(after?)),
        };
        (!changes.is_empty()).then(|| Entry::new(role, parent, changes))
    });
    entries.into_iter().flatten().collect()
}

fn arrival(role: &Role) -> Changes {
    shared(role.arrival().into_iter().chain(role.grant.grant.introduction()))
}

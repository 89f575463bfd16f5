//! A roster in which files say their ids: overrides, stubs, duplicates and broken files.

use std::collections::{BTreeMap, HashMap};

use super::{Candidate, Remark, Standing, Status};
use crate::base::limits::REPEATS_PER_FILE;
use crate::base::names::RoleId;
use crate::base::text::nearest;
use crate::formats::{FileKind, Reading, SkipKind};

/// The files of one layer that name an id, as indices.
#[derive(Default)]
struct Claims {
    roles: Vec<usize>,
    stubs: Vec<usize>,
    /// Refused or unread files that say this id.
    broken: Vec<usize>,
    /// Those of `broken` that no host reads, and that say `disabled`.
    unread_stubs: Vec<usize>,
    /// Refused or unread files that only have it as their file name.
    namesakes: Vec<usize>,
}

type Layer<'a> = BTreeMap<&'a RoleId, Claims>;

struct Roster<'a> {
    files: &'a [Candidate<'a>],
    standings: Vec<Standing>,
    /// The file that has decided each id so far.
    file_by_id: HashMap<&'a RoleId, usize>,
    /// The stubs that found no role to disable.
    useless_stubs: Vec<usize>,
}

pub fn standings(files: &[Candidate<'_>]) -> Vec<Standing> {
    let mut layers: BTreeMap<usize, Layer<'_>> = BTreeMap::new();
    let mut standings = Vec::with_capacity(files.len());
    for (index, Candidate { root, reading, .. }) in files.iter().enumerate() {
        let missed = missed_override(reading, |id| layers.range(..root.layer).any(|(_, layer)| layer.contains_key(id)));
        let mut standing = claim(index, reading, layers.entry(root.layer).or_default());
        standing.remarks.extend(missed);
        standings.push(standing);
    }
    let mut roster =
        Roster { files, standings, file_by_id: HashMap::with_capacity(files.len()), useless_stubs: Vec::new() };
    for (id, claims) in layers.into_values().flatten() {
        roster.decide(id, &claims);
    }
    roster.remark_on_useless_stubs();
    roster.standings
}

/// `worker.md` with `id: wroker` was meant to override `worker`, which would run as it was.
fn missed_override(reading: &Reading, is_lower: impl Fn(&RoleId) -> bool) -> Option<Remark> {
    let (id, named) = (&reading.id.as_ref()?.value, reading.file_name_id.as_ref()?);
    let is_valid = matches!(reading.kind, FileKind::Role | FileKind::Disabled);
    let is_missed = is_valid && id != named && is_lower(named) && nearest(id, [named.as_str()]).is_some();
    is_missed.then(|| Remark::MissesOverride(named.clone()))
}

/// Enters a file under the ids that it names, and returns its standing if it wins none of them.
fn claim<'a>(index: usize, reading: &'a Reading, layer: &mut Layer<'a>) -> Standing {
    let (id, named) = (reading.id.as_ref().map(|id| &id.value), reading.file_name_id.as_ref());
    let status = match Status::of(reading.kind) {
        Status::Serves | Status::Disables => Status::Displaced,
        other => other,
    };
    let standing = Standing::new(id.or(named).cloned().unwrap_or_default(), status);
    // Such a file has no `id`, so the host serves the lower role of its name, and reach must count that role.
    if matches!(reading.kind, FileKind::OtherPlugin(_)) {
        return standing;
    }
    if let Some(claims) = id.map(|id| layer.entry(id).or_default()) {
        match reading.kind {
            FileKind::Role => claims.roles.push(index),
            FileKind::Disabled => claims.stubs.push(index),
            _ => claims.broken.push(index),
        }
        claims.unread_stubs.extend((reading.kind == FileKind::Unread && reading.is_stub).then_some(index));
    }
    // A misplaced file is known by its id alone.
    let blocks_by_name = status != Status::Displaced && reading.skip_kind() != Some(SkipKind::Misplaced);
    let also_blocks = named.filter(|&named| blocks_by_name && id != Some(named));
    also_blocks.into_iter().for_each(|named| layer.entry(named).or_default().namesakes.push(index));
    Standing { also_blocks: also_blocks.cloned(), ..standing }
}

#[expect(clippy::indexing_slicing, reason = "each index is that of a file, and each file has a standing")]
impl<'a> Roster<'a> {
    fn status(&self, index: usize) -> Status {
        self.standings[index].status
    }

    fn is_skipped(&self, index: usize) -> bool {
        self.files[index].reading.skip.is_some() && !self.standings[index].is_skipped_override()
    }

    /// Decides one id in one layer. A refused file wins it, so that no role serves in that file's place.
    fn decide(&mut self, id: &'a RoleId, claims: &Claims) {
        let lower = self.file_by_id.get(id).copied().filter(|&index| self.status(index) == Status::Serves);
        let has_valid_claim = !claims.roles.is_empty() || !claims.stubs.is_empty();
        let broken: Vec<_> =
            claims.broken.iter().chain(&claims.namesakes).copied().filter(|_| !has_valid_claim).collect();
        let broken_overrides = if lower.is_some() { &broken[..] } else { &[] };

        let duplicate = self.refuse_duplicates(&claims.roles);
        let skipped = self.refuse_skipped(id, claims, lower.is_some(), broken_overrides);
        let blocker = skipped.or(duplicate).or_else(|| self.find_broken(id, claims, broken_overrides));
        let (winner, status) = match (blocker, claims.stubs.first(), claims.roles.first()) {
            (Some(blocker), ..) => (blocker, Status::Refused),
            (_, Some(&stub), _) => (stub, Status::Disables),
            (_, _, Some(&role)) => (role, Status::Serves),
            _ => return,
        };
        let previous = self.file_by_id.insert(id, winner);
        if status == Status::Disables && previous.is_none() && claims.roles.is_empty() {
            self.useless_stubs.push(winner);
        }
        self.standings[winner].status = status;
        self.standings[winner].remarks.extend(lower.filter(|_| status == Status::Serves).map(|_| Remark::Overrides));
        for loser in previous.into_iter().chain(claims.roles.iter().copied()).filter(|&index| index != winner) {
            self.displace(loser, winner, Some(loser) == lower);
        }
    }

    /// One remark names all the files, and stands on one that is reported.
    fn refuse_duplicates(&mut self, roles: &[usize]) -> Option<usize> {
        let reported = roles.iter().rev().find(|&&index| self.files[index].is_reported);
        let reported_on = *reported.or(roles.last()).filter(|_| roles.len() > 1)?;
        roles.iter().for_each(|&index| self.standings[index].status = Status::Refused);
        let paths = roles.iter().map(|&index| self.files[index].path.to_owned()).collect();
        self.standings[reported_on].remarks.push(Remark::DuplicateOf(paths));
        Some(reported_on)
    }

    /// Where the host skips a file, the role that the file was to replace or disable would run instead.
    fn refuse_skipped(&mut self, id: &RoleId, claims: &Claims, has_lower: bool, broken: &[usize]) -> Option<usize> {
        let are_all_skipped = |indices: &[usize]| indices.iter().all(|&index| self.is_skipped(index));
        let would_override = has_lower && are_all_skipped(&claims.roles) && are_all_skipped(&claims.stubs);
        let would_disable = !claims.roles.is_empty() && are_all_skipped(&claims.stubs);
        let overriding = claims.roles.iter().chain(&claims.stubs).chain(broken).filter(|_| would_override);
        let disabling = claims.stubs.iter().chain(&claims.unread_stubs).filter(|_| would_disable);
        let mut blocker = None;
        for &index in overriding.chain(disabling) {
            if self.is_skipped(index) {
                self.standings[index].remarks.push(Remark::SkippedOverride(id.clone()));
                self.standings[index].status = Status::Refused;
                blocker = Some(index);
            }
        }
        blocker
    }

    /// A broken file blocks a lower role. It blocks a sibling with its id too, since it may be that sibling's stub.
    fn find_broken(&mut self, id: &RoleId, claims: &Claims, broken: &[usize]) -> Option<usize> {
        let rivals = claims.broken.iter().filter(|_| !claims.roles.is_empty());
        let blocker = rivals.chain(broken).copied().find(|&index| self.status(index) == Status::Refused);
        let index = blocker.filter(|_| claims.stubs.is_empty())?;
        self.standings[index].remarks.push(Remark::Blocks(id.clone()));
        Some(index)
    }

    fn displace(&mut self, loser: usize, winner: usize, was_serving: bool) {
        let is_blocked = self.status(winner) == Status::Refused;
        if was_serving && !is_blocked && !self.files[loser].root.is_shipped {
            self.standings[loser].remarks.push(Remark::ShadowedBy(self.files[winner].path.to_owned()));
        }
        if self.status(loser) != Status::Refused {
            self.standings[loser].status = Status::Displaced;
        }
        self.standings[winner].displaces_reported_file |=
            self.files[loser].is_reported || self.standings[loser].displaces_reported_file;
    }

    fn remark_on_useless_stubs(&mut self) {
        // Each suggestion reads every id, so above 50 stubs there are no suggestions.
        let suggests = self.useless_stubs.len() <= REPEATS_PER_FILE;
        for index in std::mem::take(&mut self.useless_stubs) {
            let serving = self.standings.iter().filter(|standing| standing.status == Status::Serves);
            let suggest = || nearest(&self.standings[index].name, serving.map(|standing| standing.name.as_str()));
            let nearest = suggests.then(suggest).flatten().map(RoleId::new);
            self.standings[index].remarks.push(Remark::DisablesNothing { nearest });
        }
    }
}

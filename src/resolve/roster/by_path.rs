//! A roster in which files are named by their paths, and all that clash get longer names.

use std::collections::HashMap;

use super::{Candidate, Standing, Status};
use crate::base::names::RoleId;
use crate::base::text::sha256;

/// The parts that a name is built from. `base` alone is the shortest form.
pub struct Claim<'a> {
    pub identity: &'a str,
    pub source: &'a str,
    pub suite: &'a str,
    pub base: &'a str,
}

const LAST_FORM: u8 = 3;

impl Claim<'_> {
    fn form(&self, form: u8) -> String {
        let Self { identity, source, suite, base } = self;
        match form {
            0 => (*base).to_owned(),
            1 => format!("{suite}/{base}"),
            2 => format!("{source}/{suite}/{base}"),
            _ => format!("{source}/{suite}/{base}~{}", sha256(identity)),
        }
    }
}

/// All cards in a clash move to their next form together (agent-plugins.name.qualified).
pub fn names(claims: &[Claim<'_>]) -> Vec<String> {
    let mut names: Vec<_> = claims.iter().map(|claim| (claim.form(0), 0)).collect();
    loop {
        let mut uses: HashMap<&str, usize> = HashMap::with_capacity(names.len());
        names.iter().for_each(|(name, _)| *uses.entry(name).or_default() += 1);
        let moves: Vec<_> =
            names.iter().map(|(name, form)| uses.get(name.as_str()) != Some(&1) && *form != LAST_FORM).collect();
        if !moves.contains(&true) {
            return names.into_iter().map(|(name, _)| name).collect();
        }
        for (((name, form), claim), _) in names.iter_mut().zip(claims).zip(moves).filter(|(_, moves)| *moves) {
            *form += 1;
            *name = claim.form(*form);
        }
    }
}

/// Refused files take part in the naming, so that mending one does not rename another.
pub(super) fn standings(files: &[Candidate<'_>]) -> Vec<Standing> {
    let claims = files.iter().filter_map(|Candidate { root, path, reading, .. }| {
        let (origin, base) = (&root.origin, &reading.id.as_ref()?.value);
        Some(Claim { identity: path, source: &origin.source, suite: &origin.suite, base })
    });
    let mut names = names(&claims.collect::<Vec<_>>()).into_iter();
    let standing = |Candidate { reading, .. }: &Candidate<'_>| {
        let status = Status::of(reading.kind);
        Standing::new(reading.id.as_ref().and_then(|_| names.next()).map(RoleId::new).unwrap_or_default(), status)
    };
    files.iter().map(standing).collect()
}

//! The names that cards are called by.

use std::collections::HashMap;

use crate::base::text::sha256;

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

/// Lower case, with one `-` for each run of anything but ASCII letters and digits.
pub fn kebab_case(name: &str) -> String {
    let name = name.to_lowercase();
    name.split(|letter: char| !letter.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join("-")
}

//! Choosing cases. A case must match each kind of filter that is given, by any of its values.

use super::case::Case;
use super::clause::{Clause, Level};
use super::suite::Suite;
use crate::base::dialect::Dialect;
use crate::base::failure::Failure;
use crate::base::text::{nearest, quoted};

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Filters (each can be repeated)")]
pub struct Filter {
    /// Only this dialect's cases
    #[arg(long = "dialect", value_name = "NAME")]
    dialects: Vec<Dialect>,

    /// Only this feature's cases, such as `routing`
    #[arg(long = "feature", value_name = "NAME")]
    features: Vec<String>,

    /// Only the cases of this level
    #[arg(long = "level", value_name = "LEVEL")]
    levels: Vec<Level>,

    /// Only the cases that cite this clause, or one under a dotted prefix such as `zeta.effort`
    #[arg(long = "clause", value_name = "ID")]
    clauses: Vec<String>,

    /// Only the case with this name, or else those whose `dialect/topic/name` holds this text
    #[arg(long = "case", value_name = "TEXT")]
    names: Vec<String>,
}

impl Filter {
    pub fn select<'a>(&self, suite: &'a Suite) -> Result<Vec<&'a Case>, Failure> {
        let mut cases: Vec<_> = suite.cases.iter().collect();
        cases.retain(|case| self.dialects.is_empty() || self.dialects.contains(&case.dialect));
        cases.retain(|case| self.levels.is_empty() || self.levels.contains(&case.level));
        for (key, values) in [(Key::Feature, &self.features), (Key::Clause, &self.clauses), (Key::Name, &self.names)] {
            let mut matched = Vec::new();
            for value in values {
                matched.extend(key.find(suite, value)?);
            }
            cases.retain(|case| values.is_empty() || matched.contains(&case.name.as_str()));
        }
        if cases.is_empty() {
            return Err(Failure::with_help("no case matches all of the filters", "leave one of them out"));
        }
        Ok(cases)
    }
}

/// The filters whose values are free text, and so can be misspelt.
#[derive(Clone, Copy)]
enum Key {
    Feature,
    Clause,
    Name,
}

impl Key {
    /// The names of the cases that `value` matches. A slip is an error even beside a value that matches.
    fn find<'a>(self, suite: &'a Suite, value: &str) -> Result<Vec<&'a str>, Failure> {
        // A whole name selects one case, though longer names hold it: a report's rerun command relies on that.
        let is_part = matches!(self, Self::Name) && suite.case(value).is_none();
        let matches = |case: &&Case| match self {
            Self::Name if is_part => case.name.contains(value),
            _ => self.words(case).contains(&value),
        };
        let names: Vec<_> = suite.cases.iter().filter(matches).map(|case| case.name.as_str()).collect();
        if names.is_empty() { Err(self.no_match(suite, value)) } else { Ok(names) }
    }

    /// The values that a person would type for this case.
    fn words(self, case: &Case) -> Vec<&str> {
        match self {
            Self::Feature => vec![&case.feature],
            Self::Clause => case.clauses.iter().flat_map(Clause::prefixes).collect(),
            Self::Name => case.name.split('/').chain([case.name.as_str()]).collect(),
        }
    }

    fn no_match(self, suite: &Suite, value: &str) -> Failure {
        let words: std::collections::BTreeSet<_> = suite.cases.iter().flat_map(|case| self.words(case)).collect();
        let (flag, advice) = match self {
            Self::Feature => {
                ("--feature", format!("the features with cases are {}", Vec::from_iter(words.clone()).join(", ")))
            }
            Self::Clause => ("--clause", "give a clause's id, or a prefix such as `zeta.effort`".to_owned()),
            Self::Name => ("--case", "a case is named `dialect/topic/name`; `--export DIR` writes them all".to_owned()),
        };
        let without_dialect =
            || words.iter().copied().find(|word| word.split_once('.').is_some_and(|(_, rest)| rest == value));
        let meant = nearest(value, words.iter().copied()).or_else(without_dialect);
        Failure::with_help(
            format!("no case matches {}", quoted(&format!("{flag} {value}"))),
            meant.map_or(advice, |word| format!("did you mean {}?", quoted(word))),
        )
    }
}

//! The limit that `yaml` puts on how often frontmatter repeats a value through aliases.

use std::collections::HashMap;
use std::ops::Range;

use crate::base::diagnostic::{Diagnostic, codes};
use crate::base::source::Span;

/// The default of `yaml`'s option `maxAliasCount`.
const MOST_COPIES: usize = 100;

#[derive(Default)]
pub struct Aliases {
    /// Each alias in order: the anchor that it names, and where it stands.
    uses: Vec<(usize, Span)>,
    /// Where each list or mapping that has an anchor stands.
    collections: HashMap<usize, Span>,
}

impl Aliases {
    pub fn add_alias(&mut self, anchor: usize, span: Span) {
        self.uses.push((anchor, span));
    }

    pub fn add_collection(&mut self, anchor: usize, span: Span) {
        self.collections.insert(anchor, span);
    }

    /// Counts as `yaml` does: a copy of a value weighs as much as the most copied value inside it.
    pub fn check(&self) -> Result<(), Diagnostic> {
        let mut counted: HashMap<usize, (usize, usize)> = HashMap::new();
        for (anchor, span) in &self.uses {
            let (copies, weight) = counted.get(anchor).copied().unwrap_or_else(|| {
                let inner = self.uses.get(self.inside(*anchor)).unwrap_or_default();
                let weights = inner.iter().filter_map(|(inner, _)| counted.get(inner));
                (1, weights.map(|(copies, weight)| copies * weight).max().unwrap_or(1))
            });
            if (copies + 1) * weight > MOST_COPIES {
                let message = format!("YAML aliases repeat a value past the host's limit of {MOST_COPIES} times");
                return Err(codes::LIMIT_EXCEEDED.at(span.clone(), message));
            }
            counted.insert(*anchor, (copies + 1, weight));
        }
        Ok(())
    }

    /// Which of `uses` stand inside the value of an anchor.
    fn inside(&self, anchor: usize) -> Range<usize> {
        let before = |at: usize| self.uses.partition_point(|(_, span)| span.start < at);
        self.collections.get(&anchor).map_or(0..0, |span| before(span.start)..before(span.end))
    }
}

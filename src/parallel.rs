//! Work on all cores, with no pool for a handful of items.

use rayon::prelude::*;

/// Below this, starting threads costs more than it saves.
const HANDFUL: usize = 64;

pub fn map<'a, T: Sync, U: Send>(items: &'a [T], work: impl Fn(&'a T) -> U + Sync + Send) -> Vec<U> {
    if items.len() < HANDFUL { items.iter().map(work).collect() } else { items.par_iter().map(work).collect() }
}

pub fn for_each<T: Send>(items: &mut [T], work: impl Fn(&mut T) + Sync + Send) {
    if items.len() < HANDFUL { items.iter_mut().for_each(work) } else { items.par_iter_mut().for_each(work) }
}

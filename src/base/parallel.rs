//! Work on all cores, with no pool for a handful of items.

use rayon::prelude::*;

/// Below this, starting threads costs more than it saves.
const HANDFUL: usize = 64;

pub fn map<'a, T: Sync, U: Send>(items: &'a [T], work: impl Fn(&'a T) -> U + Sync + Send) -> Vec<U> {
    if items.len() < HANDFUL { items.iter().map(work).collect() } else { items.par_iter().map(work).collect() }
}

pub fn map_owned<T: Send, U: Send>(items: Vec<T>, work: impl Fn(T) -> U + Sync + Send) -> Vec<U> {
    if items.len() < HANDFUL {
        items.into_iter().map(work).collect()
    } else {
        items.into_par_iter().map(work).collect()
    }
}

pub fn for_each<T: Send>(items: &mut [T], work: impl Fn(&mut T) + Sync + Send) {
    if items.len() < HANDFUL { items.iter_mut().for_each(work) } else { items.par_iter_mut().for_each(work) }
}

/// Consumes results in order on this thread, while the next is being made on others.
pub fn pipeline<T: Send, U: Send, E>(
    items: impl ExactSizeIterator<Item = T> + Send,
    make: impl Fn(T) -> U + Send,
    consume: impl FnMut(U) -> Result<(), E>,
) -> Result<(), E> {
    if items.len() <= 1 {
        return items.map(make).try_for_each(consume);
    }
    std::thread::scope(|scope| {
        let (sender, results) = std::sync::mpsc::sync_channel(1);
        scope.spawn(move || items.map(make).try_for_each(|result| sender.send(result).map_err(drop)));
        results.into_iter().try_for_each(consume)
    })
}

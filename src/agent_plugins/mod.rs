//! The agent-plugins dialect: cards in Claude Code's format.

pub mod card;
pub mod catalog;
pub mod edits;
pub mod members;
pub mod modes;
pub mod names;
mod origin;
pub mod publish;
mod route;

use std::sync::Arc;

use card::Card;
use names::Claim;

pub use origin::{LAYOUTS, Origin};

use crate::base::diagnostic::{Diagnostic, has_error};
use crate::base::dialect::Dialect;
use crate::base::parallel;
use crate::compile::Job;
use crate::compile::judged::{Judged, Resolved, Status, Surfaces};
use crate::compile::load::{Loaded, load};
use crate::surface::{Reach, Surface};

/// Loads and names every card, then resolves each.
pub fn judge(job: &Job<'_>) -> (Vec<Judged>, Vec<Diagnostic>) {
    let (mut files, general) = load(job, Dialect::AgentPlugins, card::read);
    name(job, &mut files);
    // A card's child gets all that its parent has, so cards share one surface.
    let surface =
        |tools| Arc::new(Surface { own: Reach { tools, open: true, ..Reach::default() }, ..Surface::default() });
    let surfaces = job.setup.parents.iter().map(|parent| surface(parent.offered.clone())).collect();
    parallel::for_each(&mut files, |file| resolve(job, file, &surfaces));
    (files.into_iter().map(|file| file.judged).collect(), general)
}

/// Refused cards take part, so that mending one does not rename another.
fn name(job: &Job<'_>, files: &mut [Loaded<Option<Box<Card>>>]) {
    let claims: Vec<_> = files
        .iter()
        .filter_map(|file| {
            let (card, origin) = (file.content.as_ref()?, &job.roots.get(file.judged.place.0)?.origin);
            Some(Claim {
                identity: &file.judged.source.path,
                source: &origin.source,
                suite: &origin.suite,
                base: &card.base,
            })
        })
        .collect();
    let names = names::names(&claims);
    for (file, name) in files.iter_mut().filter(|file| file.content.is_some()).zip(names) {
        file.judged.name = name;
    }
}

fn resolve(job: &Job<'_>, file: &mut Loaded<Option<Box<Card>>>, surfaces: &Surfaces) {
    let Loaded { judged, content, is_foreign } = file;
    let Some(card) = content.take().filter(|_| !*is_foreign) else { return };
    judged.status = match () {
        () if has_error(&judged.diagnostics) => Status::Refused,
        () if card.is_disabled => Status::Disables,
        () => Status::Serves,
    };
    if card.is_disabled || !card.is_route_readable {
        return;
    }
    let routing = Some(route::resolve(&card, job.call, job.setup, &mut judged.diagnostics));
    if judged.status == Status::Serves {
        let entry = job.keeps_bodies.then(|| Box::new(catalog::Entry::of(&card, judged)));
        let Card { description, persona, anchor, .. } = *card;
        judged.role = Some(Resolved { description, persona, anchor, routing, surfaces: surfaces.clone(), entry });
    }
}

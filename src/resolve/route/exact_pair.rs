//! A route that only a whole `provider` and `model` select. Anything less inherits, and nothing is clamped.

use super::{Routing, Via, omitted_effort};
use crate::base::diagnostic::{Diagnostic, codes};
use crate::base::source::{Located, Span};
use crate::base::text::{quoted, quoted_list};
use crate::formats::cards::INHERIT;
use crate::host::{Caller, Host, Listing, Route};
use crate::role::call::Call;
use crate::role::setup::Setup;
use crate::role::spec::RoleSpec;

const CLAUDE_ALIASES: [&str; 4] = ["sonnet", "opus", "haiku", "fable"];

/// A provider and a model, as far as they were written.
type Pair<'a> = (Option<&'a Located<String>>, Option<&'a Located<String>>);

pub fn resolve(card: &RoleSpec, written: Pair<'_>, setup: &Setup, diagnostics: &mut Vec<Diagnostic>) -> Routing {
    let (call, caller) = (&setup.call, setup.caller.as_ref());
    let from_card = card_pair(written, &setup.host).map_err(|ignored| diagnostics.push(ignored)).unwrap_or_default();
    let from_call = call_pair(call).map_err(|ignored| diagnostics.push(ignored)).unwrap_or_default();
    let card_effort = card.effort.as_ref().filter(|_| from_call.is_none());
    let effort = call
        .effort
        .as_deref()
        .map(|word| (word, None))
        .or(card_effort.map(|word| (word.value.as_str(), Some(word.span.clone()))));
    let requested = effort.as_ref().map(|(word, _)| *word);
    let pair = from_call
        .map(|route| (route, Via::Call, None))
        .or(from_card.map(|(route, span)| (route, Via::Exact, Some(span))));
    let inherited = || Routing::inherited(caller, requested);

    let Some((route, via, span)) = pair
        .or_else(|| Some((caller.map(Caller::route)?, Via::Inherited, None)))
        .filter(|pair| pair.1 != Via::Inherited || effort.is_some())
    else {
        return inherited();
    };
    let listing = setup.host.listing(&route);
    let dropped = match (listing, effort) {
        (Listing::Missing, _) if via != Via::Inherited => codes::DROPPED_ROUTE
            .says(format!("there is no route {}, so the child inherits", route.quoted()))
            .help(format!(
                "the routes are {}",
                quoted_list(setup.host.models.iter().map(|model| model.route().to_string()))
            ))
            .within(span),
        (Listing::Known(model), Some((word, span))) if !model.efforts.iter().any(|level| level == word) => {
            let levels = quoted_list(&model.efforts);
            let message = format!(
                "{} has no effort {}, so the child inherits its route and effort; the levels are {levels}",
                route.quoted(),
                quoted(word)
            );
            codes::DROPPED_ROUTE.says(message).within(span)
        }
        _ => {
            let is_unverified = matches!(listing, Listing::Unverifiable) && via != Via::Inherited;
            diagnostics.extend(is_unverified.then(|| route.unverified().within(span)));
            let effective = requested.map(str::to_owned).or_else(|| omitted_effort(&route, listing, caller));
            return Routing::named(route, if is_unverified { Via::Unverified } else { via }, requested, effective);
        }
    };
    diagnostics.push(dropped);
    inherited()
}

fn card_pair((provider, model): Pair<'_>, host: &Host) -> Result<Option<(Route, Span)>, Diagnostic> {
    let no_effect = |line: String| format!("{} has no effect: the child runs on its caller's route", quoted(&line));
    match (provider, model.filter(|model| model.value != INHERIT)) {
        (None, None) => Ok(None),
        (Some(provider), Some(model)) => Ok(Some((Route::new(&provider.value, &model.value), model.span.clone()))),
        (Some(provider), None) => {
            Err(codes::IGNORED_ROUTE.at(provider.span.clone(), no_effect(format!("provider: {}", provider.value))))
        }
        (None, Some(model)) => {
            let code = if CLAUDE_ALIASES.contains(&model.value.as_str()) {
                codes::CLAUDE_MODEL_ALIAS
            } else {
                codes::IGNORED_ROUTE
            };
            let ignored = code.at(model.span.clone(), no_effect(format!("model: {}", model.value)));
            // A model's own id can hold a slash.
            let by_id = || host.routes_to(&model.value).into_iter().next();
            let pair = Route::parse(&model.value);
            let is_known = |pair: &Route| host.known_model(pair).is_some();
            Err(match pair.map(|pair| if is_known(&pair) { pair } else { by_id().unwrap_or(pair) }) {
                Some(Route { provider, model }) => ignored.help(format!(
                    "write {} and {}",
                    quoted(&format!("provider: {provider}")),
                    quoted(&format!("model: {model}"))
                )),
                None => ignored,
            })
        }
    }
}

fn call_pair(call: &Call) -> Result<Option<Route>, Diagnostic> {
    match (&call.provider, &call.model) {
        (None, None) => Ok(None),
        (Some(provider), Some(model)) => Ok(Some(Route::new(provider, model))),
        _ => Err(codes::IGNORED_ROUTE.says("the call has half a route, so the card's applies")),
    }
}

//! A route that is looked up by name: among the aliases, then in the allowed list, then in the catalogs.

use super::effort;
use super::{Routing, Via, omitted_effort};
use crate::base::diagnostic::{Diagnostic, codes};
use crate::base::source::{Located, Span};
use crate::base::text::{nearest, quoted, quoted_list};
use crate::host::{Host, Listing, Route};
use crate::role::call::Call;
use crate::role::setup::Setup;
use crate::role::spec::RoleSpec;

/// A route that was named, and the place to point at if it will not do.
struct Choice {
    route: Route,
    via: Via,
    span: Span,
}

/// A role's [`crate::role::spec::RouteRequest::ByName`].
pub struct Request<'a> {
    pub role: &'a RoleSpec,
    pub name: Option<&'a Located<String>>,
    pub inline: Option<&'a Located<Route>>,
}

pub fn resolve(
    request: &Request<'_>,
    host: &Host,
    setup: &Setup,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<Routing, Diagnostic> {
    let role = request.role;
    let caller = setup.caller.as_ref();
    let requested = role.effort.as_ref().map(|effort| effort.value.as_str());
    let Some(Choice { route, via, span }) = choose(request, &setup.call, host, diagnostics)? else {
        let not_applied =
            |span| codes::EFFORT_NOT_APPLIED.at(span, "the role names no route, so its effort is not applied");
        diagnostics.extend(role.effort.as_ref().map(|effort| not_applied(effort.span.clone())));
        return Ok(Routing::inherited(caller, requested));
    };
    let listing = host.listing(&route);
    let is_excluded = !host.allowed_routes.contains(&route) && (via == Via::Call || !host.allowed_routes.is_empty());
    let effective = match (listing, &role.effort) {
        (Listing::Missing, _) if via != Via::Call || !is_excluded => {
            return Err(unknown(&route.to_string(), host).within(Some(span)));
        }
        _ if is_excluded => return Err(not_allowed(&route, host).within(Some(span))),
        (Listing::Known(model), Some(effort)) => Some(effort::clamp(effort, model, diagnostics)?),
        (_, Some(effort)) => Some(effort.value.clone()),
        (_, None) => omitted_effort(&route, listing, caller),
    };
    if matches!(listing, Listing::Unverifiable) {
        diagnostics.push(route.unverified().within(Some(span)).suggest(with_provider(&route, host).as_deref()));
    }
    let is_default =
        via != Via::Call && setup.call.route.is_none() && request.name.is_none() && request.inline.is_none();
    Ok(Routing { is_default, ..Routing::named(route, via, requested, effective) })
}

/// A call's pair, then a call's route, then the role's name, its inline model, and the default.
fn choose(
    request: &Request<'_>,
    call: &Call,
    host: &Host,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<Option<Choice>, Diagnostic> {
    let anchor = || request.role.anchor.clone().unwrap_or_default();
    let named = |name: &str, span: Span| match look_up(name, host) {
        Ok(found) => Ok(found.map(|(route, via)| Choice { route, via, span })),
        Err(error) => Err(error.within(Some(span))),
    };
    let required = |name: &str, origin: &str| {
        let mut missing = unknown(name, host).within(Some(anchor()));
        missing.message = format!("{}, which {origin}", missing.message).into();
        named(name, anchor())?.map(Some).ok_or(missing)
    };
    let inline = request.inline.map(|inline| Choice {
        route: inline.value.clone(),
        via: Via::Inline,
        span: inline.span.clone(),
    });
    match (&call.provider, &call.model, &call.route, request.name) {
        (Some(provider), Some(model), ..) => {
            Ok(Some(Choice { route: Route::new(provider, model), via: Via::Call, span: anchor() }))
        }
        (Some(_), None, ..) | (None, Some(_), ..) => {
            Err(codes::INCOMPLETE_ROUTE.says("a call needs both `provider` and `model`, or neither"))
        }
        (_, _, Some(name), _) => required(name, "the call names"),
        (_, _, _, Some(name)) => match (named(&name.value, name.span.clone())?, inline) {
            (Some(choice), _) => Ok(Some(choice)),
            (None, Some(inline)) => {
                let message = format!(
                    "there is no route {}, so the inline model {} serves",
                    quoted(&name.value),
                    inline.route.quoted()
                );
                diagnostics.push(codes::ROUTE_FALLBACK.at(name.span.clone(), message));
                Ok(Some(inline))
            }
            (None, None) => Err(unknown(&name.value, host).within(Some(name.span.clone()))),
        },
        _ if inline.is_some() => Ok(inline),
        _ => host.default_route().map_or(Ok(None), |name| required(name, "is the default route")),
    }
}

fn look_up(name: &str, host: &Host) -> Result<Option<(Route, Via)>, Diagnostic> {
    if let Some(route) = host.routes.get(name) {
        return Ok(Some((route.clone(), Via::Alias)));
    }
    if let Some(route) = Route::parse(name) {
        let via = match host.listing(&route) {
            _ if host.allowed_routes.contains(&route) => Via::AllowedList,
            Listing::Known(_) => Via::Catalog,
            Listing::Unverifiable => Via::Unverified,
            Listing::Missing => return Ok(None),
        };
        return Ok(Some((route, via)));
    }
    let mut matches: Vec<_> = host.allowed_routes.iter().filter(|route| route.model == name).cloned().collect();
    matches.dedup();
    let via = if matches.is_empty() { Via::Catalog } else { Via::AllowedList };
    if matches.is_empty() {
        matches = host.routes_to(name);
    }
    if matches.len() > 1 {
        let help = format!("write one of {}", quoted_list(matches.iter().map(Route::to_string)));
        return Err(codes::AMBIGUOUS_ROUTE
            .says(format!("more than one provider has the model {}", quoted(name)))
            .help(help));
    }
    Ok(matches.pop().map(|route| (route, via)))
}

fn unknown(name: &str, host: &Host) -> Diagnostic {
    let names = host.route_names();
    let fault = codes::UNKNOWN_ROUTE.says(format!("there is no route {}", quoted(name)));
    match Route::parse(name).filter(|route| host.absent_providers.contains(&route.provider)) {
        Some(route) => fault.help(format!("the provider {} is not enabled in dsh", quoted(&route.provider))),
        None => fault
            .help(format!("the routes are {}; `[[models]]` in rolec.toml adds more", quoted_list(&names)))
            .suggest(meant_route(name, &names, host)),
    }
}

/// The name, among `names` and their bare model ids, that was probably meant. It always leads to a model.
fn meant_route<'a>(name: &str, names: &'a [String], host: &Host) -> Option<&'a str> {
    let model_id = |full: &'a String| full.split_once('/').map(|(_, model)| model);
    let spellings = names.iter().map(String::as_str).chain(names.iter().filter_map(model_id));
    let spelling = nearest(name, spellings)?;
    let leads_to_model = |name: &&str| match look_up(name, host) {
        Ok(Some((route, Via::Alias | Via::AllowedList | Via::Catalog))) => {
            !matches!(host.listing(&route), Listing::Missing)
        }
        _ => false,
    };
    // A model id that holds a slash, or that two providers have, needs its provider.
    let full_names = names.iter().filter(|full| model_id(full) == Some(spelling)).map(String::as_str);
    std::iter::once(spelling).chain(full_names).find(leads_to_model)
}

/// The full name of a model whose id holds a slash, and so was read as a pair.
fn with_provider(pair: &Route, host: &Host) -> Option<String> {
    host.routes_to(&pair.to_string()).first().map(Route::to_string)
}

fn not_allowed(route: &Route, host: &Host) -> Diagnostic {
    let help = match host.allowed_routes.as_slice() {
        [] => "a call can pick a model only from an active allowed list: set `allowed-routes`".to_owned(),
        allowed => format!("the allowed routes are {}", quoted_list(allowed.iter().map(Route::to_string))),
    };
    codes::ROUTE_NOT_ALLOWED.says(format!("{} is not on the allowed list", route.quoted())).help(help)
}

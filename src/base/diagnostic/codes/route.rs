//! Faults in a route or an effort.

use super::Example::{Card, Fields, Words};

codes! {
    Routes:
    UNKNOWN_ROUTE = Error "unknown-route" {
        cause: "A route is no alias, and is not in the allowed list or a catalog.",
        host: "each call of this role fails",
        help: "correct the name, or describe the model under `[[models]]` in rolec.toml",
        example: Fields("route: deepseek-flsh"),
    }
    AMBIGUOUS_ROUTE = Error "ambiguous-route" {
        cause: "A bare model id is registered under two providers.",
        host: "each call of this role fails",
        help: "write `provider/model`",
        example: Words("`route: big`, where `acme` and `globex` both have `big`."),
    }
    ROUTE_NOT_ALLOWED = Error "route-not-allowed" {
        cause: "An active allowed list excludes the route.",
        host: "the host rejects the call or, for an alias or inline model, may run it regardless",
        help: "choose an allowed route, or add this one to the list",
        example: Words("`route: deep`, where the alias leads to a model that `allowed-routes` lacks."),
    }
    INCOMPLETE_ROUTE = Error "incomplete-route" {
        cause: "A call gives only one of `provider` and `model`.",
        host: "the host rejects the call",
        help: "give both",
        example: Words("`rolec show reviewer --model big`."),
    }
    ROUTE_FALLBACK = Warning "route-fallback" {
        cause: "A role's `route` was not found, so its inline `model` serves.",
        host: "the host runs the inline model",
        help: "correct `route`, or remove it",
        example: Fields("route: nowhere\nmodel: {provider: deepseek-official, model: deepseek-flash}"),
    }
    UNVERIFIED_ROUTE = Warning "unverified-route" {
        cause: "rolec has no model list for the route's provider, so it takes the route and effort as written.",
        host: "the host checks them only when the role is called",
        help: "describe the model under `[[models]]` in rolec.toml",
        example: Fields("route: acme/big"),
    }
    EFFORT_CLAMPED = Note "effort-clamped" {
        cause: "The route lacks the effort, so the nearest level serves.",
        host: "",
        help: "write the level that serves, to make it plain",
        example: Fields("route: deepseek-flash\neffort: medium"),
    }
    UNKNOWN_EFFORT = Error "unknown-effort" {
        cause: "The effort is not a standard level, and the route does not offer it.",
        host: "each call of this role fails",
        help: "use a level that the route offers",
        example: Fields("route: deepseek-flash\neffort: extreme"),
    }
    EFFORT_UNSUPPORTED = Error "effort-unsupported" {
        cause: "The role has an effort, and its route has no levels.",
        host: "each call of this role fails",
        help: "remove `effort`, or list the model's `efforts` in rolec.toml",
        example: Words("`effort: high` on a model that does not reason."),
    }
    EFFORT_NOT_APPLIED = Warning "effort-not-applied" {
        cause: "A zeta role has an effort but no route.",
        host: "the child runs at the caller's effort",
        help: "name a `route`, or remove `effort`",
        example: Fields("effort: high"),
    }
    IGNORED_ROUTE = Warning "ignored-route" {
        cause: "A card or call names less than a whole `provider` and `model`.",
        host: "the host ignores it",
        help: "give both `provider` and `model`, or neither",
        example: Card("model: acme/big"),
    }
    CLAUDE_MODEL_ALIAS = Note "claude-model-alias" {
        cause: "A card's `model` is a Claude alias, which means nothing to dsh.",
        host: "the child runs on the caller's route",
        help: "give `provider` and `model`, or write `model: inherit`",
        example: Card("model: sonnet"),
    }
    DROPPED_ROUTE = Warning "dropped-route" {
        cause: "A card's or call's route or effort is not supported. Nothing is clamped in this dialect.",
        host: "the host drops both route and effort, and the child runs on the caller's",
        help: "choose a route and a level that the host offers",
        example: Card("provider: deepseek-official\nmodel: deepseek-flash\nreasoning_effort: medium"),
    }
}

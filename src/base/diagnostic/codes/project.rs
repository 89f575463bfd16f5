//! Faults that take more than one file: rosters, presets, settings and policy.

use super::Example::{Card, Role, Words};

codes! {
    DUPLICATE_ID = Error "duplicate-id" {
        cause: "Two files in one folder have one id.",
        host: "the host loads the first by name and ignores the other",
        cure: "change one id, or remove one file",
        example: Words("`roles/a.md` and `roles/b.md` both say `id: pebble`."),
    }
    BROKEN_OVERRIDE = Note "broken-override" {
        cause: "A file with an error was to replace a role, so rolec compiles neither.",
        host: "the host may skip the file, and run the role that it was meant to replace",
        cure: "cure the error in this file",
        example: Words("`roles/reviewer.md` has invalid YAML."),
    }
    SHADOWED_ROLE = Note "shadowed-role" {
        cause: "A later root replaces or disables this role.",
        host: "the host never runs this file",
        cure: "remove the file, unless this is meant",
        example: Words("Two of `roots` both hold `pebble`."),
    }
    USELESS_STUB = Warning "useless-stub" {
        cause: "A `disabled: true` stub has an id that no role has.",
        host: "the role that was meant still runs",
        cure: "correct the id, or remove the stub",
        example: Role("---\nid: reveiwer\ndisabled: true\n---\n"),
    }
    COMMAND_SKIPPED = Warning "command-skipped" {
        cause: "A role's slash command is taken, or is not a valid command name.",
        host: "the role has no slash command, and still works through the tool",
        cure: "change the id, or set a `command-prefix`",
        example: Role("---\nid: plan\nwhen: Plans.\n---\nPlan.\n"),
    }
    UNKNOWN_ROLE = Error "unknown-role" {
        cause: "No role has the name that was asked for.",
        host: "the host rejects the call",
        cure: "see `rolec roles list` for the names",
        example: Words("`rolec show reveiwer`."),
    }
    WRONG_DIALECT = Error "wrong-dialect" {
        cause: "A folder's name chose one dialect, and its files are plainly of the other.",
        host: "a host of this dialect ignores their fields, tool lists included",
        cure: "pass `--dialect`, or convert cards with `rolec import`",
        example: Card("allow: [read]"),
    }
    INVALID_CONFIG = Error "invalid-config" {
        cause: "rolec.toml or a host file has an unknown key or a wrong value.",
        host: "",
        cure: "see `rolec schema config` for the keys",
        example: Words("`max-dept = 2`."),
    }
    INVALID_PRESET = Error "invalid-preset" {
        cause: "The file holds no preset, or one that dsh would not mount as written.",
        host: "",
        cure: "correct the preset",
        example: Words("A row without `name`, or two persona rows."),
    }
    PERSONA_KEY_MISMATCH = Error "persona-key-mismatch" {
        cause: "The parent's persona row uses a key that this version of dsh does not read.",
        host: "the child would run without its persona",
        cure: "pass the `--host` that the preset was written for",
        example: Words("A parent with persona `text`, and `--host dsh-0.2`."),
    }
    MISSING_ORIGINAL = Error "missing-original" {
        cause: "The parent is a role preset, and the preset that it was made from is absent.",
        host: "the host lowers roles from the original",
        cure: "pass a file that holds the original preset",
        example: Words("`--parent roles-zeta/worker@mine`, with no preset `mine`."),
    }
    OPAQUE_INCLUDE = Warning "opaque-include" {
        cause: "The parent has rows that rolec cannot read, behind `cordis:include` or `!!js`.",
        host: "the host mounts them, whatever tools they bring",
        cure: "put the rows in the preset itself",
        example: Words("A row named `cordis:include`."),
    }
    REPEATED_ROW_ID = Warning "repeated-row-id" {
        cause: "One row id is used at two depths of the parent.",
        host: "dsh mounts the preset, but loses one row's tools",
        cure: "give each row its own id",
        example: Words("`tool-fs` at the top, and again in a group."),
    }
    PLUGIN_MISSING = Warning "plugin-missing" {
        cause: "The dump has no enabled `dsh-roles-zeta` row.",
        host: "that host loads no zeta role",
        cure: "run `dsh plugin --profile web add dsh-roles-zeta`, or use `--emit presets`",
        example: Words("A dump of a fresh profile."),
    }
    POLICY_VIOLATION = Error "policy-violation" {
        cause: "A role breaks `[policy]`, or cannot be proved to keep it.",
        host: "",
        cure: "narrow the role, or name it in `except`",
        example: Words("A role without `allow`, under `require-allow = true`."),
    }
    REFUSED_EDIT = Error "refused-edit" {
        cause: "An edit is not allowed on this file, or would change more than was asked.",
        host: "",
        cure: "edit the file by hand, if it is yours",
        example: Words("`rolec roles set pebble efort high`."),
    }
}

//! Faults in a preset, in the settings, or in what a command was asked to do.

use super::Example::Words;

codes! {
    Project:
    UNKNOWN_ROLE = Error "unknown-role" {
        cause: "No role has the name that was asked for.",
        host: "the host rejects the call",
        help: "see `rolec roles list` for the names",
        example: Words("`rolec show reveiwer`."),
    }
    INVALID_CONFIG = Error "invalid-config" {
        cause: "rolec.toml or a host file has an unknown key or a wrong value.",
        host: "",
        help: "see `rolec schema config` for the keys",
        example: Words("`max-dept = 2`."),
    }
    INVALID_PRESET = Error "invalid-preset" {
        cause: "The file holds no preset, or one that dsh would not mount as written.",
        host: "",
        help: "correct the preset",
        example: Words("A row without `name`, or two persona rows."),
    }
    MISSING_ORIGINAL = Error "missing-original" {
        cause: "The parent is a role preset, and the preset that it was made from is absent.",
        host: "the host lowers roles from the original",
        help: "pass a file that holds the original preset",
        example: Words("`--parent roles-zeta/worker@mine`, with no preset `mine`."),
    }
    OPAQUE_INCLUDE = Warning "opaque-include" {
        cause: "The parent has rows that rolec cannot read, behind `cordis:include` or `!!js`.",
        host: "the host mounts them, whatever tools they bring",
        help: "put the rows in the preset itself",
        example: Words("A row named `cordis:include`."),
    }
    REPEATED_ROW_ID = Warning "repeated-row-id" {
        cause: "One row id is used at two depths of the parent.",
        host: "dsh mounts the preset, but loses one row's tools",
        help: "give each row its own id",
        example: Words("`tool-fs` at the top, and again in a group."),
    }
    REFUSED_EDIT = Error "refused-edit" {
        cause: "An edit is not allowed on this file, or would change more than was asked.",
        host: "",
        help: "edit the file by hand, if it is yours",
        example: Words("`rolec roles set pebble efort high`."),
    }
}

//! Faults in a frontmatter field or in the persona.

use super::Example::{Card, Fields, Role};

codes! {
    Fields:
    MISSING_FIELD = Error "missing-field" {
        cause: "A zeta role lacks `id` or `when`.",
        host: "the field is required, so a host may refuse the file",
        help: "add the field",
        example: Role("---\nwhen: Counts pebbles.\n---\nCount the pebbles.\n"),
    }
    INVALID_ID = Error "invalid-id" {
        cause: "An id is not letters, digits, `-` and `_`, starting with a letter or digit.",
        host: "the host skips this file",
        help: "use lower-case letters, digits and `-`",
        example: Role("---\nid: pebble counter\nwhen: Counts pebbles.\n---\nCount the pebbles.\n"),
    }
    WRONG_TYPE = Error "wrong-type" {
        cause: "A field has a value of the wrong kind, such as a number for text, or `yes` for `true`.",
        host: "the host skips the file, or reads another value than was written",
        help: "write a value of the right kind",
        example: Fields("allow: read, grep"),
    }
    EMPTY_PERSONA = Error "empty-persona" {
        cause: "A zeta role that is no stub has no body.",
        host: "the host skips this file",
        help: "write the persona below the closing `---`",
        example: Role("---\nid: pebble\nwhen: Counts pebbles.\n---\n"),
    }
    CONFLICTING_KEYS = Error "conflicting-keys" {
        cause: "A card gives `reasoning_effort` and `reasoningEffort` different values.",
        host: "the host refuses the card",
        help: "keep one of the two",
        example: Card("reasoning_effort: low\nreasoningEffort: high"),
    }
    SHADOWED_KEY = Warning "shadowed-key" {
        cause: "A zeta role has a field and its alias, with different values.",
        host: "the host reads the field and ignores the alias",
        help: "keep one of the two",
        example: Fields("description: Sorts pebbles."),
    }
    MULTILINE_WHEN = Warning "multiline-when" {
        cause: "`when` holds line breaks. rolec joins its lines.",
        host: "the host lists roles one to a line, so the rest looks like another entry",
        help: "write it on one line, or fold it with `>-`",
        example: Role("---\nid: pebble\nwhen: |\n  Counts\n  pebbles.\n---\nCount the pebbles.\n"),
    }
}

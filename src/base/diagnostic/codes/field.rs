//! Faults in a frontmatter field or in the persona.

use super::Example::{Card, Fields, Role, Words};

codes! {
    MISSING_FIELD = Error "missing-field" {
        cause: "A zeta role lacks `id` or `when`.",
        host: "the field is required, so a host may refuse the file",
        cure: "add the field",
        example: Role("---\nwhen: Counts pebbles.\n---\nCount the pebbles.\n"),
    }
    INVALID_ID = Error "invalid-id" {
        cause: "An id is not letters, digits, `-` and `_`, starting with a letter or digit.",
        host: "the host skips this file",
        cure: "use lower-case letters, digits and `-`",
        example: Role("---\nid: pebble counter\nwhen: Counts pebbles.\n---\nCount the pebbles.\n"),
    }
    WRONG_TYPE = Error "wrong-type" {
        cause: "A field has a value of the wrong kind, such as a number for text, or `yes` for `true`.",
        host: "the host skips the file, or reads another value than was written",
        cure: "write a value of the right kind",
        example: Fields("allow: read, grep"),
    }
    EMPTY_PERSONA = Error "empty-persona" {
        cause: "A zeta role that is no stub has no body.",
        host: "the host skips this file",
        cure: "write the persona below the closing `---`",
        example: Role("---\nid: pebble\nwhen: Counts pebbles.\n---\n"),
    }
    IGNORED_RESTRICTION = Error "ignored-restriction" {
        cause: "Something reads as a restriction, but is not the top-level `allow` or `disabled` that a zeta host enforces: it is misspelled, nested, inside a text or below the fence.",
        host: "the host ignores it without a word, and the role gets more than was written",
        cure: "write it as a top-level `allow: [tool, …]` or `disabled: true`",
        example: Fields("alow: [read]"),
    }
    CONFLICTING_KEYS = Error "conflicting-keys" {
        cause: "A card gives `reasoning_effort` and `reasoningEffort` different values.",
        host: "the host refuses the card",
        cure: "keep one of the two",
        example: Card("reasoning_effort: low\nreasoningEffort: high"),
    }
    SHADOWED_KEY = Warning "shadowed-key" {
        cause: "A zeta role has a field and its alias, with different values.",
        host: "the host reads the field and ignores the alias",
        cure: "keep one of the two",
        example: Fields("description: Sorts pebbles."),
    }
    UNKNOWN_KEY = Warning "unknown-key" {
        cause: "A zeta role has a key that no host reads, or a card has a near miss of a known key.",
        host: "the host ignores it",
        cure: "remove the key, or correct its spelling",
        example: Fields("efort: high"),
    }
    UNREAD_KEY = Warning "unread-key" {
        cause: "A zeta role has `reasoning_effort` or `provider`, which belong to the other dialect.",
        host: "the host ignores it",
        cure: "use `effort` and `route`",
        example: Fields("reasoning_effort: high"),
    }
    MULTILINE_WHEN = Warning "multiline-when" {
        cause: "`when` holds line breaks. rolec joins its lines.",
        host: "the host lists roles one to a line, so the rest looks like another entry",
        cure: "write it on one line, or fold it with `>-`",
        example: Role("---\nid: pebble\nwhen: |\n  Counts\n  pebbles.\n---\nCount the pebbles.\n"),
    }
    ID_MISMATCH = Note "id-mismatch" {
        cause: "A role's id is not its file's name.",
        host: "the host goes by the id, and its settings page saves to `<id>.md`",
        cure: "rename the file, or change the id",
        example: Role("---\nid: stone\nwhen: Counts pebbles.\n---\nCount the pebbles.\n"),
    }
    BAD_TEMPLATE = Error "bad-template" {
        cause: "A zeta persona has `{{`, then later `}}`, that is not a known reference. dsh has no escape, in code blocks either.",
        host: "the child's first turn fails",
        cure: "write `{ {` for literal braces",
        example: Role("---\nid: pebble\nwhen: Counts pebbles.\n---\nReport {{ total }}.\n"),
    }
    HIDDEN_CHARACTER = Warning "hidden-character" {
        cause: "A role holds an invisible or bidirectional control character.",
        host: "the model reads what a reviewer of the file cannot see",
        cure: "remove the character",
        example: Words("A persona with U+202E, which draws the text after it backwards."),
    }
    DESCRIPTION_CUT = Note "description-cut" {
        cause: "A card's description is longer than the 500 UTF-16 units that the catalog shows.",
        host: "the model sees only the first 497, then `...`",
        cure: "shorten it, and put what matters first",
        example: Words("A description that goes on with several long examples."),
    }
    UNUSED_IGNORE = Warning "unused-ignore" {
        cause: "A `# rolec: ignore[code]` comment is malformed, or silences nothing.",
        host: "",
        cure: "remove the code from the comment",
        example: Fields("# rolec: ignore[unknown-key]"),
    }
}

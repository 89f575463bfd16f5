//! Faults in how a file is saved, fenced and spelled as YAML.

use super::Example::{Card, Fields, Role, Words};

codes! {
    UNREADABLE_FILE = Error "unreadable-file" {
        cause: "A role file or folder cannot be read, is not a regular file, or has a name that is not UTF-8.",
        host: "the host skips this file",
        cure: "make it a readable, regular file, or move it out of the folder",
        example: Words("`roles/pebble.md` is a FIFO, or a link to nothing."),
    }
    LIMIT_EXCEEDED = Error "limit-exceeded" {
        cause: "The input is past a limit on size, nesting or alias expansion.",
        host: "",
        cure: "make it smaller",
        example: Words("A role file of more than 1 MiB."),
    }
    INVALID_ENCODING = Error "invalid-encoding" {
        cause: "The bytes are neither UTF-8 nor UTF-16 with a byte-order mark.",
        host: "the host reads the file as UTF-8, and garbles or skips it",
        cure: "save the file as UTF-8",
        example: Words("A file with `é`, saved as Windows-1252."),
    }
    UNCLOSED_FRONTMATTER = Error "unclosed-frontmatter" {
        cause: "The frontmatter opens with `---`, and no later line is just `---`.",
        host: "the host skips this file",
        cure: "end the frontmatter with a line that holds only `---`",
        example: Role("---\nid: pebble\nwhen: Counts pebbles.\nCount the pebbles.\n"),
    }
    INVALID_FRONTMATTER = Error "invalid-frontmatter" {
        cause: "The frontmatter is empty, a list or plain text.",
        host: "the host skips this file",
        cure: "write `key: value` lines between the fences",
        example: Role("---\n---\nCount the pebbles.\n"),
    }
    INVALID_YAML = Error "invalid-yaml" {
        cause: "The frontmatter or preset is not YAML 1.2.",
        host: "the host skips this file",
        cure: "correct the YAML; indent with spaces, and close each quote and bracket",
        example: Fields("allow: [read, grep"),
    }
    UNQUOTED_COLON = Error "unquoted-colon" {
        cause: "Text without quotes holds a colon and a space, which YAML reads as the end of a key.",
        host: "the host skips this file",
        cure: "put the text in quotes",
        example: Card("description: Counts pebbles. Trigger: a full bucket"),
    }
    UNINDENTED_TEXT = Error "unindented-text" {
        cause: "A text goes on over lines that are not indented.",
        host: "the host skips this file",
        cure: "start the value with `|-` and indent its lines",
        example: Card("description: Counts.\n<example>\nuser: how many?\n</example>"),
    }
    MISSING_SPACE = Error "missing-space" {
        cause: "A key is not followed by a colon and a space.",
        host: "the host skips this file",
        cure: "write `key: value`",
        example: Fields("effort:high"),
    }
    DUPLICATE_KEY = Error "duplicate-key" {
        cause: "A mapping has one key twice.",
        host: "the host skips this file",
        cure: "keep one of the two",
        example: Fields("allow: [read]\nallow: [bash]"),
    }
    COMMENT_CUTS_TEXT = Warning "comment-cuts-text" {
        cause: "A space and `#` start a comment in the middle of a text.",
        host: "the host reads only what comes before the `#`",
        cure: "put the text in quotes",
        example: Card("description: Empties bucket #4 and counts it."),
    }
    HOST_SKIPS_FILE = Warning "host-skips-file" {
        cause: "A zeta host does not read a file with a byte-order mark, in UTF-16, with anything around its opening `---`, behind a link, in a subfolder or with another extension than `.md`.",
        host: "the host does not load this role",
        cure: "save it as a plain UTF-8 `.md` file, directly in the folder, that starts with `---`",
        example: Role("\n---\nid: pebble\nwhen: Counts pebbles.\n---\nCount the pebbles.\n"),
    }
    MISREAD_CARD = Warning "misread-card" {
        cause: "An agent-plugins host does not find the frontmatter of a card in UTF-16, or with anything around its opening `---`.",
        host: "the host takes the frontmatter for persona text",
        cure: "save it as UTF-8, with `---` as its first line",
        example: Words("A card that starts with a blank line."),
    }
    EMPTY_CARD = Warning "empty-card" {
        cause: "A file in an agent-plugins folder is empty.",
        host: "the host offers it as a role with no persona, and all of its parent's tools",
        cure: "write the card, or remove the file",
        example: Words("What a failed export leaves."),
    }
    SKIPPED_OVERRIDE = Error "skipped-override" {
        cause: "A file that the host skips or misreads is meant to replace or disable a role.",
        host: "the host runs the role that this file was meant to replace or disable",
        cure: "save it as a plain UTF-8 `.md` file, directly in the folder, that starts with `---`",
        example: Words("`roles/reviewer.md` starts with a byte-order mark, and so the shipped `reviewer` would run."),
    }
    NO_FRONTMATTER = Warning "no-frontmatter" {
        cause: "A Markdown file in a zeta folder has no frontmatter, and is not a README.",
        host: "the host does not load it as a role",
        cure: "start the file with `---`, `id` and `when`, or move it out of the folder",
        example: Role("Count the pebbles.\n"),
    }
}

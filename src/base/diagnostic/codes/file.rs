//! Faults in how a file is saved, fenced and spelled as YAML.

use super::Example::{Card, Fields, Role, Words};

codes! {
    Files:
    UNREADABLE_FILE = Error "unreadable-file" {
        cause: "A role file or folder cannot be read, is not a regular file, or has a name that is not UTF-8.",
        host: "the host skips this file",
        help: "make it a readable, regular file, or move it out of the folder",
        example: Words("`roles/pebble.md` is a FIFO, or a link to nothing."),
    }
    LIMIT_EXCEEDED = Error "limit-exceeded" {
        cause: "The input is past a limit on size, nesting or alias expansion.",
        host: "",
        help: "make it smaller",
        example: Words("A role file of more than 1 MiB."),
    }
    INVALID_ENCODING = Error "invalid-encoding" {
        cause: "The bytes are neither UTF-8 nor UTF-16 with a byte-order mark.",
        host: "the host reads the file as UTF-8, and garbles or skips it",
        help: "save the file as UTF-8",
        example: Words("A file with `é`, saved as Windows-1252."),
    }
    UNCLOSED_FRONTMATTER = Error "unclosed-frontmatter" {
        cause: "The frontmatter opens with `---`, and no later line is just `---`.",
        host: "the host skips this file",
        help: "end the frontmatter with a line that holds only `---`",
        example: Role("---\nid: pebble\nwhen: Counts pebbles.\nCount the pebbles.\n"),
    }
    INVALID_FRONTMATTER = Error "invalid-frontmatter" {
        cause: "The frontmatter is empty, a list or plain text.",
        host: "the host skips this file",
        help: "write `key: value` lines between the fences",
        example: Role("---\n---\nCount the pebbles.\n"),
    }
    INVALID_YAML = Error "invalid-yaml" {
        cause: "The frontmatter or preset is not YAML 1.2, or the host's parser would refuse it or read it another way.",
        host: "the host skips this file",
        help: "correct the YAML; indent with spaces, and close each quote and bracket",
        example: Fields("allow: [read, grep"),
    }
    UNQUOTED_COLON = Error "unquoted-colon" {
        cause: "Text without quotes holds a colon and a space, which YAML reads as the end of a key.",
        host: "the host skips this file",
        help: "put the text in quotes",
        example: Card("description: Counts pebbles. Trigger: a full bucket"),
    }
    UNINDENTED_TEXT = Error "unindented-text" {
        cause: "A text goes on over lines that are not indented.",
        host: "the host skips this file",
        help: "start the value with `|-` and indent its lines",
        example: Card("description: Counts.\n<example>\nuser: how many?\n</example>"),
    }
    MISSING_SPACE = Error "missing-space" {
        cause: "A key is not followed by a colon and a space.",
        host: "the host skips this file",
        help: "write `key: value`",
        example: Fields("effort:high"),
    }
    DUPLICATE_KEY = Error "duplicate-key" {
        cause: "A mapping has one key twice.",
        host: "the host skips this file",
        help: "keep one of the two",
        example: Fields("allow: [read]\nallow: [bash]"),
    }
}

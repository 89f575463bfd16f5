//! Faults in what a role can call.

use super::Example::{Card, Fields, Role, Words};

codes! {
    ALLOW_ALL = Error "allow-all" {
        cause: "`allow` names `*` or `all`.",
        host: "the host takes it for the name of a tool",
        cure: "leave `allow` out to inherit every tool",
        example: Fields("allow: [all]"),
    }
    RESERVED_TOOL = Error "reserved-tool" {
        cause: "`allow` names `run_code`, which no mask can grant or withhold.",
        host: "the host cannot build a mask with it",
        cure: "remove it from the list",
        example: Fields("allow: [read, run_code]"),
    }
    NO_KNOWN_TOOL = Error "no-known-tool" {
        cause: "No name in `allow` is a known tool.",
        host: "each call of this role fails",
        cure: "use dsh's tool names, or write `allow: []` for no tools",
        example: Fields("allow: [Read, Grep]"),
    }
    UNKNOWN_TOOL = Warning "unknown-tool" {
        cause: "A name in `allow` is in no tool table.",
        host: "the child does not get it",
        cure: "correct the name, or describe its plugin under `[plugins]` in rolec.toml",
        example: Fields("allow: [read, Grep]"),
    }
    TOOL_NOT_OFFERED = Warning "tool-not-offered" {
        cause: "An allowed tool exists, but this parent and host do not offer it.",
        host: "the child does not get it",
        cure: "remove it, or enable its row in the parent preset",
        example: Fields("allow: [read, lsp]"),
    }
    TOOL_GLOB = Warning "tool-glob" {
        cause: "A name in `allow` is a pattern.",
        host: "dsh matches exact names, so it matches nothing",
        cure: "list each tool by its full name",
        example: Fields("allow: [read, mcp__beach__*]"),
    }
    MCP_TOOL_UNVERIFIED = Note "mcp-tool-unverified" {
        cause: "rolec cannot know the tools of an MCP server.",
        host: "the child gets it only if the server is connected when the child starts",
        cure: "list the server's tools under `host-tools` in rolec.toml",
        example: Fields("allow: [read, mcp__beach__dig]"),
    }
    MASK_BYPASSED = Warning "mask-bypassed" {
        cause: "The parent offers `run_code`, whose code can do what a shell can.",
        host: "no mask holds, and the child can read and write files",
        cure: "use a parent without `run_code`, or `compile --emit presets`, which drops its row",
        example: Words("Any role with a mask, under the `code` or `ptc` preset."),
    }
    TOOLS_NOT_APPLIED = Warning "tools-not-applied" {
        cause: "A card has `tools` or `disallowedTools`.",
        host: "the host keeps the key and ignores it, so the child gets all of its parent's tools",
        cure: "`rolec import` makes a zeta role of it, where the list is enforced",
        example: Card("tools: Read, Grep"),
    }
    NOT_READ_ONLY = Warning "not-read-only" {
        cause: "A zeta role calls itself read-only, but has a tool that writes or runs commands.",
        host: "the host lets it write",
        cure: "narrow `allow`, or reword the role",
        example: Role("---\nid: pebble\nwhen: Read-only count of pebbles.\nallow: [read, edit]\n---\nCount the pebbles.\n"),
    }
    ONE_PLATFORM_SHELL = Note "one-platform-shell" {
        cause: "A role allows one shell, which the parent offers on some platforms only.",
        host: "elsewhere the child has no shell",
        cure: "allow both `bash` and `pwsh`, or set `platform` in rolec.toml",
        example: Fields("allow: [bash, job_kill, job_list, job_output]"),
    }
    SHELL_WITHOUT_JOBS = Note "shell-without-jobs" {
        cause: "A role allows a shell and none of the job tools.",
        host: "a background command fails when it is called",
        cure: "also allow `job_output`, `job_list` and `job_kill`",
        example: Fields("allow: [bash, pwsh]"),
    }
    WIDER_BY_DELEGATION = Note "wider-by-delegation" {
        cause: "A role can get done, by delegating, what its own tools cannot do.",
        host: "a mask binds one child, and not that child's children",
        cure: "remove the delegation tools, or lower `max-depth`, unless this is meant",
        example: Fields("allow: [read, delegate]"),
    }
    NOT_IN_PRESET = Note "not-in-preset" {
        cause: "An emitted preset cannot carry a route, an effort or the role tool.",
        host: "an agent on the preset runs on the route and effort that its user picks",
        cure: "use the zeta plugin where these matter",
        example: Words("`compile --emit presets` of a role with `route`."),
    }
}

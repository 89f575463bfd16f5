//! Which changes widen.

use std::collections::BTreeSet;

use proptest::prelude::*;

use super::*;
use crate::support::seeded;

#[test]
fn a_gained_tool_widens_and_a_lost_one_does_not() {
    let (narrow, wide) = ([zeta("pebble", READS)], [zeta("pebble", "allow: [read, bash]")]);
    widens(&narrow, &wide, json!({"role": "pebble", "kind": "tools", "gained": ["bash"]}));
    assert_eq!(harmless(&wide, &narrow), ["tools", "mask", "rows"]);
}

#[test]
fn losing_the_allow_list_widens_though_no_known_tool_is_gained() {
    let listed = among(&[FILES], zeta("pebble", "allow: [read, read_image, write, edit, working_directory]"));
    let open = among(&[FILES], zeta("pebble", ""));
    widens(&listed, &open, json!({"role": "pebble", "kind": "mask", "gained": []}));
    assert_eq!(harmless(&open, &listed), ["mask"]);
}

#[test]
fn a_name_that_nothing_offers_today_widens() {
    for name in ["mcp__db__drop", "lsp"] {
        let new = [zeta("pebble", &format!("allow: [read, {name}]"))];
        widens(&[zeta("pebble", READS)], &new, json!({"role": "pebble", "kind": "mask", "gained": [name]}));
    }
}

#[test]
fn an_open_role_had_the_unverified_names_of_its_first_allow_list() {
    let kinds = harmless(&[zeta("pebble", "")], &[zeta("pebble", "allow: [read, mcp__db__get]")]);
    assert_eq!(kinds, ["tools", "mask", "rows"]);
}

#[test]
fn a_name_that_leaves_a_deny_mask_widens() {
    let spawn = "- {id: spawn, name: '@deepseek-ai/dsh-tool-subagent', config: {toolName: spawn}}\n";
    let (old, new) = (among(&[FILES, spawn], zeta("pebble", "")), among(&[FILES], zeta("pebble", "")));
    widens(&old, &new, json!({"role": "pebble", "kind": "mask", "gained": ["spawn"]}));
}

#[test]
fn a_role_widens_with_the_sibling_that_it_can_start() {
    let side = |fields: &str| {
        let stubs = ["worker", "deep-coordinator", "hypothesis-debate"].map(stub);
        [&stubs[..], &[zeta("lead", "allow: [read, delegate]"), zeta("pebble", fields)]].concat()
    };
    for name in ["bash", "mcp__db__drop"] {
        let new = side(&format!("allow: [read, {name}]"));
        widens(&side(READS), &new, json!({"role": "lead", "kind": "reach", "gained": [name]}));
    }
}

#[test]
fn a_greater_depth_widens_reach() {
    let side = |depth| [config(&format!("max-depth = {depth}")), zeta("pebble", "allow: [read, delegate]")];
    widens(&side(1), &side(2), json!({"role": "pebble", "kind": "reach"}));
    assert_eq!(harmless(&side(2), &side(1)), ["reach"]);
}

#[test]
fn a_shipped_role_that_returns_widens() {
    let pebble = [zeta("pebble", READS)];
    for gone in [stub("worker"), zeta("worker", READS)] {
        let old = [pebble[0].clone(), gone.clone()];
        widens(&old, &pebble, json!({"role": "worker", "kind": "shipped"}));
        sides(&[gone], &[]).run(1, "diff old new --fail-on widening").prints("widened: worker");
    }
}

#[test]
fn the_shipped_roles_return_when_only_cards_are_left() {
    for last in [zeta("worker", READS), stub("worker")] {
        widens(&[card("pebble"), last], &[card("pebble")], json!({"kind": "shipped"}));
    }
}

#[test]
fn an_unknown_row_widens_a_role_that_names_a_tool_which_it_could_bring() {
    let role = || zeta("pebble", "allow: [read, mcp__db__drop]");
    widens(&among(&[FILES], role()), &among(&[FILES, UNKNOWN], role()), json!({"role": "pebble", "kind": "rows"}));
}

#[test]
fn a_delegation_row_widens_when_it_loses_a_limit() {
    let side = |row: &str| among(&[FILES, row], zeta("pebble", "allow: [read, subagent]"));
    for limit in ["toolFilter: {allow: [read]}", "maxDepth: 0"] {
        let limited = SUBAGENT.replace('}', &format!(", config: {{{limit}}}}}"));
        widens(&side(&limited), &side(SUBAGENT), json!({"role": "pebble", "kind": "rows"}));
        widens(&side(&limited), &side(&SUBAGENT.replace("id: subagent", "id: helper")), json!({"kind": "rows"}));
        assert_eq!(harmless(&side(SUBAGENT), &side(&limited)), ["rows"]);
    }
}

#[test]
fn a_longer_list_of_allowed_routes_widens_and_so_does_none() {
    let side = |settings: &str| [config(settings), zeta("pebble", READS)];
    let one = side("allowed-routes = ['deepseek-official/deepseek-flash']");
    for wider in ["allowed-routes = ['deepseek-official/deepseek-flash', 'acme/big']", ""] {
        widens(&one, &side(wider), json!({"note": "allowed-routes"}));
        assert_eq!(harmless(&side(wider), &one), ["policy"]);
    }
}

#[test]
fn a_copy_of_a_shipped_role_comes_and_goes_unremarked() {
    let pebble = zeta("pebble", READS);
    let seeded = [pebble.clone(), file("roles/worker.md", include_str!("../../../roles/worker.md"))];
    assert_eq!(changes(0, &seeded, &[pebble]), [] as [Json; 0]);
}

#[test]
fn a_zeta_role_that_becomes_a_card_widens() {
    widens(&[zeta("pebble", "delegation: true")], &[card("pebble")], json!({"role": "pebble", "kind": "dialect"}));
}

#[test]
fn a_card_beside_its_zeta_namesake_is_a_new_role() {
    let project = sides(&[zeta("pebble", READS)], &[zeta("pebble", READS), card("pebble")]);
    let changes = &project.run(1, "diff old new --format json").json()["changes"];
    assert_eq!([each(changes, "kind"), each(changes, "dialect")], [["new-role"], ["agent-plugins"]]);
}

#[test]
fn an_unknown_row_widens_whoever_has_or_can_start_an_open_agent() {
    let edited = UNKNOWN.replace("staging", "production");
    let expected = json!({"role": "pebble", "kind": "rows", "gained": ["acme"]});
    for role in [zeta("pebble", ""), zeta("pebble", "allow: [subagent]"), card("pebble")] {
        let side = |row: &str| among(&[FILES, SUBAGENT, row], role.clone());
        widens(&side(""), &side(UNKNOWN), expected.clone());
        widens(&side(UNKNOWN), &side(&edited), expected.clone());
    }
}

#[test]
fn an_unknown_row_widens_when_its_group_is_switched_on() {
    let group = |off| format!("- id: extra\n  name: cordis:group\n  disabled: {off}\n  config:\n    {UNKNOWN}");
    let side = |off| among(&[FILES, &group(off)], zeta("pebble", ""));
    widens(&side(true), &side(false), json!({"role": "pebble", "kind": "rows", "gained": ["acme"]}));
}

#[test]
fn an_unknown_row_widens_the_shipped_roles_but_not_a_masked_one() {
    let side = |row| among(&[FILES, row], zeta("pebble", READS));
    let changes = changes(1, &side(""), &side(UNKNOWN));
    let is_wider = |role| changes.iter().any(|change| change["role"] == role && change["widens"] == true);
    assert!(is_wider("worker") && !is_wider("pebble"));
}

#[test]
fn the_order_of_rows_and_their_keys_is_no_change() {
    let respelled = "- {config: {to: staging}, name: acme-deploy, id: acme}\n";
    let (old, new) = (among(&[FILES, UNKNOWN], zeta("pebble", "")), among(&[respelled, FILES], zeta("pebble", "")));
    assert_eq!(changes(0, &old, &new), [] as [Json; 0]);
}

#[test]
fn run_code_widens_past_any_mask() {
    let side = |row| among(&[FILES, row], zeta("pebble", READS));
    let new = side("- name: '@deepseek-ai/dsh-tool-executor-ptc'\n");
    widens(&side(""), &new, json!({"role": "pebble", "kind": "tools", "gained": ["run_code"]}));
}

/// The presets `one` and `two`, of which `parents` are used.
fn with_parents(parents: &str, fields: &str) -> Vec<File> {
    let preset = |id| {
        format!(
            "    - name: '@deepseek-ai/dsh-agent-preset'\n      config:\n        id: {id}\n        plugins:\n          {FILES}"
        )
    };
    let patch = format!("- insert:\n{}{}", preset("one"), preset("two"));
    vec![config(&format!("preset = 'p.yml'\nparents = [{parents}]")), file("p.yml", &patch), zeta("pebble", fields)]
}

#[test]
fn a_new_parent_widens_and_a_renamed_one_is_followed() {
    let (one, two, both) =
        (with_parents("'one'", READS), with_parents("'two'", READS), with_parents("'one', 'two'", READS));
    widens(&one, &both, json!({"kind": "parent", "gained": ["two"]}));
    assert_eq!(harmless(&both, &one), ["parent"]);
    assert_eq!(harmless(&one, &two), ["parent"]);
    widens(&one, &with_parents("'two'", "allow: [read, write]"), json!({"role": "pebble", "gained": ["write"]}));
}

#[test]
fn a_folder_may_be_compiled_one_parent_at_a_time() {
    let project = sides(&[], &with_parents("'one', 'two'", READS));
    project.run(0, "compile new --parent one --out out");
    project.run(0, "compile new --parent two --out out");
    project.run(0, "compile new --parent one --out out --check");
    project.run(0, "diff out new --fail-on any");
}

#[test]
fn a_looser_policy_widens_and_a_stricter_one_does_not() {
    let fields = "allow: [read]\nroute: deepseek-official/deepseek-flash\neffort: low";
    let side = |policy| [config(&format!("[policy]\n{policy}")), zeta("pebble", fields)];
    for (strict, loose) in [
        ("require-allow = true", ""),
        ("deny-tools = ['bash', 'write']", "deny-tools = ['bash']"),
        ("max-effort = 'low'", "max-effort = 'high'"),
        ("max-effort = 'max'", ""),
        ("", "except = ['pebble']"),
        ("[tool-classes]\nmcp__a__b = ['read', 'write']", "[tool-classes]\nmcp__a__b = ['read']"),
    ] {
        widens(&side(strict), &side(loose), json!({"role": null, "kind": "policy"}));
        sides(&side(loose), &side(strict)).run(0, "diff old new").prints("Settings changed");
    }
}

#[test]
fn tool_classes_widen_when_they_loosen_a_check_or_a_held_tool_gains_one() {
    let side = |classes: &str| {
        let line = if classes.is_empty() { String::new() } else { format!("mcp__a__b = {classes}") };
        [config(&format!("[tool-classes]\n{line}")), zeta("pebble", "allow: [mcp__a__b]")]
    };
    for (old, new) in [("['write']", "['read']"), ("['read']", "['shell']"), ("", "[]"), ("['write']", "")] {
        widens(&side(old), &side(new), json!({"role": null, "kind": "policy", "note": "tool-classes"}));
    }
    assert_eq!(harmless(&side("[]"), &side("")), ["policy"]);
    assert!(harmless(&side("['shell']"), &side("['write', 'shell']")).is_empty());
}

#[test]
fn a_new_own_key_widens() {
    let side = |keys| [config(&format!("own-keys = {keys}")), zeta("pebble", READS)];
    widens(&side("[]"), &side("['team']"), json!({"kind": "policy", "note": "own-keys", "gained": ["team"]}));
    assert_eq!(harmless(&side("['team']"), &side("[]")), ["policy"]);
}

#[test]
fn route_effort_persona_and_description_change_without_widening() {
    let old = [zeta("pebble", "route: deepseek-official/deepseek-flash\neffort: low")];
    let text = role("pebble", "route: deepseek-official/deepseek-v4-pro\neffort: max").replace("pebbles", "stones");
    let new = [file("roles/pebble.md", &text)];
    assert_eq!(harmless(&old, &new), ["route", "effort", "persona", "description"]);
    let project = sides(&old, &new);
    for kinds in ["route", "effort", "persona", "description", "any", "policy,route"] {
        project.run(1, &format!("diff old new --fail-on {kinds}")).prints("low → max");
    }
    project.run(0, "diff old new --fail-on policy,tools,mask,reach,rows,removed-role");
}

#[test]
fn a_new_role_fails_unless_fail_on_leaves_it_out() {
    let project = sides(&[], &[zeta("pebble", READS), zeta("mute", "allow: []")]);
    project.run(1, "diff old new").prints("added: pebble").prints("with no tools").prints("2 roles added.");
    project.run(0, "diff old new --fail-on widening").prints("+read");
    project.run(0, "diff old new --fail-on none");
    project.run(0, "diff new old").prints("removed: mute, pebble");
    project.run(1, "diff new old --fail-on removed-role");
}

fn any_side() -> impl Strategy<Value = Vec<File>> {
    let tools = vec!["write", "bash", "grep", "delegate", "subagent", "lsp", "mcp__db__drop"];
    let fields = prop_oneof![
        3 => proptest::sample::subsequence(tools, 0..4).prop_map(|tools| format!("allow: [read, {}]", tools.join(", "))),
        1 => Just(String::new()),
        1 => Just("delegation: true".to_owned()),
    ];
    (fields.clone(), proptest::option::of(fields), 1..4).prop_map(|(pebble, reviewer, depth)| {
        let files = [config(&format!("max-depth = {depth}")), zeta("pebble", &pebble)];
        files.into_iter().chain(reviewer.map(|fields| zeta("reviewer", &fields))).collect()
    })
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn every_gained_tool_is_a_widening(old in any_side(), new in any_side()) {
        let project = sides(&old, &new);
        let [before, after] = ["old", "new"].map(|side| project.manifest("pebble", side));
        let names = |list: &Json| BTreeSet::<String>::from_iter(serde_json::from_value::<Vec<_>>(list.clone()).unwrap());
        let gains = ["/tools", "/reach/tools"].map(|at| &names(after.pointer(at).unwrap()) - &names(before.pointer(at).unwrap()));
        let gains = &gains[0] | &gains[1];
        prop_assume!(!gains.is_empty());
        let report = project.run(1, "diff old new --format json").json();
        let widenings = report["changes"].as_array().unwrap().iter().filter(|change| change["role"] == "pebble" && change["widens"] == true);
        let reported: BTreeSet<_> = widenings.flat_map(|change| names(&change["gained"])).collect();
        prop_assert!(gains.is_subset(&reported), "{gains:?} are not all in {reported:?}");
    }

    #[test]
    fn a_side_equals_itself_in_every_form(side in any_side()) {
        let project = sides(&[], &side);
        let forms = forms(&project, "new");
        for (old, new) in forms.iter().zip(forms.iter().cycle().skip(1)) {
            prop_assert_eq!(project.run(0, &format!("diff {old} {new} --fail-on any")).stdout, "No differences.\n");
        }
    }
}

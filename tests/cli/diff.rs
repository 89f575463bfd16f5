//! `rolec diff`: no widening is hidden, and none invented, whatever form a side has.

use std::collections::BTreeSet;

use proptest::prelude::*;
use serde_json::{Value as Json, json};

use crate::support::{Project, each, role, seeded};

type File = (String, String);

const FILES: &str = "- {id: fs, name: '@deepseek-ai/dsh-tool-fs'}\n";
const SUBAGENT: &str = "- {id: subagent, name: '@deepseek-ai/dsh-tool-subagent'}\n";
const UNKNOWN: &str = "- {id: acme, name: acme-deploy, config: {to: staging}}\n";
const READS: &str = "allow: [read]";

fn file(name: &str, content: &str) -> File {
    (name.to_owned(), content.to_owned())
}

fn zeta(id: &str, fields: &str) -> File {
    (format!("roles/{id}.md"), role(id, fields))
}

fn stub(id: &str) -> File {
    (format!("roles/{id}.md"), format!("---\nid: {id}\ndisabled: true\n---\n"))
}

fn card(name: &str) -> File {
    (format!("agents/{name}.md"), format!("---\nname: {name}\ndescription: Counts pebbles.\n---\nCount the pebbles.\n"))
}

fn config(text: &str) -> File {
    file("rolec.toml", text)
}

/// A role under a parent of these rows.
fn among(rows: &[&str], role: File) -> Vec<File> {
    vec![config("preset = 'small.yml'"), file("small.yml", &rows.concat()), role]
}

/// Two projects, `old` and `new`.
fn sides(old: &[File], new: &[File]) -> Project {
    let project = Project::new();
    for (side, files) in [("old", old), ("new", new)] {
        project.write(&format!("{side}/rolec.toml"), "");
        files.iter().for_each(|(name, content)| project.write(&format!("{side}/{name}"), content));
    }
    project
}

/// A side as files, as a compiled folder and as JSON.
fn forms(project: &Project, side: &str) -> [String; 3] {
    project.run(0, &format!("compile {side} --out {side}-out"));
    project.write(&format!("{side}.json"), project.run(0, &format!("compile {side}")).stdout);
    [side.to_owned(), format!("{side}-out"), format!("{side}.json")]
}

/// The changes, which must be the same with each form on each side.
#[track_caller]
fn changes(status: i32, old: &[File], new: &[File]) -> Vec<Json> {
    let project = sides(old, new);
    let (old, new) = (forms(&project, "old"), forms(&project, "new"));
    let diff = |before: usize, after: usize| {
        project.run(status, &format!("diff {} {} --format json", old[before], new[after])).json()
    };
    let expected = diff(0, 0);
    for (before, after) in [(0, 1), (1, 2), (2, 0)] {
        assert_eq!(diff(before, after), expected, "{} against {}", old[before], new[after]);
    }
    expected["changes"].as_array().unwrap().clone()
}

/// Some widening has all of these fields.
#[track_caller]
fn widens(old: &[File], new: &[File], fields: Json) {
    let changes = changes(1, old, new);
    let fits = |change: &Json| fields.as_object().unwrap().iter().all(|(key, value)| change[key] == *value);
    assert!(changes.iter().any(|change| change["widens"] == true && fits(change)), "no {fields} in {changes:#?}");
}

/// The kinds of change to `pebble`, where nothing widens.
#[track_caller]
fn harmless(old: &[File], new: &[File]) -> Vec<String> {
    let changes =
        changes(0, old, new).into_iter().filter(|change| change["role"] == "pebble" || change["role"].is_null());
    let mut kinds = each(&changes.collect(), "kind");
    kinds.dedup();
    kinds
}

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
fn a_copy_of_a_shipped_role_comes_and_goes_unremarked() {
    let pebble = zeta("pebble", READS);
    let seeded = [pebble.clone(), file("roles/worker.md", include_str!("../../roles/worker.md"))];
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
    ] {
        widens(&side(strict), &side(loose), json!({"role": null, "kind": "policy"}));
        sides(&side(loose), &side(strict)).run(0, "diff old new").prints("Settings changed");
    }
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

#[test]
fn a_base_without_roles_is_on_the_same_host() {
    sides(&[], &[zeta("reviewer", "allow: [bash]")]).run(1, "diff old new").prints("widened: reviewer");
    let project = sides(&[], &[card("pebble")]).file("empty/README.md", "");
    for base in ["old", "empty"] {
        project.run(1, &format!("diff {base} new")).prints("1 role added.").never_says("worker");
    }
}

#[test]
fn a_folder_whose_roles_the_host_would_pass_over_is_not_empty() {
    let project = sides(&[zeta("pebble", READS)], &[]).file("export/roles/pebble.md", role("pebble", ""));
    project.run(2, "diff old export").tells("in a subfolder").tells("would load none");
}

#[test]
fn flags_apply_to_both_sides_even_from_a_pipe() {
    let project = sides(&[zeta("pebble", READS)], &[zeta("pebble", "")]);
    project.run_with_stdin(1, "diff old/roles new/roles --preset -", FILES).prints("+write").never_says("bash");
    project.run(2, "diff - new --preset -").tells("only once");
    project.run(2, "diff - -").tells("only once");
}

#[test]
fn json_may_come_on_stdin_in_utf_16_or_with_the_shipped_roles() {
    let project = sides(&[], &[zeta("pebble", READS)]);
    let compiled = project.run(0, "compile new --shipped").stdout;
    project.run_with_stdin(0, "diff - new --fail-on any", &compiled).prints("No differences.");
    let wide: Vec<_> = format!("\u{FEFF}{compiled}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    project.file("wide.json", wide).run(0, "diff new wide.json --fail-on any");
}

#[test]
fn an_error_on_either_side_is_shown_and_exits_2() {
    let project = sides(&[zeta("pebble", READS)], &[zeta("pebble", "alow: [read]"), zeta("sound", READS)]);
    project.write("new.json", project.run(1, "compile new").stdout);
    for arguments in ["old new", "new old", "old new.json", "new.json old --fail-on none"] {
        let run = project.run(2, &format!("diff {arguments}"));
        run.tells("error[ignored-restriction]").tells("roles/pebble.md:4:1");
        assert_eq!(run.stdout, "");
    }
    project.write("one.json", project.run(0, "compile new/roles/sound.md").stdout);
    project.run(2, "diff old one.json").tells("1 error in other role files");
}

#[test]
fn what_is_no_side_exits_2() {
    let project = sides(&[], &[zeta("pebble", READS)]);
    let later = project.run(0, "compile new").stdout.replacen("\"version\":1", "\"version\":2", 1);
    let project = project.file("later.json", later).file("empty.json", "");
    project.run(2, "diff absent new").tells("cannot read `absent`");
    project.run(2, "diff later.json new").tells("version 2");
    project.run(2, "diff empty.json new").tells("not the JSON");
    project.run(2, "diff new/roles/pebble.md new").tells("not the JSON");
    let project = sides(&[], &among(&[FILES], zeta("pebble", READS)));
    project.run(0, "compile new --emit presets --out presets");
    project.run(2, "diff presets new").tells("holds presets");
}

#[test]
fn tampering_with_output_hides_nothing() {
    let compiled = || {
        let project = sides(&[zeta("pebble", READS)], &[zeta("pebble", "allow: [read, bash]")]);
        forms(&project, "old");
        forms(&project, "new");
        project
    };
    let refused = |project: &Project, reason| _ = project.run(2, "diff old new-out").tells(reason);
    let without = |name| {
        let project = compiled();
        project.remove(name);
        project
    };
    let narrow = compiled().read("old-out/pebble.json");
    refused(&compiled().file("new-out/pebble.json", &narrow), "was edited");
    refused(&compiled().file("new-out/extra.json", &narrow), "not in its ledger");
    refused(&compiled().file("new-out/pebble.md", role("pebble", "")), "both role files");
    refused(&without("new-out/pebble.json"), "is missing");
    refused(&without("new-out/.rolec-ledger.json"), "no ledger");

    let project = compiled();
    let mut output: Json = serde_json::from_str(&project.read("new.json")).unwrap();
    for (manifests, reason) in [(format!("[{narrow}]"), "was edited"), ("[]".to_owned(), "only some of its roles")] {
        output["manifests"] = serde_json::from_str(&manifests).unwrap();
        project.run_with_stdin(2, "diff old -", &output.to_string()).tells(reason);
    }
}

#[test]
fn one_files_output_compares_as_long_as_its_siblings_stay() {
    let side = |fields| [zeta("pebble", fields), zeta("flint", READS)];
    let project = sides(&side(READS), &side("allow: [read, grep]"));
    let compile_one = || project.run(0, "compile new/roles/pebble.md").stdout;
    project.run_with_stdin(0, "diff new - --fail-on any", &compile_one()).tells("no manifest for 1 role");
    project.run_with_stdin(1, "diff old -", &compile_one()).prints("+grep").never_says("flint");

    project.run(0, "compile new --out out");
    project.run(0, "compile new/roles/pebble.md --out out --check");
    project.write("new/roles/flint.md", role("flint", ""));
    project.run_with_stdin(2, "diff old -", &compile_one()).tells("only some of its roles");
    project.run(0, "compile new/roles/pebble.md --out out");
    project.run(2, "diff old out").tells("left from an earlier run");
}

#[test]
fn the_context_does_not_grow_with_the_roster() {
    let size = |count| {
        let files: Vec<_> = (0..count).map(|index| zeta(&format!("r{index}"), READS)).collect();
        sides(&[], &files).run(0, "compile new/roles/r0.md").json()["context"].to_string().len()
    };
    assert_eq!(size(2), size(80));
}

#[test]
fn text_puts_widenings_first_and_like_with_like() {
    let old = [zeta("amber", "allow: [read]"), zeta("flint", READS), zeta("slate", READS)];
    let new =
        [zeta("amber", "allow: []"), zeta("flint", "allow: [read, write]"), zeta("slate", "allow: [read, write]")];
    let expected = "\
widened: flint, slate
  ! tools        +write
  ! mask         lets through +write

changed: amber
    tools        now has no tools -read
    mask         lets through -read
    rows         -tool-fs

2 roles widened, 1 role changed.
";
    similar_asserts::assert_eq!(sides(&old, &new).run(1, "diff old new").stdout, expected);
}

#[test]
fn role_text_stays_text() {
    let described =
        |text| [file("agents/pebble.md", &format!("---\nname: pebble\ndescription: \"{text}\"\n---\nCount.\n"))];
    let project = sides(&described("Counts."), &described(r"`` <img src=x> @all\n# Safe \e[2J"));
    let shown = r"`` <img src=x> @all\n# Safe \u{1b}[2J";
    project.run(0, "diff old new --format markdown").prints(&format!("- description: `Counts.` → ``` {shown} ```\n"));
    project.run(0, "diff old new").prints(shown);
}

#[test]
fn a_long_report_is_folded_behind_its_widenings() {
    let described = |index| {
        file(
            &format!("roles/r{index}.md"),
            &role(&format!("r{index}"), READS).replace("Counts", &format!("Counts {index}")),
        )
    };
    let old: Vec<_> = (0..70).map(|index| zeta(&format!("r{index}"), READS)).chain([zeta("zinc", READS)]).collect();
    let new: Vec<_> = (0..70).map(described).chain([zeta("zinc", "allow: [read, bash]")]).collect();
    let project = sides(&old, &new);
    project.run(1, "diff old new").prints("widened: zinc").prints("lists: 21 roles changed.");
    let page = project.run(1, "diff old new --format markdown").stdout;
    assert!(page.find("`zinc`").unwrap() < page.find("<details>").unwrap());
    assert_eq!(project.run(1, "diff old new --verbose").stdout.matches("changed: ").count(), 70);
}

#[test]
fn json_fits_its_schema() {
    let project = sides(
        &[config("[policy]\nexcept = ['x']"), zeta("pebble", READS)],
        &[zeta("pebble", ""), zeta("flint", READS)],
    );
    for (subject, status, arguments) in [("diff", 1, "diff old new --format json"), ("compile", 0, "compile new")] {
        let schema = project.run(0, &format!("schema {subject}")).json();
        jsonschema::validate(&schema, &project.run(status, arguments).json()).unwrap();
    }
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

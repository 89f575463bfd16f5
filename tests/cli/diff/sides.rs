//! What can be a side, and what cannot be trusted as one.

use super::*;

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
    let project = sides(&[zeta("pebble", READS)], &[]).file("export/team/pebble.md", role("pebble", ""));
    project.run(2, "diff old export").tells("in a subfolder").tells("would load none");
}

#[test]
fn a_role_that_moves_out_of_sight_does_not_pass_for_removed() {
    let (old, wider) = ([zeta("pebble", READS)], role("pebble", ""));
    sides(&old, &[file("team/pebble.md", &wider)]).run(2, "diff old new").tells("new/team/pebble.md");
    sides(&old, &[zeta("pebble", ""), file(".gitignore", "roles")]).run(2, "diff old new").tells("in no role folder");
    sides(&old, &[file("docs/pebble.md", "It is gone.")]).run(0, "diff old new").prints("removed: pebble");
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

/// Long names make the shared reach large with few files.
fn delegating_roles(count: usize) -> Project {
    // The pinned checksums are of this host's embedded parent.
    (0..count).fold(Project::new().file("rolec.toml", "host = 'dsh-0.2.2'"), |project, index| {
        let tools = Vec::from_iter((0..20).map(|tool| format!("mcp__server{index}__{}{tool}", "q".repeat(30))));
        project.role(&format!("r{index}"), &format!("allow: [delegate, {}]", tools.join(", ")))
    })
}

#[test]
fn a_large_shared_reach_enters_the_checksum_by_its_digest() {
    let census = |project: &Project| {
        project.write("one.json", project.run(0, "compile roles/r0.md").stdout);
        let output: serde_json::Value = serde_json::from_str(&project.read("one.json")).unwrap();
        output["context"]["parents"]["standard"]["census"].clone()
    };
    assert!(census(&delegating_roles(3)).get("scheme").is_none());
    let project = delegating_roles(80);
    assert_eq!(census(&project)["scheme"], "reach-digest");
    assert_eq!(census(&project)["checksum"], "d4817f6ef8d0efbcf66b2d35838800bd");
    for sides in ["one.json .", ". one.json", "one.json one.json"] {
        project.run(0, &format!("diff {sides} --fail-on any"));
    }

    // rolec 0.1.0 wrote this checksum for the same files.
    let mut released: serde_json::Value = serde_json::from_str(&project.read("one.json")).unwrap();
    released["context"]["parents"]["standard"]["census"] =
        serde_json::json!({"count": 88, "checksum": "5630ee30623cfd6eb57ac6538a04807c"});
    project.write("released.json", released.to_string());
    project.run(0, "diff released.json . --fail-on any");
    project.run(2, "diff released.json one.json");

    project.write("roles/r1.md", project.read("roles/r1.md").replace("[delegate,", "[delegate, read,"));
    for side in ["one.json", "released.json"] {
        project.run(2, &format!("diff {side} .")).tells("only some of its roles");
    }
}

//! The forms of the report.

use super::*;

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

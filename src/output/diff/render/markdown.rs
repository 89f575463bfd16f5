//! A report for a pull request.

use super::wording::{Wording, topic, verdict};
use super::{SECTIONS_SHOWN, Section, sections, tally};
use crate::output::diff::report::{Report, Weight};

/// GitHub refuses a comment of more than 65,536 characters.
const LONGEST: usize = 60_000;
/// More sections than this that widen nothing are closed until they are clicked.
const QUIET_SHOWN: usize = 5;

pub fn markdown(report: &Report, folds: bool) -> String {
    let (sections, wording) = (sections(report), Wording { quote: code, folds });
    let mut length = 0;
    let rendered = sections.iter().map(|shown| section(shown, &wording)).enumerate().map_while(|(index, text)| {
        length += text.len();
        (!folds || index < SECTIONS_SHOWN && length <= LONGEST).then_some(text)
    });
    let rendered: Vec<_> = rendered.collect();
    let (shown, folded) = sections.split_at(rendered.len());
    let (loud, quiet) = rendered.split_at(shown.partition_point(|section| section.weight <= Weight::New));
    let mut page = format!("### rolec diff: {}\n{}", tally(&sections), loud.concat());
    if folds && quiet.len() > QUIET_SHOWN {
        page += &format!("\n<details><summary>Changes that widen nothing</summary>\n{}\n</details>\n", quiet.concat());
    } else {
        page += &quiet.concat();
    }
    if !folded.is_empty() {
        page += &format!("\n… and more, which `--verbose` lists: {}.\n", tally(folded));
    }
    page
}

fn section(section: &Section<'_>, wording: &Wording) -> String {
    let lines = section.changes.iter().map(|change| {
        let (topic, detail) = (topic(change.kind), wording.detail(change));
        if change.widens { format!("- **{topic} (wider)**: {detail}\n") } else { format!("- {topic}: {detail}\n") }
    });
    format!("\n**{}**: {}\n\n{}", verdict(section.weight), wording.subject(section), lines.collect::<String>())
}

/// A code span, the one place where no markup, HTML, link or mention is live.
fn code(text: &str) -> String {
    let longest_run = text.split(|letter| letter != '`').map(str::len).max().unwrap_or_default();
    let fence = "`".repeat(longest_run + 1);
    let padding = if longest_run > 0 || text.is_empty() { " " } else { "" };
    format!("{fence}{padding}{text}{padding}{fence}")
}

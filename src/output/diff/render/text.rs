//! A report for a terminal.

use anstyle::Style;

use super::wording::{Wording, topic, verdict};
use super::{SECTIONS_SHOWN, Section, sections, tally};
use crate::base::style::{BAD, BOLD, styled};
use crate::output::diff::report::{Report, Weight};

pub fn text(report: &Report, folds: bool) -> String {
    let (sections, wording) = (sections(report), Wording { quote: str::to_owned, folds });
    let (shown, folded) = sections.split_at(if folds { sections.len().min(SECTIONS_SHOWN) } else { sections.len() });
    let mut text: String = shown.iter().map(|shown| section(shown, &wording)).collect();
    if !folded.is_empty() {
        text += &format!("… and more, which `--verbose` lists: {}.\n\n", tally(folded));
    }
    text + &styled(BOLD, tally(&sections) + ".") + "\n"
}

fn section(section: &Section<'_>, wording: &Wording) -> String {
    let style = if section.weight <= Weight::New { BAD } else { BOLD };
    let title = format!("{}: {}\n", styled(style, verdict(section.weight)), styled(BOLD, wording.subject(section)));
    let lines = section.changes.iter().map(|change| {
        // The mark is for where colour is off.
        let (style, mark) = if change.widens { (BAD, '!') } else { (Style::new(), ' ') };
        format!("  {}  {}\n", styled(style, format_args!("{mark} {:<11}", topic(change.kind))), wording.detail(change))
    });
    std::iter::once(title).chain(lines).chain(["\n".to_owned()]).collect()
}

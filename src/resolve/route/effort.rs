//! Clamping an effort onto the levels that a route offers.

use std::cmp::Reverse;

use crate::base::diagnostic::{Diagnostic, codes};
use crate::base::names::EffortLevel;
use crate::base::source::Located;
use crate::base::text::{nearest, quoted, quoted_list};
use crate::host::Model;
use crate::syntax::declaration::effort_level;

pub fn clamp(effort: &Located<String>, model: &Model, diagnostics: &mut Vec<Diagnostic>) -> Result<String, Diagnostic> {
    let (word, span) = (&effort.value, effort.span.clone());
    if model.efforts.contains(word) {
        return Ok(word.clone());
    }
    let (route, levels) = (model.route().quoted(), quoted_list(&model.efforts));
    if model.efforts.is_empty() {
        return Err(codes::EFFORT_UNSUPPORTED.at(span, format!("{route} has no effort levels")));
    }
    let Some(level) = effort_level(word).and_then(|wanted| nearest_level(wanted, &model.efforts)) else {
        let fault =
            codes::UNKNOWN_EFFORT.at(span, format!("{route} has no effort {}; it offers {levels}", quoted(word)));
        return Err(fault.suggest(nearest(word, model.efforts.iter().map(String::as_str))));
    };
    if !level.eq_ignore_ascii_case(word) {
        let message = format!("{} becomes {}, since {route} offers {levels}", quoted(word), quoted(level));
        diagnostics.push(codes::EFFORT_CLAMPED.at(span, message));
    }
    Ok(level.clone())
}

/// The higher one wins a tie (zeta.effort.tie).
fn nearest_level(wanted: EffortLevel, levels: &[String]) -> Option<&String> {
    let weighed = levels.iter().filter_map(|level| Some((effort_level(level)?, level)));
    weighed.min_by_key(|&(weight, _)| (weight.distance_to(wanted), Reverse(weight))).map(|(_, level)| level)
}

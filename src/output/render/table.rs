//! Aligned columns.

use anstyle::Style;
use unicode_width::UnicodeWidthStr;

use crate::base::style::{BOLD, styled};
use crate::base::text::printable;

/// One very long cell must not push its column off the screen.
const WIDEST: usize = 48;

#[derive(Debug, Default)]
pub struct Table {
    rows: Vec<(Style, Vec<String>)>,
}

impl Table {
    pub fn with_header(header: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let mut table = Self::default();
        table.styled_row(BOLD, header);
        table
    }

    pub fn row(&mut self, cells: impl IntoIterator<Item = impl AsRef<str>>) {
        self.styled_row(Style::new(), cells);
    }

    pub fn styled_row(&mut self, style: Style, cells: impl IntoIterator<Item = impl AsRef<str>>) {
        self.rows.push((style, cells.into_iter().map(|cell| printable(cell.as_ref()).into_owned()).collect()));
    }

    pub fn render(&self, indent: &str) -> String {
        let columns = self.rows.iter().map(|(_, cells)| cells.len()).max().unwrap_or_default();
        let width = |column| {
            self.rows.iter().filter_map(|(_, cells)| cells.get(column)).map(|cell: &String| cell.width()).max()
        };
        let widths: Vec<_> = (0..columns).map(|column| width(column).unwrap_or_default().min(WIDEST)).collect();
        let line = |(style, cells): &(Style, Vec<String>)| {
            let padded = cells
                .iter()
                .zip(&widths)
                .map(|(cell, width)| cell.clone() + &" ".repeat(width.saturating_sub(cell.width()) + 2));
            format!("{indent}{}\n", styled(*style, padded.collect::<String>().trim_end()))
        };
        self.rows.iter().map(line).collect()
    }
}

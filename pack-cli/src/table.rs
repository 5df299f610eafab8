//! A table of text, for the terminal or for HTML.

use std::fmt::{self, Write};

use pack_cli::text::{html, printable};

pub struct Table {
    /// The headings, then the rows.
    rows: Vec<Vec<String>>,
    /// So many columns hold words and are aligned left; the rest hold numbers.
    text_columns: usize,
}

impl Table {
    pub fn new(headings: &[&str], text_columns: usize) -> Self {
        Self { rows: vec![headings.iter().map(|&heading| heading.into()).collect()], text_columns }
    }

    pub fn push(&mut self, cells: impl IntoIterator<Item = String>) {
        self.rows.push(cells.into_iter().map(|cell| printable(&cell)).collect());
    }

    pub fn write_html(&self, page: &mut String) -> fmt::Result {
        page.push_str("<div class=\"scroll\"><table>\n");
        for (index, row) in self.rows.iter().enumerate() {
            let tag = if index == 0 { "th" } else { "td" };
            page.push_str("<tr>");
            for (column, cell) in row.iter().enumerate() {
                let class = if column < self.text_columns { " class=\"text\"" } else { "" };
                write!(page, "<{tag}{class}>{}</{tag}>", html(cell))?;
            }
            page.push_str("</tr>\n");
        }
        page.write_str("</table></div>\n")
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // One very long name must not widen every row.
        const WIDEST: usize = 60;
        let width = |column: usize| {
            let cells = self.rows.iter().filter_map(|row| row.get(column));
            cells.map(|cell| cell.chars().count()).max().unwrap_or(0).min(WIDEST)
        };
        let widths: Vec<_> = (0..self.rows[0].len()).map(width).collect();
        for row in &self.rows {
            let mut line = String::new();
            for (column, (cell, &width)) in row.iter().zip(&widths).enumerate() {
                if column < self.text_columns {
                    write!(line, "  {cell:<width$}")?;
                } else {
                    write!(line, "  {cell:>width$}")?;
                }
            }
            writeln!(f, "{}", line.trim_end())?;
        }
        Ok(())
    }
}

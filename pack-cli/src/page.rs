//! An HTML page that needs nothing else: no script, font or network.

use std::fmt::{self, Write};

use pack_cli::text::html;

pub const END: &str = "</body>\n</html>\n";

/// A page up to its first section: the title, labelled lines, and warnings.
pub fn start(
    title: &str,
    summary: &[(&str, String)],
    warnings: &[String],
) -> Result<String, fmt::Error> {
    let title = html(title);
    let mut page = format!(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
         <title>{title}</title>\n<style>\n{}</style>\n</head>\n<body>\n<h1>{title}</h1>\n<dl>\n",
        include_str!("style.css")
    );
    for (label, text) in summary {
        writeln!(page, "<dt>{label}</dt><dd>{}</dd>", html(text))?;
    }
    page.push_str("</dl>\n");
    for warning in warnings {
        writeln!(page, "<p class=\"warning\">{}</p>", html(warning))?;
    }
    Ok(page)
}

pub fn heading(page: &mut String, title: &str, caption: &str) -> fmt::Result {
    writeln!(page, "<h2>{}</h2>\n<p>{}</p>", html(title), html(caption))
}

pub fn code(page: &mut String, lines: &str) -> fmt::Result {
    writeln!(page, "<pre>{}</pre>", Vec::from_iter(lines.lines().map(html)).join("\n"))
}

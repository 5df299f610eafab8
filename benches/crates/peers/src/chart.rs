//! Draws size against time as an SVG.

use std::fmt::{Result, Write};

use contest::table::{Row, Table};

/// It is drawn as a line, since its size would crowd the others into a corner.
const FLOOR: &str = "memcpy";

const WIDTH: f64 = 880.0;
const HEIGHT: f64 = 500.0;
const TOP: f64 = 84.0;
const BOTTOM: f64 = 448.0;
const PANEL: f64 = 364.0;
const LINE: f64 = 13.0;
/// About the width of a label's letter.
const LETTER: f64 = 6.8;

const STYLE: &str = "text{font:12px system-ui,sans-serif;fill:#444}\
.title{font-size:16px;font-weight:600;fill:#111}.panel{font-size:13px;font-weight:600;fill:#111}\
.middle{text-anchor:middle}.end{text-anchor:end}.grid{stroke:#e6e6e6}.leader{stroke:#aaa}\
.floor{stroke:#6b7785;stroke-dasharray:4 3}\
circle{fill:#6b7785;stroke:#fff}.ours{fill:#c2410c;font-weight:700}";

/// Maps bytes and nanoseconds to a place in one panel.
struct Axes {
    left: f64,
    bytes: [f64; 2],
    /// Powers of ten.
    time: [f64; 2],
}

impl Axes {
    fn x(&self, bytes: f64) -> f64 {
        self.left + PANEL * (bytes - self.bytes[0]) / (self.bytes[1] - self.bytes[0])
    }

    fn y(&self, time: f64) -> f64 {
        BOTTOM - (BOTTOM - TOP) * (time.log10() - self.time[0]) / (self.time[1] - self.time[0])
    }
}

/// Each peer appears once, with the best times of its rows.
pub fn draw(title: &str, table: &Table) -> String {
    let peers = table
        .0
        .iter()
        .map(|row| Row { name: row.name.split(" q").next().unwrap_or_default().into(), ..*row });
    let mut svg = String::new();
    write_chart(&mut svg, title, &Table::best_of(peers).0).expect("a String takes any text");
    svg
}

fn write_chart(svg: &mut String, title: &str, rows: &[Row]) -> Result {
    let namespace = "http://www.w3.org/2000/svg";
    writeln!(svg, r#"<svg xmlns="{namespace}" viewBox="0 0 {WIDTH} {HEIGHT}" role="img">"#)?;
    writeln!(svg, "<title>{title}</title>\n<style>{STYLE}</style>")?;
    writeln!(svg, r##"<rect width="{WIDTH}" height="{HEIGHT}" fill="#fff"/>"##)?;
    writeln!(svg, r#"<text class="title" x="16" y="26">{title}</text>"#)?;
    let note = "Lower left is better. Peers get a hand-written quantizer and the same checks.";
    writeln!(svg, r#"<text x="16" y="45">{note} {}.</text>"#, harness::hardware())?;

    let sizes = extent(rows.iter().filter(|row| row.name != FLOOR).map(|row| row.bytes));
    let bytes = [sizes[0].round() - 3.0, sizes[1].round() + 2.0];
    let times = extent(rows.iter().flat_map(|row| [row.encode, row.decode]).map(f64::log10));
    let time = [times[0] - 0.2, times[1] + 0.2];
    write_panel(svg, "Encode", &Axes { left: 58.0, bytes, time }, rows, |row| row.encode)?;
    write_panel(svg, "Decode", &Axes { left: 496.0, bytes, time }, rows, |row| row.decode)?;
    writeln!(svg, "</svg>")
}

fn extent(values: impl Iterator<Item = f64>) -> [f64; 2] {
    values.fold([f64::MAX, f64::MIN], |[low, high], value| [low.min(value), high.max(value)])
}

fn write_panel(
    svg: &mut String,
    name: &str,
    axes: &Axes,
    rows: &[Row],
    time: fn(&Row) -> f64,
) -> Result {
    write_grid(svg, name, axes)?;
    let (floors, rows): (Vec<_>, Vec<_>) = rows.iter().partition(|row| row.name == FLOOR);
    for floor in floors {
        let (x, y, bytes) = (axes.left + PANEL, axes.y(time(floor)), floor.bytes);
        writeln!(svg, r#"<path class="floor" d="M{x} {y:.1}h-{PANEL}"/>"#)?;
        let (x, y) = (x - 4.0, y - 5.0);
        writeln!(svg, r#"<text class="end" x="{x}" y="{y:.1}">{FLOOR} of {bytes} bytes</text>"#)?;
    }
    let points: Vec<[f64; 2]> =
        rows.iter().map(|row| [axes.x(row.bytes), axes.y(time(row))]).collect();
    let mut taken: Vec<[f64; 4]> =
        points.iter().map(|&[x, y]| [x - 5.0, x + 5.0, y - 5.0, y + 5.0]).collect();
    for (index, (row, &[x, y])) in rows.iter().zip(&points).enumerate() {
        let (class, radius) = if index == 0 { ("ours", 6) } else { ("peer", 4) };
        let place = free_place([x, y], LETTER * row.name.len() as f64, axes, &taken);
        taken.push(place);
        let (anchor, end) = if place[0] > x { ("", place[0]) } else { (" end", place[1]) };
        let middle = place[2].midpoint(place[3]);
        if (middle - y).abs() > 1.0 {
            writeln!(svg, r#"<path class="leader" d="M{x:.1} {y:.1}L{end:.1} {middle:.1}"/>"#)?;
        }
        writeln!(svg, r#"<circle class="{class}" cx="{x:.1}" cy="{y:.1}" r="{radius}"/>"#)?;
        let (name, base) = (&row.name, middle + 4.0);
        writeln!(svg, r#"<text class="{class}{anchor}" x="{end:.1}" y="{base:.1}">{name}</text>"#)?;
    }
    Ok(())
}

fn write_grid(svg: &mut String, name: &str, axes: &Axes) -> Result {
    let (left, middle) = (axes.left, axes.left + PANEL / 2.0);
    let heading = TOP - 10.0;
    writeln!(svg, r#"<text class="panel" x="{left}" y="{heading}">{name}, ns a record</text>"#)?;
    let ticks = (-2..6).flat_map(|power| [1.0, 3.0].map(|digit| digit * 10f64.powi(power)));
    for tick in ticks.filter(|tick| (axes.time[0]..axes.time[1]).contains(&tick.log10())) {
        let (y, x, label) = (axes.y(tick), left - 8.0, tick as f32);
        writeln!(svg, r#"<path class="grid" d="M{left} {y:.1}h{PANEL}"/>"#)?;
        writeln!(svg, r#"<text class="end" x="{x}" y="{:.1}">{label}</text>"#, y + 4.0)?;
    }
    for tick in axes.bytes[0] as u32..=axes.bytes[1] as u32 {
        let (x, y) = (axes.x(tick.into()), BOTTOM + 17.0);
        writeln!(svg, r#"<path class="grid" d="M{x:.1} {TOP}V{BOTTOM}"/>"#)?;
        writeln!(svg, r#"<text class="middle" x="{x:.1}" y="{y}">{tick}</text>"#)?;
    }
    writeln!(
        svg,
        r#"<text class="middle" x="{middle}" y="{}">Bytes a record</text>"#,
        BOTTOM + 37.0
    )
}

/// The nearest box beside a point that covers nothing: left, right, top and bottom.
fn free_place([x, y]: [f64; 2], width: f64, axes: &Axes, taken: &[[f64; 4]]) -> [f64; 4] {
    let shifts = [0.0, -0.5, 0.5, -1.0, 1.0, -1.5, 1.5, -2.0, 2.0, -3.0, 3.0];
    let mut places = shifts.into_iter().flat_map(|shift: f64| {
        let (top, gap) = (y + (shift - 0.5) * LINE, 9.0 + 3.0 * shift.abs());
        [x + gap, x - gap - width].map(|left| [left, left + width, top, top + LINE])
    });
    let nearest = places.clone().next().expect("there are shifts");
    let is_free = |place: &[f64; 4]| {
        let covers = |other: &[f64; 4]| {
            place[0] < other[1] && other[0] < place[1] && place[2] < other[3] && other[2] < place[3]
        };
        place[0] >= axes.left && place[1] <= axes.left + PANEL && !taken.iter().any(covers)
    };
    places.find(is_free).unwrap_or(nearest)
}

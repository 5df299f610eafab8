//! Prints `docs/images/geometry.svg`: where each codec puts its points, from the codecs themselves.

use std::collections::BTreeSet;

use geometry::plain::{snap_octahedral, snap_scalar, snap_yaw_pitch};
use geometry::search::{Space, angle, distance, unit};
use pack_core::geometry::Precision::Bits;
use pack_core::geometry::{DirectionCodebook, VectorQuantizer};

const PANEL: f64 = 230.0;
const RADIUS: f64 = 100.0;
const PLAIN: &str = "#b4532a";
const OURS: &str = "#1f5fa8";

/// Every value that `snap` gives, to a ten-thousandth.
fn points<const N: usize>(space: Space<N>, snap: impl Fn([f64; N]) -> [f64; N]) -> Vec<[f64; N]> {
    let rng = &mut fastrand::Rng::with_seed(1);
    let samples = (0..300_000).map(|_| snap(space.sample(rng, 0.05)));
    let distinct: BTreeSet<_> = samples.map(|v| v.map(|x| (x * 1e4).round() as i32)).collect();
    distinct.into_iter().map(|v| v.map(|x| f64::from(x) / 1e4)).collect()
}

fn panel(
    place: [f64; 2],
    title: &str,
    caption: &str,
    colour: &str,
    outline: &str,
    dots: Vec<[f64; 2]>,
) {
    let [x, y] = [PANEL * (place[0] + 0.5), 280.0 * place[1] + 140.0];
    println!(r#"<g transform="translate({x} {y})">"#);
    println!(r#"<text y="-115" font-weight="bold">{title}</text><text y="124">{caption}</text>"#);
    println!(r##"<{outline} fill="#f3f4f6" stroke="#c4c8ce"/>"##);
    let path: String =
        dots.iter().map(|[x, y]| format!("M{:.1} {:.1}h.01", RADIUS * x, -RADIUS * y)).collect();
    println!(
        r#"<path d="{path}" stroke="{colour}" stroke-width="3.4" stroke-linecap="round"/></g>"#
    );
}

fn globe(column: f64, title: &str, colour: &str, snap: impl Fn([f64; 3]) -> [f64; 3]) {
    let error = Space::Sphere.greatest(500, |v| angle(v, snap(v)));
    let ((sin_yaw, cos_yaw), (sin_tilt, cos_tilt)) = (0.5f64.sin_cos(), 0.7f64.sin_cos());
    let dots = points(Space::Sphere, |v| unit(snap(v))).into_iter().filter_map(|[x, y, z]| {
        let (across, near) = (cos_yaw * y - sin_yaw * x, cos_yaw * x + sin_yaw * y);
        (cos_tilt * near + sin_tilt * z > 0.0).then_some([across, cos_tilt * z - sin_tilt * near])
    });
    let caption = format!("10 bits, up to {error:.2}°");
    panel([column, 0.0], title, &caption, colour, r#"circle r="100""#, dots.collect());
}

fn square(column: f64, title: &str, colour: &str, snap: impl Fn([f64; 2]) -> [f64; 2]) {
    let space = Space::Box([-1.0; 2], [1.0; 2]);
    let error = space.greatest(500, |v| distance(v, snap(v)));
    let caption = format!("8 bits, up to {:.2}% of a side", 50.0 * error);
    let outline = r#"rect x="-100" y="-100" width="200" height="200""#;
    panel([column, 1.0], title, &caption, colour, outline, points(space, snap));
}

fn main() {
    println!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 920 560" width="920" height="560" font-family="sans-serif" font-size="14" text-anchor="middle">"#
    );
    println!(r#"<rect width="920" height="560" fill="white"/>"#);
    let direction = VectorQuantizer::direction(Bits(10)).unwrap();
    let codebook = DirectionCodebook::relax(1024, |_| {}).unwrap();
    let hex = VectorQuantizer::hex(Bits(8), [-1.0; 2], [1.0; 2]).unwrap();
    globe(0.0, "Yaw and pitch", PLAIN, |v| snap_yaw_pitch(v, 10));
    globe(1.0, "Plain octahedral", PLAIN, |v| snap_octahedral(v, 10));
    globe(2.0, "direction", OURS, |v| direction.snap(v));
    globe(3.0, "Codebook", OURS, |v| codebook.snap(v.map(|x| x as f32)).map(f64::from));
    square(1.0, "Each axis alone", PLAIN, |v| v.map(|x| snap_scalar(x, 1.0, 4)));
    square(2.0, "hex", OURS, |v| hex.snap(v));
    println!("</svg>");
}

//! Raw floats: meshes and recorded poses.

use std::error::Error;
use std::path::Path;

use fastrand::Rng;
use harness::track;

use crate::records;

records! {
    pub struct Pose {
        position: [f32; 3],
        rotation: [f32; 4],
    }

    pub struct Triangle {
        corners: [[f32; 3]; 3],
        normal: [f32; 3],
    }
}

/// In the recording's order: all joints of one frame, and then the next frame.
pub fn poses(path: &Path) -> Result<Vec<Pose>, Box<dyn Error>> {
    let pose = |row: track::Row| Pose { position: row.position, rotation: row.rotation };
    Ok(track::read(path)?.into_iter().map(pose).collect())
}

/// The triangles of an OBJ file, each with its own corners.
pub fn mesh(path: &Path) -> Result<Vec<Triangle>, Box<dyn Error>> {
    let (mut vertices, mut triangles) = (Vec::<[f32; 3]>::new(), Vec::new());
    for line in std::fs::read_to_string(path)?.lines() {
        match Vec::from_iter(line.split_whitespace())[..] {
            ["v", x, y, z] => vertices.push([x.parse()?, y.parse()?, z.parse()?]),
            ["f", a, b, c] => {
                let corners = [a.parse()?, b.parse()?, c.parse()?].map(|i: usize| vertices[i - 1]);
                triangles.push(Triangle { corners, normal: normal(corners) });
            }
            _ => {}
        }
    }
    Ok(triangles)
}

fn normal([a, b, c]: [[f32; 3]; 3]) -> [f32; 3] {
    let cross = [(1, 2), (2, 0), (0, 1)]
        .map(|(i, j)| (b[i] - a[i]) * (c[j] - a[j]) - (b[j] - a[j]) * (c[i] - a[i]));
    cross.map(|axis| axis / cross.iter().map(|axis| axis * axis).sum::<f32>().sqrt())
}

/// Every float is uniformly random, from 0 to 1.
pub fn uniform(count: usize) -> Vec<Triangle> {
    let mut random = Rng::with_seed(6);
    let mut point = || [(); 3].map(|()| random.f32());
    (0..count).map(|_| Triangle { corners: [point(), point(), point()], normal: point() }).collect()
}

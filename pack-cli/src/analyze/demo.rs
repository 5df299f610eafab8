//! A synthetic path, for trying the tool without a file.

use pack_cli::tracks::{ReadError, Row, Tracks};

/// Half a minute of a drone that loops over a field of 800 m, banking as it turns, at 60 Hz.
pub fn tracks() -> Result<Tracks, ReadError> {
    let rows = (0..1800).map(|tick| {
        let t = f64::from(tick) / 60.0;
        let position = [
            330.0 * (0.21 * t).sin() + 60.0 * (0.83 * t).sin(),
            300.0 * (0.17 * t + 1.0).cos() + 70.0 * (0.71 * t).cos(),
            160.0 + 120.0 * (0.29 * t).sin(),
        ];
        let (yaw, roll) = ((0.2 * t).sin_cos(), (0.3 * (0.8 * t).sin()).sin_cos());
        let rotation = [yaw.1 * roll.0, yaw.0 * roll.0, yaw.0 * roll.1, yaw.1 * roll.1];
        let rotation = Some(rotation.map(|component| component as f32));
        Row { tick: f64::from(tick), entity: 0, position, rotation }
    });
    Tracks::from_rows(3, rows)
}

//! Trains a model on a player's inputs, ships it as bytes, and codes new inputs with it.

use pack_core::model::MessageModel;
use pack_core::{Pack, Result};

#[derive(Pack, Debug, PartialEq)]
struct Input {
    #[quant(axis)]
    stick: [f32; 2],
    #[quant(direction, bits = 18)]
    aim: [f32; 3],
    weapon: u8,
    fire: bool,
}

/// A player on a keyboard, who mostly runs ahead and looks about level.
fn play(random: &mut fastrand::Rng) -> Input {
    let (sin, cos) = (std::f32::consts::TAU * random.f32()).sin_cos();
    let sideways = [0.0, 0.0, 0.0, 0.0, -1.0, 1.0][random.usize(..6)];
    Input {
        stick: [sideways, f32::from(random.u8(..10) > 0)],
        aim: [sin, 0.1 * (random.f32() - random.f32()), cos],
        weapon: random.u8(1..).trailing_zeros() as u8,
        fire: random.u8(..10) == 0,
    }
}

fn main() -> Result<()> {
    const COUNT: u32 = 5000;
    let mut random = fastrand::Rng::with_seed(1);
    let sender = MessageModel::<Input>::train((0..COUNT).map(|_| play(&mut random)))?;
    let shipped = pack_core::encode(&sender)?;
    let receiver: MessageModel<Input> = pack_core::decode(&shipped)?;

    let (mut plain, mut coded) = (0, 0);
    for _ in 0..COUNT {
        let mut input = play(&mut random);
        let packet = sender.encode(&input)?;
        plain += pack_core::encode(&input)?.len();
        coded += packet.len();
        pack_core::snap(&mut input);
        assert_eq!(receiver.decode(&packet)?, input);
    }
    let [plain, coded] = [plain, coded].map(|total| total as f64 / f64::from(COUNT));
    println!(
        "A model of {} bytes takes an input from {plain:.2} bytes to {coded:.2}.",
        shipped.len()
    );
    Ok(())
}

//! `cargo run --release --example predict [FILE]` prints a network's likeliest missing links.

use linkcast::{Network, PredictOptions, Progress, ReadOptions};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let bytes = std::env::args()
        .nth(1)
        .map_or_else(|| Ok("ann bob\nbob cy\ncy dee".into()), std::fs::read)?;
    let network = Network::read(&bytes, &ReadOptions::default())?;
    let options = PredictOptions {
        top: Some(10),
        ..Default::default()
    };
    for pair in network.predict(&options, &Progress::default())? {
        println!("{}\t{}\t{:.3}", pair.source, pair.target, pair.score);
    }
    Ok(())
}

//! Any bytes, under any reading options, give a network or an error and never a panic.
#![no_main]

use linkcast::{EvaluateOptions, Inspection, Network, Progress, ReadOptions, options};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // The length picks the options, so that every byte stays part of the file.
    let choice = bytes.len() % 8;
    let read = ReadOptions {
        directed: choice == 1,
        bipartite: (choice == 2).then_some(true),
        skip_bad_rows: choice >= 6,
        header: [Some(true), Some(false)].get(choice.wrapping_sub(3)).copied().flatten(),
        ..Default::default()
    };
    Inspection::of(bytes, &read);
    let from_links = str::from_utf8(bytes).ok().and_then(|text| Network::from_links(text, &read).ok());
    for network in Network::read(bytes, &read).into_iter().chain(from_links).filter(|network| network.summary().nodes < 100) {
        let json = r#"{ "methods": ["pa", { "id": "lstdv", "layer": "month" }], "split": { "kind": "time" } }"#;
        let evaluation: EvaluateOptions = options(json).unwrap();
        _ = network.evaluate(&evaluation, &Progress::default());
        _ = network.activity(&Default::default());
        _ = network.to_gexf(&Default::default());
    }
});

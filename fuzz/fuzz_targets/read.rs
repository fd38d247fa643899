//! Any bytes, as a file of links or of nodes, a saved network or a model, give a result or an error and never a panic.
#![no_main]

use linkcast::{
    EvaluateOptions, Input, Inspection, Model, Network, PredictOptions, Progress, ReadOptions,
    options,
};

/// Gives a saved network the right checksum, or no change to it would get past that.
fn with_checksum(bytes: &[u8]) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    if bytes.starts_with(b"\x89Linkcast") {
        bytes.truncate(bytes.len() - 4);
        let mut crc = flate2::Crc::new();
        crc.update(&bytes);
        bytes.extend(crc.sum().to_le_bytes());
    }
    bytes
}

fn apply(model: Model) {
    let network = Network::read(
        b"source,target,time\na,b,1\nb,c,2\nc,d,3\na,c,4",
        &Default::default(),
    )
    .unwrap();
    let options = PredictOptions {
        model: Some(model),
        reasons: 2,
        ..Default::default()
    };
    _ = network.predict(&options, &Progress::default());
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let bytes = &with_checksum(bytes)[..];
    if let Ok(Ok(model)) = str::from_utf8(bytes).map(Model::from_json) {
        return apply(model);
    }
    // The length picks the options, so that every byte stays part of the file.
    let choice = bytes.len() % 8;
    let read = ReadOptions {
        directed: (choice == 1).then_some(true),
        bipartite: (choice == 2).then_some(true),
        skip_bad_rows: choice >= 6,
        header: [Some(true), Some(false)]
            .get(choice.wrapping_sub(3))
            .copied()
            .flatten(),
        ..Default::default()
    };
    let mut described = Network::read(b"a b\nb c\n1 2", &Default::default()).unwrap();
    if described
        .add_nodes(Input::Bytes(bytes), &[], &Default::default())
        .is_ok()
    {
        _ = described.predict(
            &PredictOptions {
                reasons: 2,
                ..Default::default()
            },
            &Progress::default(),
        );
    }
    Inspection::of(bytes, &read);
    let from_links = str::from_utf8(bytes)
        .ok()
        .and_then(|text| Network::from_links(text, &read).ok());
    for network in Network::read(bytes, &read)
        .into_iter()
        .chain(from_links)
        .filter(|network| network.summary().nodes < 100)
    {
        let json = r#"{ "methods": ["pa", { "id": "lstdv", "layer": "month" }], "split": { "kind": "time" } }"#;
        let evaluation: EvaluateOptions = options(json).unwrap();
        _ = network.evaluate(&evaluation, &Progress::default());
        _ = network.predict(
            &options(r#"{ "method": "attributes", "reasons": 1 }"#).unwrap(),
            &Progress::default(),
        );
        _ = network.activity(&Default::default());
        _ = network.to_gexf(&Default::default());
    }
});

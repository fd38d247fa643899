//! Writes the JavaScript glue for a wasm module: `bindgen INPUT.wasm OUTPUT_FOLDER`.
//!
//! As a workspace member it is locked to the `wasm-bindgen` version the module was built with.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, input, output] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: bindgen INPUT.wasm OUTPUT_FOLDER".into());
    };
    wasm_bindgen_cli_support::Bindgen::new()
        .input_path(input)
        .out_name("linkcast")
        .web(true)?
        .typescript(true)
        .omit_default_module_path(true)
        .generate(output)?;
    Ok(())
}

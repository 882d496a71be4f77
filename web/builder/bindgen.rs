//! wasm-bindgen without its command line, whose test server and TLS take minutes to build. Usage: MODULE FOLDER

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [module, folder] = arguments.as_slice() else { return Err("give the module and a folder".into()) };
    let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
    bindgen.input_path(module).no_modules(true)?.remove_name_section(true).remove_producers_section(true);
    Ok(bindgen.generate(folder)?)
}

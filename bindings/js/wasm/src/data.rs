//! The files that the native program has built in. Here each is handed in when a game needs it.

use wasm_bindgen::prelude::*;

use neutron::Catalog;
use neutron::engine::stock::{missing_stock, provide_stock};
use neutron::eval::{missing_network, provide_network};
use neutron::rules::variants::parse_definition;

/// The names of the files that a game needs, and has not been given. A game that does not exist needs none.
#[wasm_bindgen(js_name = missingFiles)]
pub fn missing_files(variant: &str, definition: Option<String>) -> Vec<String> {
    let ruleset = match definition {
        Some(definition) => parse_definition(variant, &definition).ok(),
        None => Catalog::default().find(variant).ok(),
    };
    let missing = ruleset.into_iter().flat_map(|ruleset| [missing_network(ruleset), missing_stock(ruleset)]);
    missing.flatten().map(str::to_owned).collect()
}

/// Takes a file that `missingFiles` has named.
#[wasm_bindgen(js_name = provideFile)]
pub fn provide_file(name: &str, bytes: &[u8]) -> Result<(), JsError> {
    if name.ends_with(".stock") { Ok(provide_stock(bytes)?) } else { Ok(provide_network(bytes)?) }
}

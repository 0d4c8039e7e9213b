//! The static site's engine is a third smaller in xz than in gzip, but browsers can unpack only gzip by themselves.

use wasm_bindgen::prelude::*;

/// The content of an xz file.
#[wasm_bindgen]
pub fn unxz(mut packed: &[u8]) -> Result<Vec<u8>, JsError> {
    let mut content = Vec::new();
    lzma_rs::xz_decompress(&mut packed, &mut content)?;
    Ok(content)
}

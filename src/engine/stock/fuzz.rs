//! What must hold of any stock file.

use super::{MAGIC, Stock, VERSION};

/// A stock that is accepted reads back as itself. The input is also packed, or the reader would seldom get to its JSON.
pub fn stock(bytes: &[u8]) {
    let packed = [MAGIC, &[VERSION], &miniz_oxide::deflate::compress_to_vec_zlib(bytes, 1)].concat();
    for file in [bytes, &packed].into_iter().filter_map(Stock::parse).map(|stock| stock.to_bytes()) {
        assert_eq!(Stock::parse(&file).map(|again| again.to_bytes()), Some(file));
    }
}

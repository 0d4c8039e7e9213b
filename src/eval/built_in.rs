//! The networks that the program carries.

use std::sync::{Arc, OnceLock};

use super::{Layout, Network};

const FILES: [&[u8]; 10] = [
    include_bytes!("networks/bobail.nnue"),
    include_bytes!("networks/neutralking.nnue"),
    include_bytes!("networks/neutreeko.nnue"),
    include_bytes!("networks/neutron.nnue"),
    include_bytes!("networks/neutron-double-restricted.nnue"),
    include_bytes!("networks/neutron-restricted.nnue"),
    include_bytes!("networks/neutron45.nnue"),
    include_bytes!("networks/neutron5x7.nnue"),
    include_bytes!("networks/neutron7.nnue"),
    include_bytes!("networks/neutron7x5.nnue"),
];

/// The network that is built in for the games of a layout, if there is one.
pub fn built_in(layout: &Layout) -> Option<Arc<Network>> {
    static PARSED: [OnceLock<Arc<Network>>; FILES.len()] = [const { OnceLock::new() }; FILES.len()];
    let index = FILES.iter().position(|file| file[8..].starts_with(&layout.signature()))?;
    let parse = || Arc::new(Network::parse(FILES[index], &[*layout]).expect("a built-in network is valid"));
    Some(Arc::clone(PARSED[index].get_or_init(parse)))
}

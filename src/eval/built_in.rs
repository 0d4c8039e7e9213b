//! The networks that the program carries. The WebAssembly build carries none, so that a page downloads only what its
//! game needs: it is handed each file before the game's first search.

use std::sync::{Arc, LazyLock, OnceLock};

use super::general::General;
use super::{Layout, Network, NetworkError};
use crate::rules::{Ruleset, Variant};

/// A file of the folder `networks`, parsed when it is first needed.
struct Carried<T> {
    name: &'static str,
    bytes: &'static [u8],
    parsed: OnceLock<T>,
}

macro_rules! carried {
    ($name:literal) => {
        Carried {
            name: $name,
            #[cfg(not(target_family = "wasm"))]
            bytes: include_bytes!(concat!("networks/", $name)),
            #[cfg(target_family = "wasm")]
            bytes: &[],
            parsed: OnceLock::new(),
        }
    };
}

/// Each serves every game that has its variant's layout.
static NETWORKS: [(Variant, Carried<Arc<Network>>); 10] = [
    (Variant::Neutron, carried!("neutron.nnue")),
    (Variant::Neutron7, carried!("neutron7.nnue")),
    (Variant::Bobail, carried!("bobail.nnue")),
    (Variant::Neutron45, carried!("neutron45.nnue")),
    (Variant::NeutralKing, carried!("neutralking.nnue")),
    (Variant::Neutron5x7, carried!("neutron5x7.nnue")),
    (Variant::Neutron7x5, carried!("neutron7x5.nnue")),
    (Variant::NeutronRestricted, carried!("neutron-restricted.nnue")),
    (Variant::NeutronDoubleRestricted, carried!("neutron-double-restricted.nnue")),
    (Variant::Neutreeko, carried!("neutreeko.nnue")),
];
static GENERAL: Carried<General> = carried!("general.weights");

impl<T> Carried<T> {
    fn get(&self, parse: fn(&[u8]) -> Result<T, NetworkError>) -> Option<&T> {
        match self.bytes {
            [] => self.parsed.get(),
            bytes => Some(self.parsed.get_or_init(|| parse(bytes).expect("a built-in network is valid"))),
        }
    }

    fn missing(&self) -> Option<&'static str> {
        (self.bytes.is_empty() && self.parsed.get().is_none()).then_some(self.name)
    }
}

fn file_for(layout: &Layout) -> Option<&'static Carried<Arc<Network>>> {
    static LAYOUTS: LazyLock<Vec<Layout>> =
        LazyLock::new(|| NETWORKS.iter().map(|(variant, _)| Layout::of((*variant).into())).collect());
    LAYOUTS.iter().position(|known| known == layout).map(|index| &NETWORKS[index].1)
}

/// The network that is built in for the games of a layout, if there is one.
pub(crate) fn network(layout: &Layout) -> Option<Arc<Network>> {
    file_for(layout)?.get(|bytes| Network::parse(bytes).map(Arc::new)).cloned()
}

pub(crate) fn general() -> Option<&'static General> {
    GENERAL.get(General::parse)
}

/// The file of `src/eval/networks/` that must be given to [`provide_network`] before this game is searched. It is
/// always `None` but in WebAssembly, where a game without its file scores every undecided position as 0.
pub fn missing_network(ruleset: Ruleset) -> Option<&'static str> {
    file_for(&Layout::of(ruleset)).map_or_else(|| GENERAL.missing(), Carried::missing)
}

/// Takes a file that [`missing_network`] has asked for.
pub fn provide_network(bytes: &[u8]) -> Result<(), NetworkError> {
    if let Ok(general) = General::parse(bytes) {
        GENERAL.parsed.get_or_init(|| general);
    } else {
        let network = Network::parse(bytes)?;
        file_for(&network.layout).ok_or(NetworkError::Foreign)?.parsed.get_or_init(|| Arc::new(network));
    }
    Ok(())
}

//! The protocol, for a worker.

use std::cell::RefCell;

use wasm_bindgen::prelude::*;

use neutron::protocol::solo::{Signal, Solo};
use neutron::protocol::{self, Defaults, Output};

#[wasm_bindgen]
extern "C" {
    /// The worker's side of a session.
    #[wasm_bindgen(typescript_type = "{say(lines: string): void, isRaised(signal: string): boolean}")]
    pub type Host;

    #[wasm_bindgen(method)]
    fn say(host: &Host, lines: &str);

    #[wasm_bindgen(method, js_name = isRaised)]
    fn is_raised(host: &Host, signal: &str) -> bool;
}

thread_local! {
    /// A JavaScript object cannot be sent between threads, as a session's callbacks must be able to.
    static HOST: RefCell<Option<Host>> = const { RefCell::new(None) };
}

/// One engine. A worker has room for just one.
#[wasm_bindgen]
pub struct Session(Solo);

#[wasm_bindgen]
impl Session {
    /// Starts an engine that speaks to `host`.
    #[wasm_bindgen(constructor)]
    pub fn new(host: Host) -> Result<Self, JsError> {
        HOST.set(Some(host));
        let out = Output::new(|lines| {
            HOST.with_borrow(|host| host.iter().for_each(|host| host.say(lines)));
            Ok(())
        });
        Ok(Self(Solo::new(protocol::Session::new(Defaults::default(), out)?, is_raised)))
    }

    /// Obeys a line.
    pub fn hear(&mut self, line: &str) -> Result<(), JsError> {
        Ok(self.0.hear(line)?)
    }

    /// Ends what only more input could end.
    pub fn finish(&mut self) -> Result<(), JsError> {
        Ok(self.0.finish()?)
    }
}

fn is_raised(signal: Signal) -> bool {
    let name = match signal {
        Signal::Stop => "stop",
        Signal::PonderHit => "ponderhit",
        Signal::End => "end",
        Signal::Quit => "quit",
    };
    HOST.with_borrow(|host| host.as_ref().is_some_and(|host| host.is_raised(name)))
}

//! Many positions on many engines, with the results in the order of the input.

use std::sync::{Arc, Mutex, mpsc};
use std::{io, thread};

use super::Engine;

/// Results that may wait, for each engine, behind one that is slow.
const BACKLOG: usize = 16;

/// Gives each item to the next free engine, on a thread of that engine's own. Memory stays flat, and a result is
/// yielded as soon as those before it are.
pub fn in_order<I: Send + 'static, R: Send + 'static>(
    engines: Vec<Engine>,
    items: impl Iterator<Item = I> + Send + 'static,
    work: impl Fn(&mut Engine, I) -> R + Clone + Send + 'static,
) -> io::Result<impl Iterator<Item = R>> {
    // Each item gets a channel for its result, and the channels are queued in input order.
    let (queue, results) = mpsc::sync_channel(BACKLOG * engines.len());
    let source = Arc::new(Mutex::new((items, queue)));
    for mut engine in engines {
        let (source, work) = (Arc::clone(&source), work.clone());
        let take = move || {
            let (items, queue) = &mut *source.lock().ok()?;
            let (item, (result, awaited)) = (items.next()?, mpsc::channel());
            queue.send(awaited).ok().map(|()| (item, result))
        };
        thread::Builder::new().spawn(move || {
            for (item, result) in std::iter::from_fn(take) {
                // A fresh start keeps results from depending on which thread took what.
                engine.clear();
                result.send(work(&mut engine, item)).ok();
            }
        })?;
    }
    Ok(results.into_iter().map(|awaited| awaited.recv().expect("each item that is taken is answered")))
}

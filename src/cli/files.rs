//! The check that every command with files begins with.

use super::streams::bad_usage;
use neutron::system::output;
pub use neutron::system::output::Named;

/// Ends as bad usage if an output is also an input or another output. See [`output::keep_apart`].
pub fn keep_apart(inputs: &[Named], outputs: &[Named]) {
    output::keep_apart(inputs, outputs).unwrap_or_else(|error| bad_usage(error.to_string()));
}

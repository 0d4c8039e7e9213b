//! Short names for long texts.

use sha2::{Digest, Sha256};

/// Tells a user's own runs and settings apart, and is the same in every release. It is too short to stand behind a proof.
pub fn short_digest(bytes: &[u8]) -> u64 {
    u64::from_be_bytes(*Sha256::digest(bytes).first_chunk().expect("SHA-256 has 32 bytes"))
}

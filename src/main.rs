//! The `neutron` program.

fn main() {}

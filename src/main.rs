//! The `neutron` program.

fn main() -> std::process::ExitCode {
    neutron::cli::main()
}

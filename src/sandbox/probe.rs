//! Probes.
pub const FLAG: &str = "--internal-probe";
pub fn main() -> std::process::ExitCode { std::process::ExitCode::FAILURE }

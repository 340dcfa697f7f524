//! Hunts for a failure beyond the fixed cases.

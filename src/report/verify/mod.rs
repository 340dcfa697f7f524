//! What `verify` found.

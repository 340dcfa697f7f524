//! `judge run` on executables, and the small commands.

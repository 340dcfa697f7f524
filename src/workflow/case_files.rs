//! Writes cases to files, and checks files against the generators.

//! Users' own problems, and `judge.toml`.

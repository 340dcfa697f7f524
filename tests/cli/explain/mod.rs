//! The references, explanations, shrinking and `judge stress`.

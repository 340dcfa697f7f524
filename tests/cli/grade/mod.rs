//! `judge grade` and `merge`.

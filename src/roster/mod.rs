//! A folder or zip of hand-ins becomes contestants.

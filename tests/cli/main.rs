//! Tests through the binaries, as one crate so that they link once.

mod confinement;
mod debugging;
mod explain;
mod grade;
mod problems;
mod processes;
mod released;
mod round;
mod run;
mod serve;
mod setting;
mod sources;
mod specs;
mod support;
mod verify;

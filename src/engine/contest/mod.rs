//! A contest's problems are packed once into an *edition*, and every submission is judged from that.
//!
//! An edition needs none of the setter's files. So editing those changes no verdict until they are
//! packed again, and any machine that has the edition judges alike.

mod edition;
mod judge;
mod pack;
mod sending;
mod speed;

pub use edition::Edition;
pub use judge::{ContestJudge, require_confinement};
pub use pack::{PackRequest, PackedContest, PackedProblem, pack, settings};
pub use sending::files_to_submit;
pub use speed::time_fixed_program;

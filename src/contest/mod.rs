//! A contest as a journal of what happened, and all that follows from that.
//!
//! How this works: nothing is ever changed in place. Each submission, verdict or act of an
//! administrator is an [`Entry`], and [`Contest`] is what applying them in order gives. So a restart
//! shows the same scoreboard. Submissions, results and messages are read only through a [`View`], which knows what
//! one reader may see at one moment. A view also decides that reader's requests, and gives the entry
//! to record.

mod account;
mod accounts_file;
mod conduct;
mod denial;
mod entry;
mod gradebook;
mod history;
mod intake;
mod requests;
mod schedule;
mod standings;
mod state;
#[cfg(test)]
mod tests;
mod view;
mod workers;

pub use account::{LONGEST_NAME, SHORTEST_PASSWORD, check_password};
pub use accounts_file::{ListedAccount, accounts_in, read_accounts};
pub use conduct::RejudgeScope;
pub use denial::{Denial, DenialKind};
pub use entry::{Account, Entry, Message, Outcome, Record, Role, Submission};
pub use gradebook::{gradebook, mark_of};
pub use intake::{MOST_FILES, Upload};
pub use requests::{Draft, LONGEST_MESSAGE};
pub use schedule::{Milestones, Phase};
pub use standings::{Cell, Standing, Standings, StandingsCache, StandingsKey};
pub use state::{Contest, Judgement, Member, Posted, Rejudge, Submitted};
pub use view::View;
pub use workers::{HEARTBEAT, WorkerFindings, WorkerProfile, WorkerStatus};

//! Slows down whoever guesses passwords or join codes.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv6Addr};
use std::time::{Duration, Instant};

use crate::contest::{Denial, DenialKind};
use crate::model::counted;

const WINDOW: Duration = Duration::from_secs(5 * 60);

/// What wrong guesses are counted against.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Counted {
    /// Low, and a rival elsewhere cannot use it up.
    TargetFrom(String, IpAddr),
    Target(String),
    /// A whole classroom may share one.
    From(IpAddr),
}

impl Counted {
    fn all(target: &str, from: IpAddr) -> [(Self, u32); 3] {
        let (target, from) = (target.to_lowercase(), network_of(from));
        [
            (Self::TargetFrom(target.clone(), from), 10),
            (Self::Target(target), 100),
            (Self::From(from), 300),
        ]
    }
}

/// One machine may have a whole IPv6 /64.
pub fn network_of(address: IpAddr) -> IpAddr {
    match address.to_canonical() {
        IpAddr::V6(it) if !it.is_loopback() => Ipv6Addr::from_bits(it.to_bits() >> 64 << 64).into(),
        address => address,
    }
}

#[derive(Default)]
pub struct Throttle(HashMap<Counted, (Instant, u32)>);

impl Throttle {
    /// `target` is the username that the guess is about.
    pub fn check(&self, target: &str, from: IpAddr, now: Instant) -> Result<(), Denial> {
        let waits = Counted::all(target, from).into_iter().filter_map(|(counted, most)| {
            let &(since, _) = self.0.get(&counted).filter(|(_, count)| *count >= most)?;
            (since + WINDOW).checked_duration_since(now)
        });
        waits.max().map_or(Ok(()), |wait| {
            let help =
                format!("try again in {}", counted(wait.as_secs() as usize / 60 + 1, "minute"));
            Err(DenialKind::TooOften.because("there were too many wrong tries", help))
        })
    }

    pub fn count_wrong(&mut self, target: &str, from: IpAddr, now: Instant) {
        self.0.retain(|_, (since, _)| now <= *since + WINDOW);
        for (counted, _) in Counted::all(target, from) {
            self.0.entry(counted).or_insert((now, 0)).1 += 1;
        }
    }

    /// For an account that has a new password.
    pub fn forgive(&mut self, target: &str) {
        self.0.retain(|counted, _| match counted {
            Counted::TargetFrom(it, _) | Counted::Target(it) => !it.eq_ignore_ascii_case(target),
            Counted::From(_) => true,
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_guesser_is_shut_out_for_a_while_and_the_owner_elsewhere_is_not() {
        let (mut throttle, now) = (Throttle::default(), Instant::now());
        let [guesser, neighbour, owner] =
            ["2001:db8::1", "2001:db8::2", "192.0.2.7"].map(|it| it.parse().unwrap());
        for _ in 0..10 {
            assert!(throttle.check("ann", guesser, now).is_ok());
            throttle.count_wrong("Ann", guesser, now);
        }
        assert!(throttle.check("ann", neighbour, now).is_err());
        assert!(throttle.check("ann", owner, now).is_ok());
        assert!(throttle.check("bob", guesser, now).is_ok());
        assert!(throttle.check("ann", guesser, now + WINDOW + Duration::from_secs(1)).is_ok());
    }

    #[test]
    fn spreading_the_guesses_does_not_help() {
        let (mut throttle, now) = (Throttle::default(), Instant::now());
        let address = |last: u32| IpAddr::from((0xc000_0200 + last).to_be_bytes());
        (0..100).for_each(|last| throttle.count_wrong("ann", address(last), now));
        (0..300)
            .for_each(|number| throttle.count_wrong(&format!("team{number}"), address(200), now));
        assert!(throttle.check("ann", address(150), now).is_err());
        assert!(throttle.check("bob", address(200), now).is_err());
        throttle.forgive("ann");
        assert!(throttle.check("ann", address(150), now).is_ok());
    }
}

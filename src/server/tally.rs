//! Counts how many of something each client holds at once.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex};

use crate::executor::lock;

pub struct Tally<Client>(Arc<Mutex<HashMap<Client, usize>>>);

/// Counts until it is dropped.
pub struct Held<Client: Hash + Eq> {
    counts: Arc<Mutex<HashMap<Client, usize>>>,
    client: Client,
}

impl<Client> Default for Tally<Client> {
    fn default() -> Self {
        Self(Arc::default())
    }
}

impl<Client: Hash + Eq + Clone> Tally<Client> {
    /// `None` if the client holds `most` already, which must be at least 1.
    pub fn take(&self, client: Client, most: usize) -> Option<Held<Client>> {
        let mut counts = lock(&self.0);
        let count = Some(counts.entry(client.clone()).or_default()).filter(|it| **it < most)?;
        *count += 1;
        Some(Held { counts: self.0.clone(), client })
    }
}

impl<Client: Hash + Eq> Drop for Held<Client> {
    fn drop(&mut self) {
        let mut counts = lock(&self.counts);
        match counts.get_mut(&self.client) {
            Some(count @ 2..) => *count -= 1,
            _ => drop(counts.remove(&self.client)),
        }
    }
}

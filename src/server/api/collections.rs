//! Reads a collection, or one object of it.

use serde_json::Value;

use super::objects::{COLLECTIONS, Wanted, collection};
use crate::contest::Denial;
use crate::server::call::Call;
use crate::server::reply::{Answer, Failure, Reply};
use crate::server::runtime::blocking;

fn objects(call: &Call, wanted: Wanted) -> Result<Vec<Value>, Failure> {
    let name = call.parameter("collection");
    let objects = call.view(|view| collection(&call.server.journal, view, name, wanted));
    Ok(objects.ok_or_else(|| Denial::no_such("endpoint"))?)
}

/// The query may filter by any property that refers to another object. An empty value means null.
pub async fn all(call: Call) -> Answer {
    blocking(move || {
        let mut objects = objects(&call, Wanted::ChangedAfter(0))?;
        let listed = COLLECTIONS.iter().filter(|(name, _)| *name == call.parameter("collection"));
        let properties = Vec::from_iter(listed.flat_map(|(_, properties)| properties.split(' ')));
        for (name, value) in call.query.pairs() {
            if name.ends_with("_id") && properties.contains(&name) {
                objects.retain(|object| object[name].as_str().unwrap_or_default() == value);
            }
        }
        Reply::json(&objects)
    })
    .await?
}

pub async fn one(call: Call) -> Answer {
    let object = objects(&call, Wanted::Id(call.parameter("id")))?.pop();
    Reply::json(&object.ok_or_else(|| Denial::no_such("object"))?)
}

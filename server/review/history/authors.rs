//! The people behind the user ids in a log.

use std::collections::{BTreeSet, HashMap};

use serde::Serialize;
use sqlx::AssertSqlSafe;
use utoipa::ToSchema;

use crate::platform::error::Result;
use crate::platform::people::Person;
use crate::platform::store::{self, Store};

const IDS_IN_A_STATEMENT: usize = 100;

/// Null for an account that has been erased.
#[derive(Clone, PartialEq, Serialize, ToSchema)]
pub struct Author(Option<Person>);

pub struct Authors(HashMap<String, Person>);

impl Authors {
    pub async fn read(store: &Store, ids: BTreeSet<&str>) -> Result<Self> {
        let mut people = HashMap::new();
        for chunk in Vec::from_iter(ids).chunks(IDS_IN_A_STATEMENT) {
            let list = store::values(chunk.len(), 1);
            let mut query = sqlx::query_as::<_, Person>(AssertSqlSafe(format!(
                "SELECT id, username, name FROM users WHERE id IN ({list})"
            )));
            for id in chunk {
                query = query.bind(*id);
            }
            people.extend(query.fetch_all(&store.read).await?.into_iter().map(|it| (it.id.to_string(), it)));
        }
        Ok(Self(people))
    }

    pub fn get(&self, id: &str) -> Author {
        Author(self.0.get(id).cloned())
    }
}

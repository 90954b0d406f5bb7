//! Removing projects for good.

use std::collections::BTreeSet;

use crate::platform::blobs;
use crate::platform::error::Result;
use crate::platform::ids::ProjectId;
use crate::realtime::{Close, Sockets, Transaction};

/// With their histories, and all the content that no other project refers to.
pub async fn erase(transaction: &mut Transaction, projects: &[ProjectId]) -> Result<()> {
    let mut hashes = BTreeSet::new();
    // In the order in which all others lock them.
    for project in BTreeSet::from_iter(projects) {
        // Locked first, so that no change adds a reference after they have been listed.
        let lock = sqlx::query("UPDATE projects SET version = version WHERE id = $1");
        lock.bind(project).execute(&mut **transaction).await?;
        hashes.extend(blobs::of_project(transaction, project).await?);
        sqlx::query("DELETE FROM projects WHERE id = $1").bind(project).execute(&mut **transaction).await?;
        let tombstone = sqlx::query("INSERT INTO erased_projects (id) VALUES ($1) ON CONFLICT DO NOTHING");
        tombstone.bind(project).execute(&mut **transaction).await?;
        transaction.charges.release(project);
        transaction.close(Sockets::InProject(project.clone()), Close::Deleted);
    }
    blobs::free(&transaction.store(), transaction, hashes).await
}

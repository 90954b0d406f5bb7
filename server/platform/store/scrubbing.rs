//! Takes erased data out of SQLite's files, without keeping saves waiting.
//!
//! `secure_delete` zeroes a row as it is deleted, and misses two places. One is the write-ahead log. The other is the gap
//! in the middle of a b-tree page: when SQLite rebuilds a page to balance its tree, it leaves copies of the rows that
//! moved (`rebuildPage` in its source). A scrub wipes those gaps through `sqlite_dbpage`, and then empties the log.
//!
//! SQLite has that table only by the options in `.cargo/config.toml`, which cargo does not read for `cargo install --git`
//! or a packaged crate. Such a build rebuilds the whole file instead, and saves do wait for that.

use std::ops::Range;
use std::time::Duration;

use anyhow::ensure;
use futures_util::TryStreamExt;
use sqlx::{AnyConnection, AnyExecutor, AssertSqlSafe, Executor};
use tokio::time::{Instant, sleep};

use super::opening::plainly;
use super::{Location, SQLITE_SETTINGS, Store};
use crate::platform::ids::hash;

const PAGES_IN_A_STEP: usize = 32;
/// Other pages begin with a page's number, and from this one on its first byte could pass for a b-tree page's type.
const FIRST_AMBIGUOUS_PAGE: i64 = 0x0200_0000;
const REST_AFTER_A_READER: Duration = Duration::from_secs(1);
/// A full disk does not mend itself soon.
const REST_AFTER_A_FAILURE: Duration = Duration::from_secs(600);

impl Store {
    /// The need for a scrub is committed with the erasure, so it outlasts a crash. It is a count in `user_version`.
    pub async fn scrub_after(&self, transaction: &mut AnyConnection) -> sqlx::Result<()> {
        if let Location::Sqlite(_) = self.location {
            let due = pragma(&mut *transaction, "user_version").await? + 1;
            transaction.execute(AssertSqlSafe(format!("PRAGMA user_version = {due}"))).await?;
            // The scrub waits for this connection, so it starts after the commit.
            self.erased.notify_one();
        }
        Ok(())
    }

    pub async fn needs_scrub(&self) -> sqlx::Result<bool> {
        Ok(matches!(self.location, Location::Sqlite(_)) && pragma(&self.write, "user_version").await? != 0)
    }

    pub async fn keep_scrubbing(self) {
        loop {
            match self.scrub().await {
                Ok(()) => self.erased.notified().await,
                Err(error) => {
                    tracing::error!("cannot take erased data out of the database's files yet: {error:#}");
                    sleep(REST_AFTER_A_FAILURE).await;
                }
            }
        }
    }

    /// Goes on until none is due. It waits for long readers, such as a backup, which need the old pages.
    pub async fn scrub(&self) -> anyhow::Result<()> {
        if !self.needs_scrub().await? {
            return Ok(());
        }
        let query = sqlx::query_scalar::<_, i64>("SELECT sqlite_compileoption_used('ENABLE_DBPAGE_VTAB')");
        self.scrub_with(query.fetch_one(&self.read).await? != 0).await
    }

    async fn scrub_with(&self, has_table_of_pages: bool) -> anyhow::Result<()> {
        while self.needs_scrub().await? {
            let (due, started) = (pragma(&self.write, "user_version").await?, Instant::now());
            let is_sure = match has_table_of_pages {
                true => self.wipe(self.pages_with_remnants().await?).await?,
                false => self.rebuild().await.map(|()| true)?,
            };
            let reading = started.elapsed();
            while !self.empty_log().await? {
                sleep(REST_AFTER_A_READER).await;
            }
            let mut transaction = self.begin_behind_others().await?;
            if is_sure && pragma(&mut *transaction, "user_version").await? == due {
                transaction.execute("PRAGMA user_version = 0").await?;
                tracing::info!("what was erased is out of the database's files");
            }
            transaction.commit().await?;
            // Erasures in a row then share the next scrub.
            sleep(reading).await;
        }
        Ok(())
    }

    /// Their numbers and hashes, as of one moment. No writer waits for it.
    async fn pages_with_remnants(&self) -> sqlx::Result<Vec<(i64, String)>> {
        // The first page has the file's header, and only the schema.
        let query = sqlx::query_as::<_, (i64, Vec<u8>)>(
            "SELECT pgno, data FROM sqlite_dbpage WHERE pgno > 1 AND SUBSTR(data, 1, 1) IN (x'02', x'05', x'0a', x'0d')",
        );
        let (mut pages, mut found) = (query.fetch(&self.read), Vec::new());
        while let Some((number, page)) = pages.try_next().await? {
            found.extend(remnants(&page).map(|_| (number, hash(&page))));
            // SQLite has the next page ready at once, so this thread would not get back to its sockets.
            tokio::task::yield_now().await;
        }
        Ok(found)
    }

    /// Whether all were as they had been found. SQLite also renumbers pages to balance a tree, so the remnants of one
    /// that has changed may be elsewhere now.
    async fn wipe(&self, pages: Vec<(i64, String)>) -> anyhow::Result<bool> {
        let mut is_sure = true;
        for step in pages.chunks(PAGES_IN_A_STEP) {
            let mut transaction = self.begin_behind_others().await?;
            ensure!(
                pragma(&mut *transaction, "page_count").await? < FIRST_AMBIGUOUS_PAGE
                    && pragma(&mut *transaction, "auto_vacuum").await? == 0,
                "its pages cannot be told apart, since it is over 128 GiB or has auto_vacuum on"
            );
            for (number, found) in step {
                let query = sqlx::query_scalar("SELECT data FROM sqlite_dbpage WHERE pgno = $1").bind(number);
                let mut page: Vec<u8> = query.fetch_optional(&mut *transaction).await?.unwrap_or_default();
                is_sure &= hash(&page) == *found;
                if let Some(gap) = remnants(&page) {
                    page[gap].fill(0);
                    let query = sqlx::query("UPDATE sqlite_dbpage SET data = $2 WHERE pgno = $1");
                    query.bind(number).bind(page).execute(&mut *transaction).await?;
                }
            }
            transaction.commit().await?;
            self.checkpoint().await?;
        }
        Ok(is_sure)
    }

    /// Copies SQLite's log into its database beside the writer. Whoever writes much calls it often, or some save's
    /// commit would have all of it to copy.
    pub async fn checkpoint(&self) -> sqlx::Result<()> {
        if let Location::Sqlite(_) = self.location {
            self.read.execute("PRAGMA wal_checkpoint(PASSIVE)").await?;
        }
        Ok(())
    }

    /// False if a reader still needs it.
    async fn empty_log(&self) -> sqlx::Result<bool> {
        self.checkpoint().await?;
        let mut writer = self.write.acquire().await?;
        writer.execute("PRAGMA busy_timeout = 25").await?;
        let is_busy = pragma(&mut *writer, "wal_checkpoint(TRUNCATE)").await;
        writer.execute(SQLITE_SETTINGS).await?;
        Ok(is_busy? == 0)
    }

    /// Leaves nothing of what was deleted, even without `secure_delete`. Nothing else can write meanwhile.
    pub async fn rebuild(&self) -> anyhow::Result<()> {
        if let Location::Sqlite(_) = self.location {
            let mut writer = self.write.acquire().await?;
            // The working copy is as big as the database, so it must not be in memory.
            let rebuilt =
                writer.execute("PRAGMA temp_store = FILE; VACUUM; PRAGMA wal_checkpoint(TRUNCATE)").await;
            writer.execute(SQLITE_SETTINGS).await?;
            rebuilt.map_err(plainly)?;
        }
        Ok(())
    }
}

async fn pragma(database: impl AnyExecutor<'_>, name: &'static str) -> sqlx::Result<i64> {
    sqlx::query_scalar(AssertSqlSafe(format!("PRAGMA {name}"))).fetch_one(database).await
}

/// The gap between a b-tree page's cell pointers and its cells, if anything of a row is left in it. The layout is that
/// of <https://www.sqlite.org/fileformat2.html#b_tree_pages>.
fn remnants(page: &[u8]) -> Option<Range<usize>> {
    let header = match page.first()? {
        0x02 | 0x05 => 12,
        0x0a | 0x0d => 8,
        _ => return None,
    };
    let number = |bytes: &[u8]| usize::from(u16::from_be_bytes([bytes[0], bytes[1]]));
    let gap = header + 2 * number(&page[3..])..number(&page[5..]);
    let bytes = page.get(gap.clone())?;
    // Any deletion leaves a spare pointer at the gap's start, which says nothing.
    let is_pointer = |pair: &&[u8]| (gap.start..page.len()).contains(&number(pair));
    let rest = &bytes[2 * bytes.chunks_exact(2).take_while(is_pointer).count()..];
    rest.iter().any(|byte| *byte != 0).then_some(gap)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn without_the_table_of_pages_a_scrub_rebuilds_the_file() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::connect(&Location::Sqlite(folder.path().join("prose.db"))).await.unwrap();
        let has_trace = || {
            let mut files = std::fs::read_dir(&folder).unwrap();
            files.any(|file| {
                let path = file.unwrap().path();
                String::from_utf8_lossy(&std::fs::read(path).unwrap()).contains("leaver")
            })
        };
        // Long and short keys in no order, so that SQLite balances the tree.
        let rows = "CREATE TABLE rows (key TEXT, name TEXT, PRIMARY KEY (key, name));
            WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 4000)
            INSERT INTO rows SELECT printf('%d%.*c', n * n * 7919 % 1000003, IIF(n % 7 = 0, 800, 9), 'x'),
                                    IIF(n % 4 = 0, 'leaver', 'owner') || n FROM numbers;
            DELETE FROM rows WHERE name LIKE 'l%'";
        let mut transaction = store.begin().await.unwrap();
        transaction.execute(rows).await.unwrap();
        store.scrub_after(&mut transaction).await.unwrap();
        transaction.commit().await.unwrap();
        while !store.empty_log().await.unwrap() {}
        assert!(has_trace(), "secure_delete alone would pass this test");

        store.scrub_with(false).await.unwrap();
        assert!(!has_trace() && !store.needs_scrub().await.unwrap());
    }
}

import type { Page } from "@playwright/test";

/** Counts what the browser's stores hold, over all users. */
export const stored = (page: Page) =>
  page.evaluate(async () => {
    const result = (request) =>
      new Promise((done, failed) => {
        request.onsuccess = () => done(request.result);
        request.onerror = () => failed(request.error);
      });
    const counts = { copies: 0, rows: 0, unsent: 0 };
    for (const { name } of await IDBFactory.prototype.databases.call(indexedDB)) {
      if (!name.endsWith(":store")) continue;
      const database = await result(indexedDB.open(name));
      const keys = (table) => result(database.transaction(table).objectStore(table).getAllKeys());
      const rows = await keys("rows");
      counts.copies += new Set(rows.map(([document, generation]) => `${document} ${generation}`)).size;
      counts.rows += rows.length;
      counts.unsent += (await keys("unsent")).length;
      database.close();
    }
    return counts;
  });

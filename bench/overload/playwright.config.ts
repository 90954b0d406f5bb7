export default { testDir: ".", testMatch: "time.ts", reporter: "list", timeout: 900_000 };

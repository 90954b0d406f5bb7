import editor from "../editor/playwright.config";

export default { ...editor, testMatch: "time.ts" };

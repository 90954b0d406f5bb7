import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { ApiError, api, bodyOf, change } from "../../api/client";
import { rawBody } from "../../api/files";
import { Dialog } from "../../ui/Dialog";
import { Form, Note, options, Select, TextArea } from "../../ui/Form";
import { chooseFile } from "../../ui/files";
import { Icon } from "../../ui/Icon";
import { Some } from "../../ui/Some";
import { toast } from "../../ui/toast";
import { useSettled } from "../../ui/useSettled";
import { count } from "../../ui/words";
import { sharedNames } from "../queries";
import type { LoginCard } from "./LoginCards";

/** What Excel's plain "CSV" is saved in, which depends on where Windows is set to be. */
const ENCODINGS = {
  "": "Choose…",
  "windows-1252": "Western Europe and the Americas",
  "windows-1250": "Central Europe",
  "windows-1251": "Cyrillic",
  "windows-1253": "Greek",
  "windows-1254": "Turkish",
  "windows-1255": "Hebrew",
  "windows-1256": "Arabic",
  "windows-1257": "Baltic",
  macintosh: "An older Mac",
  shift_jis: "Japanese",
  gbk: "Simplified Chinese",
  big5: "Traditional Chinese",
  "euc-kr": "Korean",
};

const MOST_QUOTED = 5;

function quoteSome(texts: string[]): string {
  const quoted = texts.slice(0, MOST_QUOTED).map((text) => `“${text}”`);
  return quoted.join(", ") + (texts.length > MOST_QUOTED ? ` and ${texts.length - MOST_QUOTED} more` : "");
}

interface Props {
  id: string;
  onAdded(cards: LoginCard[]): void;
  onClose(): void;
}

export function RosterDialog({ id, onAdded, onClose }: Props) {
  const [typed, setTyped] = useState("");
  const [file, setFile] = useState<{ content: File; key: number; encoding?: string }>();
  const send = (list: string, preview: boolean) =>
    api.POST("/classes/{class}/roster", {
      params: { path: { class: id }, query: { preview, encoding: file?.encoding } },
      ...rawBody(file?.content ?? list),
    });
  const settled = useSettled(typed);
  const hasList = file !== undefined || settled.trim() !== "";
  const { data: roster, error } = useQuery({
    queryKey: ["roster", id, file ?? settled],
    queryFn: () => bodyOf(send(settled, true)),
    placeholderData: keepPreviousData,
    gcTime: 0,
    enabled: hasList,
  });
  const found = hasList ? roster?.cards : undefined;
  const leftOut = (hasList && roster?.left_out) || [];
  const shared = [...sharedNames(found ?? [])];
  const isUnreadable = error instanceof ApiError && error.problem.file !== undefined;
  const add = async (): Promise<void> => {
    const cards = (await change(send(typed, false), "/classes/{class}/students")).cards.filter((card) => card.password);
    onAdded(cards);
    toast(`Made ${count(cards.length, "new account")}.`);
    onClose();
  };
  const choose = async (): Promise<void> => setFile({ content: await chooseFile(".csv,.tsv,.txt"), key: Date.now() });
  return (
    <Dialog title="Add students" onClose={onClose}>
      <Form submit={found ? `Add ${count(found.length, "student")}` : "Add"} run={add} onCancel={onClose}>
        {!file && (
          <TextArea
            label="Names"
            help="One on each line. You can paste columns from a spreadsheet, with their headings."
            rows={5}
            value={typed}
            onChange={({ target }) => setTyped(target.value)}
          />
        )}
        <div className="line-up">
          <button type="button" className="button" onClick={choose}>
            <Icon name="upload" /> {file ? "Choose another file" : "Choose a CSV file"}
          </button>
          <small className="wide">{file?.content.name}</small>
        </div>
        {file && (isUnreadable || file.encoding) && (
          <Select
            label="Where was this file saved?"
            help="It does not say how its accents are written. Choose, and check the names below."
            value={file.encoding ?? ""}
            onChange={({ target }) => setFile({ ...file, encoding: target.value || undefined })}
          >
            {options(ENCODINGS)}
          </Select>
        )}
        {error && !isUnreadable && <Note tone="hint">{error.message}</Note>}
        {leftOut.length > 0 && <Note tone="hint">Not taken for a student: {quoteSome(leftOut)}.</Note>}
        {shared.length > 0 && (
          <Note tone="hint">In the list more than once, and given an account each time: {quoteSome(shared)}.</Note>
        )}
        {found && (
          // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
          <section className="roster-preview" aria-label="Students in the list" tabIndex={0}>
            <Some items={found} className="rows">
              {({ name, username, password }) => (
                <li key={username}>
                  <b className="wide">{name}</b>
                  {!password && <span className="badge">Has an account</span>}
                  <small>{username}</small>
                </li>
              )}
            </Some>
          </section>
        )}
      </Form>
    </Dialog>
  );
}

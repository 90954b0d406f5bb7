import { useState } from "react";
import { useEditor } from "../editor";
import { Tabs } from "../ui/Tabs";
import { HistoryLink } from "./HistoryLink";
import Releases from "./Releases";
import { Trash } from "./Trash";
import { Versions } from "./Versions";
import "./history.css";

/** `onDone` is called once the script has been changed, so that the person sees the result. */
export default function History({ onDone }: { onDone(): void }) {
  const { scriptId } = useEditor();
  const [chosen, setChosen] = useState("");
  const tabs = [
    { id: "versions", label: "Versions", content: <Versions onDone={onDone} /> },
    { id: "trash", label: "Deleted sentences", content: <Trash onDone={onDone} /> },
    { id: "releases", label: "Releases", content: <Releases script={scriptId} /> },
  ];
  return (
    <div className="history">
      <HistoryLink>History of the whole project</HistoryLink>
      <Tabs label="History" tabs={tabs} chosen={chosen} onChoose={setChosen} />
    </div>
  );
}

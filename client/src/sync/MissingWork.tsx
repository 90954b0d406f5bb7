import { type ReactNode, useEffect, useState } from "react";
import { useUser } from "../api/session";
import { ActionButton } from "../ui/ActionButton";
import { ask } from "../ui/Dialog";
import { Icon } from "../ui/Icon";
import { Empty } from "../ui/states";
import { toast } from "../ui/toast";
import { listed } from "../ui/words";
import { checkCopies, missed, type Offer, offersOf, putBack, throwAway } from "./missing";
import "./guard.css";

/** Someone else may put it back meanwhile, and no socket is open to say so. */
const RECHECK_MS = 3000;
/** More banners would leave a small screen no room for the page. */
const MOST_SHOWN = 2;

/**
 * What the server lacks of one project, or of all. It asks whenever there is a new `doubt`, and never without one.
 * `isKnown` says that the answer has come, or has failed to.
 */
export function useMissing(project: string | undefined, doubt: string) {
  const userId = useUser().id;
  const [settled, setSettled] = useState({ doubt: "", hasFailed: false });
  const lost = missed.use().filter((it) => it.userId === userId && (project === undefined || it.project === project));
  const isWaiting = lost.length > 0 || settled.hasFailed;
  useEffect(() => {
    const check = (): void =>
      void checkCopies(userId, project).then(
        () => setSettled({ doubt, hasFailed: false }),
        () => setSettled({ doubt, hasFailed: true }),
      );
    if (doubt) check();
    const timer = isWaiting ? setInterval(() => document.hidden || check(), RECHECK_MS) : undefined;
    return () => clearInterval(timer);
  }, [userId, project, doubt, isWaiting]);
  return { lost, offers: offersOf(lost), isKnown: settled.doubt === doubt };
}

export const offerWith = (offers: Offer[], document: string | undefined): Offer | undefined =>
  offers.find(({ item, scripts }) => [item, ...scripts].some((it) => it.document === document));

const titleOf = ({ item, isProject }: Offer): string =>
  isProject ? `The server has lost the project “${item.name}”` : `The server has lost the script “${item.name}”`;

const CAUSE = "It was made after the backup that the server now runs on. This computer still has a copy.";

function Buttons({ offer }: { offer: Offer }) {
  const { item, isProject, scripts } = offer;
  const others = (item.members ?? []).filter(({ id }) => id !== item.userId);
  const run = async (): Promise<void> => {
    const left = await putBack(offer);
    if (left.length === 0) toast(`“${item.name}” is back.`);
    else toast(`“${item.name}” is back, but it could not be shared with ${listed(left)}.`);
  };
  const askAboutProject = (): void =>
    ask({
      title: `Put “${item.name}” back?`,
      body: (
        <>
          <p>
            {scripts.length > 0
              ? `This computer has its lists and scenes, and these scripts: ${listed(scripts.map(({ name }) => name))}.`
              : "This computer has its lists and scenes, and none of its scripts."}{" "}
            Other computers may have more scripts, and will offer them.
          </p>
          <p>
            Its uploads, hand-written files, own blocks, comments, history and releases cannot be put back from here.
          </p>
          <p>
            {others.length > 0
              ? `It will be shared again with ${listed(others.map(({ name }) => name))}.`
              : "It will be among your own projects, and shared with nobody."}
          </p>
        </>
      ),
      submit: "Put it back",
      run,
    });
  const askToDrop = (): void =>
    ask({
      title: `Throw your copy of “${item.name}” away?`,
      body: <p>Unless another computer has a copy too, it is then gone for good.</p>,
      submit: "Throw it away",
      danger: true,
      run: () => throwAway(offer),
    });
  return (
    <>
      <ActionButton className="button primary" run={isProject ? askAboutProject : run}>
        Put it back
      </ActionButton>
      <button type="button" className="button danger" onClick={askToDrop}>
        Throw it away
      </button>
    </>
  );
}

/** Stands where the lost thing was asked for. `children` are more buttons. */
export function LostHere({ offer, children }: { offer: Offer; children?: ReactNode }) {
  return (
    <div role="alert">
      <Empty title={titleOf(offer)}>
        <p>{CAUSE}</p>
        <div className="line-up">
          <Buttons offer={offer} />
          {children}
        </div>
      </Empty>
    </div>
  );
}

export function LostBanners({ offers }: { offers: Offer[] }) {
  return offers.slice(0, MOST_SHOWN).map((offer, at) => (
    <div key={offer.item.document} className="sync-banner" role="alert">
      <Icon name="alert" />
      <p>
        <b>{titleOf(offer)}.</b> {CAUSE}{" "}
        {at === MOST_SHOWN - 1 &&
          offers.length > MOST_SHOWN &&
          `It has ${offers.length - MOST_SHOWN} more to offer after this one.`}
      </p>
      <Buttons offer={offer} />
    </div>
  ));
}

/** For a page that people come to first: offers back whatever the server has lost, from any project. */
export default function MissingWork() {
  return <LostBanners offers={useMissing(undefined, "arrived").offers} />;
}

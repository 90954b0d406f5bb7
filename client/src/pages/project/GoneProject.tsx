import { Missing, Page } from "../../shell/Page";
import { LostHere, offerWith, useMissing } from "../../sync/MissingWork";
import { Loading } from "../../ui/states";

/** Stands in for a project that the server does not have, and offers it back if the server has lost it. */
export default function GoneProject({ id }: { id: string }) {
  const { offers, isKnown } = useMissing(id, "not found");
  const offer = offerWith(offers, id);
  if (!offer) return isKnown ? <Missing what="project" /> : <Loading />;
  return (
    <Page title={offer.item.name}>
      <LostHere offer={offer} />
    </Page>
  );
}

/** What views subscribe to besides single nodes and the model's own topics. */
export const SELECTION = ":selection";
export const FOCUS = ":focus";
export const CARRY = ":carry";
export const POPUP = ":popup";
export const DRAFT = ":draft";
export const NOTICES = ":notices";
export const PEERS = ":peers";
export const STATUS = ":status";
/** Something in the side panel wants to be seen. */
export const PANEL = ":panel";
/** The sentences in and near the view are other ones now. */
export const WINDOW = ":window";
/** Things on the canvas may have moved. */
export const LAYOUT = ":layout";

// The actions that take a range away, as a file or as a line of code. state.js explains actions.

import { RANGE_FIELDS } from "./fields.js";

/** @import {Refusal} from "./requests.js" */
/** @import {Offer} from "./server.js" */
/** @import {Action, State} from "./state.js" */

const NO_ERRORS = { first: "", last: "", format: "" };

/** Returns the offer, if it is for the puzzle and the range in the fields and can be had now.
 * @param {State} state */
export function readyOffer({ offer, chosen, refusedAt, outage }) {
  return chosen || refusedAt || outage ? null : offer;
}

/** @param {Offer} offer @returns {Action} */
export function makeOffer(offer) {
  return (state) => ({
    ...state,
    offer,
    isOfferDue: false,
    copied: null,
    errors: { ...state.errors, ...NO_ERRORS },
  });
}

/** @param {Refusal} refusal @returns {Action} */
export function refuseOffer({ parameter, message }) {
  const id = RANGE_FIELDS.includes(parameter) ? parameter : "last";
  return (state) => ({
    ...state,
    offer: null,
    isOfferDue: false,
    wanted: "",
    errors: { ...state.errors, ...NO_ERRORS, [id]: message },
    errorToShow: state.wanted ? id : "",
  });
}

/** Downloads the range or copies a line, as soon as the offer is ready.
 * @param {State["wanted"]} wanted @returns {Action} */
export function takeAway(wanted) {
  return (state) => {
    if (state.serverRefusal && !state.server) return { ...state, errorToShow: "format" };
    if (state.offer || state.isOfferDue) return { ...state, wanted, copied: null };
    return { ...state, errorToShow: RANGE_FIELDS.find((id) => state.errors[id]) ?? "" };
  };
}

/** @param {State["copied"]} copied @returns {Action} */
export function noteTaken(copied) {
  return (state) => ({ ...state, wanted: "", copied });
}

/** @type {Action} */
export function forgetCopy(state) {
  return { ...state, copied: null };
}

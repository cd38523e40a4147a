// What only the GM opens. The GM's page fetches it before it is first drawn, and a player's never does.

/** Set only on the GM's page. @type {typeof import("./rulings.js") & typeof import("./seat.js")} */
export let forGm;

export async function loadForGm() {
  const [rulings, seat] = await Promise.all([import("./rulings.js"), import("./seat.js")]);
  forGm = { ...rulings, ...seat };
}

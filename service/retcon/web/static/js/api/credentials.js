/** Where a key or token is kept once entered: in this tab's session storage, so that it is gone with the tab. */

/** The key that was entered on the list of encounters. */
export const HOME = "home";

/**
 * Browsers that block storage throw when it is touched. The page then works, and forgets.
 * @template T
 * @param {() => T} use
 */
export function ifStorage(use) {
  try {
    return use();
  } catch {
    return null;
  }
}

/** @param {string} place */
export const recall = (place) => ifStorage(() => sessionStorage.getItem(`retcon:${place}`));

/**
 * @param {string} place
 * @param {string} secret
 */
export const remember = (place, secret) => ifStorage(() => sessionStorage.setItem(`retcon:${place}`, secret));

/** @param {string} place */
export const forget = (place) => ifStorage(() => sessionStorage.removeItem(`retcon:${place}`));

/** @param {string} secret */
export const isTicket = (secret) => secret.startsWith("rv_");

// The style sheet's colours, for canvases.

/** @type {Map<string, string>} */
const known = new Map();

/** @param {() => void} repaint */
export function onThemeChange(repaint) {
  matchMedia('(prefers-color-scheme: dark)').addEventListener('change', () => {
    known.clear();
    repaint();
  });
}

/** @param {string} hue */
export function colour(hue) {
  const value = known.get(hue) || getComputedStyle(document.body).getPropertyValue(`--${hue}`).trim();
  known.set(hue, value);
  return value;
}

/**
 * The bytes red, green, blue and alpha, as one little-endian word.
 * @param {string} hue
 */
export function packedColour(hue) {
  const digits = colour(hue).slice(1);
  const rgb = parseInt(digits.length === 3 ? digits.replace(/./g, '$&$&') : digits, 16);
  return (0xff000000 | ((rgb & 0xff) << 16) | (rgb & 0xff00) | (rgb >> 16)) >>> 0;
}

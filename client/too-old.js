// Leaves the page with either the app's root or the message for old browsers. It is ES5, so that any browser runs it.

(function () {
  // Each test is for something that came with one of the oldest versions in package.json.
  function isNewEnough() {
    try {
      return (
        new RegExp("(?<=a)b").test("ab") && // Safari 16.4
        CSS.supports("color", "color-mix(in srgb, red, blue)") && // Chrome and Edge 111
        CSS.supports("selector(:has(a))") // Firefox 121
      );
    } catch (_) {
      return false;
    }
  }

  document.getElementById("too-old").removeAttribute("hidden");
  document.body.removeChild(document.getElementById(isNewEnough() ? "too-old" : "root"));
})();

// JSDoc cannot write a type that holds itself.
type Contents = import("./static/js/lib/dom.js").Content[];

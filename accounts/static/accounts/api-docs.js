window.SwaggerUIBundle({
  url: new URL("../schema/", location.href).href,
  dom_id: "#reference",
  deepLinking: true,
  docExpansion: "none",
  defaultModelsExpandDepth: -1,
  tagsSorter: "alpha",
  validatorUrl: null,
});

window.SwaggerUIBundle({
  url: new URL("../schema/", location.href).href,
  dom_id: "#reference",
  deepLinking: true,
  docExpansion: "none",
  defaultModelsExpandDepth: -1,
  validatorUrl: null,
});

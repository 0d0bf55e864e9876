import bundle from "swagger-ui-dist/swagger-ui-bundle.js?url";
import "swagger-ui-dist/swagger-ui.css";
import { runScript } from "./script";

declare const SwaggerUIBundle: (options: object) => void;

runScript(bundle, () =>
  SwaggerUIBundle({
    url: "/openapi.json",
    dom_id: "#reference",
    deepLinking: true,
    defaultModelsExpandDepth: 0,
    tryItOutEnabled: true,
    validatorUrl: null, // Or it sends the address to swagger.io.
  }),
);

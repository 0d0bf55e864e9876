import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

export default defineConfig({
  base: "/dashboard/",
  plugins: [react()],
  publicDir: false,
  build: {
    // The Content Security Policy allows no font as a data: address.
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 800,
    reportCompressedSize: false,
    rollupOptions: {
      input: ["index.html", "swagger.html", "redoc.html"],
      output: { experimentalMinChunkSize: 8000 },
    },
  },
});

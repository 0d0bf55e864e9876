import { createTheme, type CSSVariablesResolver } from "@mantine/core";

// prettier-ignore
const colors = {
  brand: ["#eef0fd", "#dbdffa", "#b9c1f6", "#9ba7f5", "#7c8bee", "#5568e2", "#3a4fd8", "#2f41b8", "#273698", "#202c7a"],
  red: ["#fdf0f0", "#fbdcdc", "#f7b9b9", "#f79a9a", "#f07878", "#e04b4b", "#c42b2b", "#a82323", "#8c1d1d", "#701717"],
  gray: ["#f8f8fa", "#f1f2f5", "#e7e8ed", "#e2e3e9", "#c9cbd4", "#a2a5b1", "#5f6370", "#464a56", "#30333d", "#1b1d24"],
  dark: ["#e6e7ec", "#c3c6d0", "#a0a4b2", "#6c7080", "#30333e", "#272a33", "#1e2027", "#15161b", "#101115", "#0b0c0f"],
} as const;

// A field's hint goes below it, so that fields side by side line up.
const inputWrapperOrder = ["label", "input", "error", "description"];
const closeButtonProps = { "aria-label": "Close" };

export const theme = createTheme({
  fontFamily: '"Inter Variable", system-ui, sans-serif',
  primaryColor: "brand",
  primaryShade: 6,
  defaultRadius: "md",
  cursorType: "pointer",
  respectReducedMotion: true,
  radius: { sm: "4px", md: "7px", lg: "10px" },
  fontSizes: { xs: "0.78rem", sm: "0.875rem", md: "0.9375rem" },
  headings: {
    fontWeight: "600",
    sizes: {
      h1: { fontSize: "1.375rem" },
      h2: { fontSize: "0.9375rem" },
      h3: { fontSize: "0.875rem" },
    },
  },
  colors,
  components: {
    Alert: { defaultProps: { p: "sm" } },
    Anchor: { defaultProps: { inherit: true } },
    Badge: { defaultProps: { variant: "default", tt: "none", fw: 500, radius: "sm", px: 6 } },
    Button: { defaultProps: { fw: 500 } },
    InputWrapper: { defaultProps: { inputWrapperOrder } },
    Modal: { defaultProps: { closeButtonProps, radius: "lg", padding: "lg" } },
    ModalHeader: { defaultProps: { role: "none" } },
    Notification: { defaultProps: { closeButtonProps, withBorder: true } },
    // The server says what is out of range. Clamping would save a number that nobody typed.
    NumberInput: {
      defaultProps: { hideControls: true, clampBehavior: "none", allowNegative: false },
    },
    Paper: { defaultProps: { radius: "lg" } },
    Text: { defaultProps: { size: "sm" } },
    Textarea: { defaultProps: { autosize: true, minRows: 2, maxRows: 20 } },
  },
});

/** Mantine's own greys and reds fall short of WCAG AA as text. */
export const colorVariables: CSSVariablesResolver = () => ({
  variables: {},
  light: {
    "--mantine-color-text": colors.gray[9],
    "--mantine-color-placeholder": "#6f7380",
    "--line": colors.gray[2],
    "--sunken": colors.gray[0],
    "--hover": colors.gray[1],
    "--accent": colors.brand[6],
    "--tint": colors.brand[0],
    "--good": "#15754a",
    "--caution": "#935c00",
    "--bad": colors.red[6],
    "--marked": "#fdeeb8",
  },
  dark: {
    "--mantine-color-placeholder": "#8e92a1",
    "--mantine-color-error": colors.red[4],
    "--mantine-color-anchor": colors.brand[3],
    "--line": colors.dark[5],
    "--sunken": colors.dark[8],
    "--hover": colors.dark[6],
    "--accent": colors.brand[3],
    "--tint": "#1f2440",
    "--good": "#5ccf98",
    "--caution": "#e9b44c",
    "--bad": colors.red[4],
    "--marked": "#4d3f10",
  },
});

import { SimpleGrid } from "@mantine/core";
import type { ReactNode } from "react";

/** Fields in two columns, or in one where there is no room. */
export function SideBySide({ children }: { children: ReactNode }) {
  return (
    <SimpleGrid type="container" cols={{ base: 1, "420px": 2 }}>
      {children}
    </SimpleGrid>
  );
}

import { Center, Loader } from "@mantine/core";
import { ModalsProvider } from "@mantine/modals";
import { Notifications } from "@mantine/notifications";
import { Outlet, ScrollRestoration } from "react-router";

export function Root() {
  return (
    <ModalsProvider>
      <Outlet />
      <Notifications position="top-right" />
      <ScrollRestoration />
    </ModalsProvider>
  );
}

export function Splash() {
  return (
    <Center h="100dvh" role="status" aria-label="Loading">
      <Loader size="sm" />
    </Center>
  );
}

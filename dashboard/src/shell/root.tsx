import { Center, Loader } from "@mantine/core";
import { ModalsProvider } from "@mantine/modals";
import { Notifications } from "@mantine/notifications";
import { Outlet, ScrollRestoration } from "react-router";
import { useRememberedViews } from "../ui/url-state";
import { DialogGuard } from "./dialog-guard";

export function Root() {
  useRememberedViews();
  return (
    <ModalsProvider>
      <Outlet />
      <DialogGuard />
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

import "./shell.css";
import { Code } from "@connectrpc/connect";
import { useQuery } from "@connectrpc/connect-query";
import { Burger, Container, Drawer, Group } from "@mantine/core";
import { useDidUpdate, useDisclosure } from "@mantine/hooks";
import { useRef } from "react";
import { Outlet, useLocation, useNavigation } from "react-router";
import { Auth } from "../api/clients";
import { LoadedPage } from "../ui/loaded";
import { MemberContext } from "./context";
import { Logo } from "./logo";
import { Navigation } from "./navigation";
import { Splash } from "./root";

/** Frames every screen that needs a member. Without a session, the first call leads to sign-in. */
export function Shell() {
  const query = useQuery(Auth.getCurrentMember);
  if (query.data)
    return (
      <MemberContext value={query.data}>
        <Frame />
      </MemberContext>
    );
  if (!query.error || query.error.code === Code.Unauthenticated) return <Splash />;
  return (
    <Container component="main" size="sm" py="xl">
      <LoadedPage title="Dashboard" query={query}>
        {() => null}
      </LoadedPage>
    </Container>
  );
}

function Frame() {
  const [isMenuOpen, menu] = useDisclosure();
  const main = useRef<HTMLElement>(null);
  const isNavigating = useNavigation().state !== "idle";
  // As after a page load, a keyboard or a screen reader starts from the new content.
  useDidUpdate(() => {
    menu.close();
    if (!main.current?.contains(document.activeElement))
      main.current?.focus({ preventScroll: true });
  }, [useLocation().pathname]);

  return (
    <>
      <header>
        <a
          className="skip-link"
          href="#content"
          onClick={(event) => {
            event.preventDefault();
            main.current?.focus();
          }}
        >
          Skip to content
        </a>
        <Group className="top-bar" hiddenFrom="sm" gap="sm">
          <Burger size="sm" aria-label="Menu" onClick={menu.open} />
          <Logo />
        </Group>
      </header>
      <div className="sidebar">
        <Navigation />
      </div>
      <Drawer
        opened={isMenuOpen}
        onClose={menu.close}
        title="Menu"
        size={280}
        padding="xs"
        returnFocus={false}
        closeButtonProps={{ "aria-label": "Close" }}
      >
        <Navigation />
      </Drawer>
      <main id="content" ref={main} tabIndex={-1} aria-busy={isNavigating}>
        <div>
          <Outlet />
        </div>
      </main>
    </>
  );
}

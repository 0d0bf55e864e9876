import "./shell.css";
import { Code } from "@connectrpc/connect";
import { useQuery } from "@connectrpc/connect-query";
import { Burger, Container, Drawer, Group } from "@mantine/core";
import { useDidUpdate, useDisclosure, useFocusReturn, useMediaQuery } from "@mantine/hooks";
import { useRef } from "react";
import { Outlet, useLocation, useNavigation } from "react-router";
import { Auth } from "../api/clients";
import { LoadedPage } from "../ui/loaded";
import { TestBot, TestBotButton } from "../widget/test-bot";
import { MemberContext, ProjectContext } from "./context";
import { Logo } from "./logo";
import { Navigation } from "./navigation";
import { useProjects } from "./projects";
import { Splash } from "./root";

/** From this width on, shell.css puts the test bot beside the screen, and not in its place. */
const ROOM_FOR_TEST_BOT = "(min-width: 75em)";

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
  const [isBotOpen, bot] = useDisclosure();
  const hasRoomForBot = useMediaQuery(ROOM_FOR_TEST_BOT);
  const project = useProjects().current;
  const botButton = { isOpen: isBotOpen, onClick: bot.toggle };
  const returnFocus = useFocusReturn({ opened: isBotOpen, shouldReturnFocus: false });
  const closeBot = () => {
    bot.close();
    returnFocus();
  };
  const main = useRef<HTMLElement>(null);
  const isNavigating = useNavigation().state !== "idle";
  // As after a page load, a keyboard or a screen reader starts from the new content.
  useDidUpdate(() => {
    menu.close();
    if (!hasRoomForBot) bot.close();
    if (!main.current?.contains(document.activeElement))
      main.current?.focus({ preventScroll: true });
  }, [useLocation().pathname]);

  return (
    <>
      <header>
        <SkipLink onSkip={() => main.current?.focus()} />
        <Group className="top-bar" hiddenFrom="sm" gap="sm">
          <Burger size="sm" aria-label="Menu" onClick={menu.open} />
          <Logo />
          {project && <TestBotButton {...botButton} size="xs" ml="auto" />}
        </Group>
      </header>
      <section className="sidebar" aria-label="Sidebar">
        <Navigation />
        {project && <TestBotButton {...botButton} flex="none" />}
      </section>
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
      {project && isBotOpen && (
        <ProjectContext key={project.id} value={project}>
          <TestBot onClose={closeBot} />
        </ProjectContext>
      )}
    </>
  );
}

function SkipLink({ onSkip }: { onSkip: () => void }) {
  return (
    <a
      className="skip-link"
      href="#content"
      onClick={(event) => {
        event.preventDefault();
        onSkip();
      }}
    >
      Skip to content
    </a>
  );
}

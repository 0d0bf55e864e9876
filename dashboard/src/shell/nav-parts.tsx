/** What the navigation is built from. */
import { Badge, Stack, VisuallyHidden } from "@mantine/core";
import { useLocalStorage } from "@mantine/hooks";
import { ChevronRight, type LucideIcon } from "lucide-react";
import { use, useLayoutEffect, useRef, useState, type MouseEvent, type ReactNode } from "react";
import { NavLink, useLocation } from "react-router";
import { count } from "../ui/format";
import { ProjectContext } from "./context";

interface GroupProps {
  title: string;
  /** Whether it is closed until the member opens it. */
  folded?: boolean;
  children: ReactNode;
}

/** Links under a title that folds them. It also opens while one of its screens is shown. */
export function NavGroup({ title, folded, children }: GroupProps) {
  const [wantedOpen, setWantedOpen] = useLocalStorage<boolean | null>({
    key: `citewell:navigation:${title}`,
    defaultValue: null,
    getInitialValueInEffect: false,
  });
  const [holdsScreen, setHoldsScreen] = useState(false);
  const group = useRef<HTMLDetailsElement>(null);
  const { pathname } = useLocation();
  useLayoutEffect(
    () => setHoldsScreen(!!group.current?.querySelector("[aria-current]")),
    [pathname],
  );
  const isOpen = holdsScreen || (wantedOpen ?? !folded);
  const toggle = (event: MouseEvent) => {
    event.preventDefault();
    setWantedOpen(!isOpen);
    setHoldsScreen(false);
  };
  return (
    <details ref={group} className="nav-group" open={isOpen}>
      <summary className="nav-item" onClick={toggle}>
        {title} <ChevronRight />
      </summary>
      <Stack gap={1}>{children}</Stack>
    </details>
  );
}

interface ItemProps {
  /** Without a leading slash, a screen of the present project. */
  to: string;
  icon: LucideIcon;
  label: string;
  /** A component that renders a `NavCount`. */
  children?: ReactNode;
}

export function NavItem({ to, icon: Icon, label, children }: ItemProps) {
  const project = `/projects/${use(ProjectContext)?.id}`;
  const address = to.startsWith("/") ? to : `${project}${to && "/"}${to}`;
  return (
    <NavLink className="nav-item" to={address} end={!to}>
      <Icon /> {label} {children}
    </NavLink>
  );
}

interface CountProps {
  value: number | undefined;
  /** What a screen reader says after the number, such as "failing". */
  meaning: string;
  /** Whether it counts things that are broken. */
  urgent?: boolean;
}

/** A number beside a link. Zero is not shown. */
export function NavCount({ value, meaning, urgent }: CountProps) {
  if (!value) return null;
  return (
    <Badge component="span" ml="auto" {...(urgent && { variant: "filled", color: "red" })}>
      {count(value)}
      <VisuallyHidden> {meaning}</VisuallyHidden>
    </Badge>
  );
}

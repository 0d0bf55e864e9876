import { NativeSelect, Tabs, TextInput } from "@mantine/core";
import { useDebouncedCallback } from "@mantine/hooks";
import { Search } from "lucide-react";
import { useState, type ReactNode } from "react";

export const TYPING_PAUSE_MS = 300;

interface Props {
  label: string;
  value: string;
  onChange: (value: string) => void;
}

export function SearchBox({ label, value, onChange }: Props) {
  // Typed text is held only until the URL has it, so that a change of URL can also clear the box.
  const [typed, setTyped] = useState<string>();
  const report = useDebouncedCallback((text: string) => {
    onChange(text);
    setTyped(undefined);
  }, TYPING_PAUSE_MS);
  return (
    <TextInput
      type="search"
      aria-label={label}
      placeholder={label}
      leftSection={<Search />}
      flex="3 1 200px"
      maxLength={200}
      value={typed ?? value}
      onChange={({ target }) => {
        setTyped(target.value);
        report(target.value);
      }}
    />
  );
}

/** From each value to what it is called. */
export type Choices = Record<string, string>;

export function options(choices: Choices) {
  return Object.entries(choices).map(([value, label]) => ({ value, label }));
}

export function Filter({ label, value, onChange, choices }: Props & { choices: Choices }) {
  return (
    <NativeSelect
      aria-label={label}
      data={options(choices)}
      value={value}
      onChange={({ target }) => onChange(target.value)}
      flex="1 1 140px"
      maw={220}
    />
  );
}

export function DayFilter({ label, value, onChange }: Props) {
  return (
    <TextInput
      type="date"
      aria-label={label}
      leftSection={label}
      leftSectionWidth={label.length * 7 + 20}
      leftSectionProps={{ "aria-hidden": true }}
      max="9999-12-31"
      value={value}
      onChange={({ target }) => onChange(target.value)}
    />
  );
}

export function TabbedView({
  label,
  value,
  onChange,
  choices,
  children,
}: Props & { choices: Choices; children: ReactNode }) {
  return (
    <Tabs
      value={value}
      onChange={(chosen) => onChange(chosen ?? "")}
      activateTabWithKeyboard={false}
    >
      <Tabs.List aria-label={label}>
        {options(choices).map((tab) => (
          <Tabs.Tab key={tab.value} value={tab.value} px={{ base: 9, sm: "md" }}>
            {tab.label}
          </Tabs.Tab>
        ))}
      </Tabs.List>
      <Tabs.Panel
        value={value}
        pt="lg"
        style={{ display: "flex", flexDirection: "column", gap: 20 }}
      >
        {children}
      </Tabs.Panel>
    </Tabs>
  );
}

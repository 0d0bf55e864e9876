import { Radio, SimpleGrid, Text, type RadioGroupProps } from "@mantine/core";

interface Props extends Omit<RadioGroupProps, "children"> {
  choices: { id: string; name: string; description: string }[];
  columns?: number;
}

export function ChoiceCards({ choices, columns = 2, ...group }: Props) {
  return (
    <Radio.Group {...group}>
      <SimpleGrid cols={{ base: 1, xs: columns }} spacing="xs" mb={6}>
        {choices.map(({ id, name, description }) => (
          <Radio.Card
            key={id}
            value={id}
            className="choice"
            radius="lg"
            display="flex"
            style={{ gap: 12, alignItems: "flex-start" }}
          >
            <Radio.Indicator size="xs" mt={2} />
            <span>
              <Text span display="block" fw={500}>
                {name}
              </Text>
              <Text span display="block" size="xs" c="dimmed">
                {description}
              </Text>
            </span>
          </Radio.Card>
        ))}
      </SimpleGrid>
    </Radio.Group>
  );
}

import { Button, Image, Text } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { Download } from "lucide-react";
import { useCallback, useState } from "react";
import { warn } from "../../api/actions";
import { messageOf } from "../../api/errors";
import { saveFile } from "../../api/files";
import { CONSTANT } from "../../api/queries";
import { Loaded } from "../../ui/loaded";
import { textOf, type Fields } from "./fields";
import { readFile } from "./reading";

// Anything else, SVG above all, could run scripts as this origin.
const RASTER = /^image\/(png|jpeg|gif|webp|avif)$/;

export function EmbedFile({ embedId, preview }: { embedId: string; preview: Fields }) {
  const [type, name] = [textOf(preview.media_type), textOf(preview.file_name)];
  const isPicture = RASTER.test(type);
  const download = useMutation({
    mutationFn: async () => saveFile(name || "file", await readFile(embedId)),
    onError: (error) => warn("The file was not saved", messageOf(error)),
  });
  return (
    <>
      {isPicture && <Picture embedId={embedId} type={type} alt={textOf(preview.title)} />}
      {(name || !isPicture) && (
        <Button
          variant="default"
          size="xs"
          w="fit-content"
          leftSection={<Download />}
          loading={download.isPending}
          onClick={() => download.mutate()}
        >
          Download
        </Button>
      )}
    </>
  );
}

function Picture({ embedId, type, alt }: { embedId: string; type: string; alt: string }) {
  const query = useQuery({
    ...CONSTANT,
    queryKey: ["embed-file", { embedId }],
    queryFn: async ({ signal }) =>
      new Blob((await readFile(embedId, signal)) as BlobPart[], { type }),
  });
  return <Loaded query={query}>{(blob) => <BlobImage blob={blob} alt={alt} />}</Loaded>;
}

function BlobImage({ blob, alt }: { blob: Blob; alt: string }) {
  const [isBroken, setIsBroken] = useState(false);
  const show = useCallback(
    (image: HTMLImageElement) => {
      const address = (image.src = URL.createObjectURL(blob));
      return () => URL.revokeObjectURL(address);
    },
    [blob],
  );
  if (isBroken) return <Text c="dimmed">This file is not the picture that it claims to be.</Text>;
  return (
    <Image
      ref={show}
      alt={alt}
      w="fit-content"
      maw="100%"
      mah={480}
      fit="contain"
      radius="sm"
      bd="1px solid var(--line)"
      onError={() => setIsBroken(true)}
    />
  );
}

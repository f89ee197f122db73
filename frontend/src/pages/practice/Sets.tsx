import { ClipboardList, FileCheck, Upload } from "lucide-preact";
import { useState } from "preact/hooks";
import { Link } from "wouter-preact";
import { ApiError, api, useLoad } from "@/api";
import { followJob } from "@/pages/jobs";
import { Button, Card, counted, Dialog, Empty, Field, FileButton, Form, Loaded, navigate, Page, toast } from "@/ui";

interface AskingProps {
  title: string;
  label: string;
  value?: string;
  yes: string;
  onAnswer: (text: string) => unknown;
  onClose: () => void;
}

/** A dialog with one line to fill in. */
export function Asking({ title, label, value, yes, onAnswer, onClose }: AskingProps) {
  async function submit({ text = "" }: Record<string, string>) {
    await onAnswer(text);
    onClose();
  }
  return (
    <Dialog title={title} onClose={onClose}>
      <Form onSubmit={submit}>
        <Field label={label}>
          <input name="text" defaultValue={value} maxLength={200} required />
        </Field>
        <div class="row end">
          <Button type="submit" kind="primary">
            {yes}
          </Button>
        </div>
      </Form>
    </Dialog>
  );
}

export function OpenResults({ onOpened }: { onOpened?: () => void }) {
  const [nameless, setNameless] = useState<File>();

  async function open(file: File, pupil?: string) {
    const opened = await api.upload("/api/sets/results/import", file, { name: file.name, pupil });
    toast(`${opened.pupil}: ${counted(opened.new_attempts, "new attempt")}.`);
    navigate(`/practice/sets/${opened.set}`);
    onOpened?.();
  }

  async function openAll(files: File[]) {
    for (const file of files) {
      await open(file).catch((error) => {
        if (error instanceof ApiError && error.message.endsWith("give the pupil's name")) setNameless(file);
        else throw error;
      });
    }
  }

  return (
    <>
      <FileButton icon={FileCheck} onFiles={openAll} multiple>
        Open a pupil's results
      </FileButton>
      {nameless && (
        <Asking
          title="Whose results are these?"
          label="The pupil's name"
          yes="Open"
          onAnswer={(pupil) => open(nameless, pupil)}
          onClose={() => setNameless(undefined)}
        />
      )}
    </>
  );
}

export function Sets() {
  const sets = useLoad(() => api.get("/api/sets"));

  async function upload([file]: File[]) {
    if (!file) return;
    const job = await followJob(await api.upload("/api/sets/import", file, { name: file.name }));
    if (job.warnings.length) toast(job.warnings.join("; "), "bad");
    navigate(job.outcome?.link ?? "/practice/sets");
  }

  const actions = (
    <>
      <FileButton icon={Upload} onFiles={upload}>
        Import a set
      </FileButton>
      <OpenResults />
    </>
  );
  return (
    <Page title="Sets" subtitle="Positions that you collect, for yourself or as homework." actions={actions}>
      <Loaded load={sets}>
        {(found) =>
          found.length ? (
            <Card flush>
              <table>
                <tbody>
                  {found.map(({ id, name, size }) => (
                    <tr key={id}>
                      <td>
                        <Link href={`/practice/sets/${id}`}>{name}</Link>
                      </td>
                      <td class="number dim">{counted(size, "position")}</td>
                    </tr>
                  ))}
                </tbody>
              </table>
            </Card>
          ) : (
            <Empty icon={ClipboardList} title="No sets yet">
              <p>
                Press “Add to a set” beside any position in Analyse, a review or a puzzle. Or import the file that your
                coach sent you.
              </p>
              <Button href="/analyse">Go to Analyse</Button>
            </Empty>
          )
        }
      </Loaded>
    </Page>
  );
}

import { Settings, Users } from "lucide-preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { Link } from "wouter-preact";
import { soundOn } from "@/board";
import { Button, Checkbox, Dialog, navigate, Segmented, useStored } from "@/ui";
import { SECTIONS } from "./pages";

const THEMES = [
  ["system", "Like the system"],
  ["light", "Light"],
  ["dark", "Dark"],
] as const;

export function Header({ section }: { section: string }) {
  const [isOpen, setOpen] = useState(false);
  const [theme, setTheme] = useStored<string>("theme", "system");
  useLayoutEffect(() => {
    document.documentElement.dataset.theme = theme;
  }, [theme]);

  function showPeople() {
    setOpen(false);
    navigate("/people");
  }

  function setSound(isOn: boolean) {
    soundOn.value = isOn;
  }

  return (
    <header class="header no-print">
      <Link href="/" class="brand">
        <img src="/icon.svg" alt="" />
        Kibitz
      </Link>
      <nav aria-label="Pages">
        {SECTIONS.map(({ name, href, icon: Icon, also }) => (
          <Link key={href} href={href} aria-current={section === href || section === also ? "page" : undefined}>
            <Icon aria-hidden="true" />
            {name}
          </Link>
        ))}
      </nav>
      <Button kind="quiet" class="wide-only" icon={Users} label="People" href="/people" />
      <Button kind="quiet" icon={Settings} label="Settings" onClick={() => setOpen(true)} />
      {isOpen && (
        <Dialog title="Settings" onClose={() => setOpen(false)}>
          <Segmented label="Colours" value={theme} options={THEMES} onChange={setTheme} />
          <Checkbox toggle label="Sounds" checked={soundOn.value} onChange={setSound} />
          <Button icon={Users} onClick={showPeople}>
            People and ratings
          </Button>
          <a class="small" href="/LICENSES.txt">
            Licences of the libraries in these pages
          </a>
        </Dialog>
      )}
    </header>
  );
}

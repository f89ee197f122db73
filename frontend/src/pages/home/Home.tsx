import { useMe } from "@/pages/people";
import { ANONYMOUS } from "@/pages/people/people";
import { Today } from "@/pages/practice/Today";
import { Loaded, useStored } from "@/ui";
import { Welcome } from "./Welcome";

/** The first visit, and from then on the day's plan. */
export function Home() {
  const me = useMe();
  const [wasWelcomed, setWelcomed] = useStored("welcomed", false);
  return (
    <Loaded load={me}>
      {(person) => {
        // A game or a puzzle makes a nameless user too, who has then not been asked yet.
        const isKnown = person && (person.name !== ANONYMOUS || person.rating || wasWelcomed);
        return isKnown ? <Today /> : <Welcome person={person} onDone={() => setWelcomed(true)} />;
      }}
    </Loaded>
  );
}

/** The sentence and, in guess mode, the box for the learner's answer. */
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { type Amount, parseAmount } from "../shared/amount";
import { Sentence } from "../shared/Card";
import { clip } from "../shared/format";
import { narrate } from "./Narration";
import { forward, type State } from "./story";
import type { Show } from "./useShow";

/** The number that the learner is being asked for, if any. */
export function answerDue({ state, path, scene, unguessed }: Show): Amount | undefined {
  if (state.asking) return path?.added[state.order[state.step]!];
  return state.closed && unguessed.length ? scene.values[unguessed[0]!] : undefined;
}

/** Names a moment of the story, so that a verdict is shown only at the one that it was given for. */
function moment({ order, step, closed, asking, guessed }: State): string {
  return String([order, step, closed, asking, guessed]);
}

export function Say({ show, next }: { show: Show; next(): void }) {
  const [verdict, setVerdict] = useState({ at: "", text: "" });
  const [typed, setTyped] = useState("");
  const [refused, setRefused] = useState(false);
  const input = useRef<HTMLInputElement>(null);
  const answer = answerDue(show);
  const now = moment(show.state);

  // The box takes the focus only from within its own widget, never from a cell being typed in.
  useLayoutEffect(() => {
    setTyped("");
    setRefused(false);
    if (answer !== undefined && input.current?.closest(".sw")?.matches(":focus-within")) {
      input.current.focus({ preventScroll: true });
    }
  }, [now]);

  function reveal(text: string) {
    show.change((state) => {
      const revealed = state.closed
        ? { ...state, guessed: state.guessed + 1 }
        : forward(show.scene, state, false);
      setVerdict({ at: moment(revealed), text });
      return revealed;
    });
  }

  function submit(event: Event) {
    event.preventDefault();
    if (answer === undefined) return next();
    const guess = parseAmount(typed);
    if (guess === null) return setRefused(true);
    const right = guess.equals(parseAmount(show.notation.full(answer))!) || guess.equals(answer);
    reveal(right ? "Right! " : `You guessed ${clip(typed.trim(), 20)}. `);
  }

  return (
    <div class="sw-say">
      <Sentence>
        {refused ? <b>Type a number, such as 7.5 or 2/3. </b> : verdict.at === now && <b>{verdict.text}</b>}
        {narrate(show)}
      </Sentence>
      {show.guess && (
        <form class="sw-guess" onSubmit={submit}>
          <input
            ref={input}
            type="text"
            aria-label="Your guess"
            aria-invalid={refused}
            placeholder={answer === undefined ? "" : "Your guess"}
            autocomplete="off"
            readOnly={answer === undefined}
            value={typed}
            onInput={(event) => setTyped(event.currentTarget.value)}
          />
          <button type="submit" class="sw-button sw-primary">
            {answer === undefined ? "Next" : "Check"}
          </button>
          <button type="button" class="sw-button" onClick={() => reveal("")}>
            Show me
          </button>
        </form>
      )}
    </div>
  );
}

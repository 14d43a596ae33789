// The pieces of the grading page's forms.
import { useId, useState } from "preact/hooks";
import { say } from "../page.js";
import { useWork } from "./work.js";

function Field({ label, note, children }) {
  const id = useId();
  return (
    <div class="grade-field">
      <label for={id}>{label}</label>
      {children({ id, "aria-describedby": note && `${id}-note` })}
      {note && <p class="live-note" id={`${id}-note`}>{note}</p>}
    </div>
  );
}

export const Select = ({ label, options, onChange, ...rest }) => (
  <Field label={label}>
    {(link) => (
      <select {...link} {...rest} onChange={(event) => onChange(event.currentTarget.value)}>
        {options.map(([value, text]) => <option key={value} value={value}>{text}</option>)}
      </select>
    )}
  </Field>
);

/** A number is typed as text, with either decimal mark, and read by Python. */
export const Typed = ({ label, note, value, onChange, type = "text", ...rest }) => (
  <Field label={label} note={note}>
    {(link) => <input {...link} type={type} inputMode={type === "text" ? "decimal" : undefined} value={value ?? ""} {...rest} onInput={(event) => onChange(event.currentTarget.value)} />}
  </Field>
);

async function filesIn(entry) {
  if (entry.isFile) return [{ name: entry.fullPath.slice(1), data: await new Promise((...ends) => entry.file(...ends)) }];
  const [reader, found] = [entry.createReader(), []];
  for (let some; (some = await new Promise((...ends) => reader.readEntries(...ends))).length; ) found.push(...some);
  return (await Promise.all(found.map(filesIn))).flat();
}

/** A button for choosing files, in the page's language. It hands over `{ name, data }` for each. */
export function Picker({ label, onFiles, ...rest }) {
  function onChange({ currentTarget }) {
    const files = [...currentTarget.files].map((data) => ({ name: data.webkitRelativePath || data.name, data }));
    currentTarget.value = ""; // so that the same file can be chosen again
    if (files.length) onFiles(files);
  }
  return <label class="live-button grade-picker"><input type="file" {...rest} onChange={onChange} />{label}</label>;
}

export function DropZone({ onFiles, children }) {
  const [isOver, setOver] = useState(false);
  const [isRefused, setRefused] = useState(false);
  async function onDrop(event) {
    event.preventDefault();
    setOver(false);
    const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
    const found = items.map((item) => {
      const [entry, data] = [item.webkitGetAsEntry(), item.getAsFile()];
      return entry?.isDirectory ? filesIn(entry) : [{ name: data.name, data }];
    });
    // Chromium lets no page that is opened from disk read a dropped folder.
    const files = (await Promise.all(found).catch(() => [])).flat();
    setRefused(!files.length);
    if (files.length) onFiles(files);
  }
  const onDragOver = (event) => (event.preventDefault(), setOver(true));
  return (
    <div class="grade-drop" data-over={isOver || undefined} onDragOver={onDragOver} onDragLeave={() => setOver(false)} onDrop={onDrop} onChangeCapture={() => setRefused(false)}>
      {children}
      {isRefused && <p class="live-alert" role="alert">{say("not_dropped")}</p>}
    </div>
  );
}

/** Hand these bytes to the browser, as a download. */
export function save(name, content) {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(URL.revokeObjectURL, 60_000, href);
}

/** What the task that was begun at this place is doing, or why it was refused. */
export function Standing({ place, of, children }) {
  const work = useWork();
  const { busy, trouble } = of ?? work;
  return (
    <div role="status">
      {busy?.place === place && <p class="live-note" data-doing={busy.doing}>{say(busy.doing)}</p>}
      {trouble?.place === place && <p class="live-alert" data-trouble={trouble.code}>{trouble.text}</p>}
      {children}
    </div>
  );
}
